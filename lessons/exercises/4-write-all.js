// Writes its text with blocking calls only. It has three faults, and mending one may show the next.
import { writeSync } from "node:fs";

const text = Array.from({ length: 30_000 }, (_, n) => `${n} ☃🐢\n`).join("");

for (let sent = 0; sent < text.length; ) {
  try {
    sent += writeSync(1, text.slice(sent));
  } catch (error) {
    if (Object(error).code !== "EAGAIN") throw error;
  }
}
