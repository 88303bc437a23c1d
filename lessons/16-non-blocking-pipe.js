// Fault: any process that shares a pipe can make it non-blocking. When such a pipe is full,
// writeSync throws EAGAIN ("try again") instead of sleeping. parent.js brings this about.
// With the argument `cured`, the program sleeps for a moment and then tries again.
import { writeSync } from "node:fs";

const output = Buffer.alloc(400_000, "y\n");
const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);

for (let sent = 0; sent < output.length; ) {
  try {
    sent += writeSync(1, output, sent);
  } catch (error) {
    const { code } = Object(error);
    if (code === "EPIPE" || code === "ECONNRESET") process.exit(141);
    if (code === "EAGAIN" && process.argv[2] === "cured") pause();
    else throw error;
  }
}
