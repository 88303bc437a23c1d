// Runs on: bun
// This lesson writes the bytes once, into a pipe of its own. The tee system call then gives stdout
// references to the same pages of memory, and copies nothing. It needs Linux, and a pipe as stdout.
import { dlopen } from "bun:ffi";
import { writeSync } from "node:fs";

const { pipe, tee, fcntl } = dlopen("libc.so.6", {
  pipe: { args: ["ptr"], returns: "int" },
  tee: { args: ["int", "int", "usize", "int"], returns: "int" },
  fcntl: { args: ["int", "int", "int"], returns: "int" },
}).symbols;

const ends = new Int32Array(2);
pipe(ends);
const [source = -1, intoSource = -1] = ends;
const F_SETPIPE_SZ = 1031;
fcntl(1, F_SETPIPE_SZ, 1 << 20);
const size = writeSync(intoSource, Buffer.alloc(65536, "y\n"));

// tee stops only at the end of a page, and a page holds whole lines, so no line is ever split.
while (tee(source, 1, size, 0) > 0);
