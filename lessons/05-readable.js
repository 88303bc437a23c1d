// This lesson lets pipe() do the waiting. The stream calls read() only when it has room for more.
import { Readable } from "node:stream";

const lines = new Readable({
  read(size) {
    this.push(Buffer.alloc(size, "y\n"));
  },
});

lines.pipe(process.stdout);
