// writeSync counts bytes and not characters, so the text becomes a Buffer first. The loop sleeps
// after EAGAIN instead of spinning, and ends quietly when the reader has left.
import { writeSync } from "node:fs";

const bytes = Buffer.from(Array.from({ length: 30_000 }, (_, n) => `${n} ☃🐢\n`).join(""));

// Only Deno needs the text cut into pieces. It can send part of a write and then throw EAGAIN without
// saying how much it sent. Whole lines of up to 4,096 bytes go into a pipe all together or not at all.
const pieceAt = (/** @type {number} */ start) =>
  bytes.subarray(start, bytes.lastIndexOf("\n", start + 4095) + 1);

for (let sent = 0; sent < bytes.length; ) {
  try {
    sent += writeSync(1, pieceAt(sent));
  } catch (error) {
    const { code } = Object(error);
    if (code === "EPIPE" || code === "ECONNRESET") process.exit(141);
    if (code !== "EAGAIN") throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
}
