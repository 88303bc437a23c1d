// No queue at all: when the pipe is full, the kernel puts the whole thread to sleep.
import { writeSync } from "node:fs";

const block = Buffer.alloc(8192, "y\n");

for (let sent = 0; ; sent %= block.length) {
  sent += writeSync(1, block, sent);
}
