// The bytes never change, so make them once. Never refill a buffer that a stream still holds.
import { Readable } from "node:stream";

const block = Buffer.alloc(8192, "y\n");
const lines = new Readable({
  read() {
    this.push(block);
  },
});

lines.pipe(process.stdout);
