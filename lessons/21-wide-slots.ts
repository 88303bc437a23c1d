// Runs on: bun
// This is lesson 13 with wider slots. A pipe is a ring of slots, and tee pays for each slot, however
// much it holds. A write puts 4 KiB in a slot, but bytes spliced from a Unix socket keep up to 32 KiB.
import { dlopen } from "bun:ffi";
import { writeSync } from "node:fs";

const { pipe, socketpair, splice, tee, fcntl } = dlopen("libc.so.6", {
  pipe: { args: ["ptr"], returns: "int" },
  socketpair: { args: ["int", "int", "int", "ptr"], returns: "int" },
  splice: { args: ["int", "ptr", "int", "ptr", "usize", "int"], returns: "int" },
  tee: { args: ["int", "int", "usize", "int"], returns: "int" },
  fcntl: { args: ["int", "int", "int"], returns: "int" },
}).symbols;
const [AF_UNIX, SOCK_STREAM, SPLICE_F_NONBLOCK, F_SETPIPE_SZ] = [1, 1, 2, 1031];

const ends = new Int32Array(4);
pipe(ends);
socketpair(AF_UNIX, SOCK_STREAM, 0, ends.subarray(2));
const [source = -1, intoSource = -1, socket = -1, intoSocket = -1] = ends;
fcntl(1, F_SETPIPE_SZ, 1 << 20);

// Each block goes through the socket into one slot, while the source has room. Slots hold whole lines.
do writeSync(intoSocket, Buffer.alloc(32768, "y\n"));
while (splice(socket, null, intoSource, null, 32768, SPLICE_F_NONBLOCK) === 32768);

while (tee(source, 1, 1 << 30, 0) > 0);
