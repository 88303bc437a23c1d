// No queue at all: when the pipe is full, the kernel puts the whole thread to sleep.
// It trusts the pipe to be a blocking one, which lesson 16 shows that it may not be.
import { writeSync } from "node:fs";

const block = Buffer.alloc(8192, "y\n");

for (let sent = 0; ; sent %= block.length) {
  sent += writeSync(1, block, sent);
}
