// The bytes never change, so this lesson makes its buffer once. That is safe only because nothing
// refills the buffer: a stream's queue holds the buffer itself, and not a copy.
import { Readable } from "node:stream";

const block = Buffer.alloc(8192, "y\n");
const lines = new Readable({
  read() {
    this.push(block);
  },
});

lines.pipe(process.stdout);
