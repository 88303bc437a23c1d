// Runs on: node
// Fault: O_NONBLOCK belongs to the pipe, so a parent can set it for us. A full pipe then fails
// lesson 12's write with EAGAIN. Run it with the argument `cured` to wait and try again.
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
