// writeSync has no queue. When the pipe is full, the kernel puts the program to sleep until there
// is room. That is true only of a blocking pipe: lesson 16 shows the other kind.
import { writeSync } from "node:fs";

const block = Buffer.alloc(8192, "y\n");

for (let sent = 0; ; sent %= block.length) {
  sent += writeSync(1, block, sent);
}
