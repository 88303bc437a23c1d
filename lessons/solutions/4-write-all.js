// A count is in bytes, not characters; EAGAIN needs a sleep; and the reader may leave.
import { writeSync } from "node:fs";

const bytes = Buffer.from(Array.from({ length: 30_000 }, (_, n) => `${n} ☃🐢\n`).join(""));

for (let sent = 0; sent < bytes.length; ) {
  try {
    sent += writeSync(1, bytes, sent);
  } catch (error) {
    const { code } = Object(error);
    if (code === "EPIPE" || code === "ECONNRESET") process.exit(141);
    if (code !== "EAGAIN") throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
}
