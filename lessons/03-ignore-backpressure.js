// This lesson puts many lines in each write, so that one system call carries 4,096 bytes.
// write() returns false to ask for a pause, and this loop ignores that.
import { guard } from "./guard.js";

const block = Buffer.alloc(4096, "y\n");

for (;;) {
  process.stdout.write(block);
  guard(); // It is a safety stop.
}
