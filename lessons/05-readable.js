// Let a stream do the stopping and going: read() is called only when there is room.
import { Readable } from "node:stream";

const lines = new Readable({
  read(size) {
    this.push(Buffer.alloc(size, "y\n"));
  },
});

lines.pipe(process.stdout);
