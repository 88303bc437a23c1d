// This program writes its text with blocking calls. It has three faults, and one may hide another.
// Your task: make it right on a non-blocking pipe, and when its reader leaves. It must still block:
// the event loop must not run while the program waits for its reader.
import { writeSync } from "node:fs";

const text = Array.from({ length: 30_000 }, (_, n) => `${n} ☃🐢\n`).join("");

for (let sent = 0; sent < text.length; ) {
  try {
    sent += writeSync(1, text.slice(sent));
  } catch (error) {
    if (Object(error).code !== "EAGAIN") throw error;
  }
}
