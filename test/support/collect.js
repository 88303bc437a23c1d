import { readSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isNonBlocking } from "./piped.js";
import { untilAtRest } from "./processes.js";
import { launch } from "./shell.js";

/**
 * Runs a command into a channel, and reads it in fits and starts, so that it is often full. After
 * the first read it waits until the command can get no further. `onRead` is called with the bytes so far.
 */
export async function collect(argv, { read, write }, { onRead, ...options } = {}) {
  // As descriptor 3, because libuv would make descriptor 1 blocking.
  const stdio = ["ignore", "ignore", "pipe", write.fd];
  const run = launch('exec "$@" >&3 3>&-', argv, { stdio, ...options });
  read.setNonBlocking();
  const chunks = [];
  const buffer = Buffer.alloc(20_011);
  let nonBlocking;
  // Our own copy of the write end goes when the program has, and the reader then sees the end.
  run.child.on("exit", () => {
    nonBlocking = isNonBlocking(write.fd);
    write.close();
  });
  for (let total = 0, reads = 0; ; reads++) {
    try {
      const count = readSync(read.fd, buffer);
      if (count === 0) break;
      total += count;
      chunks.push(Buffer.from(buffer.subarray(0, count)));
      if (nonBlocking === undefined) onRead?.(total);
      if (count === total) await untilAtRest(run.child.pid);
      else if (reads % 8 === 0) await delay(1);
    } catch (error) {
      // That is how a terminal ends.
      if (error.code === "EIO") break;
      if (error.code !== "EAGAIN") throw error;
      await delay(1);
    }
  }
  read.close();
  const { status, stderr } = await run.ended;
  return { status, stderr, nonBlocking, bytes: Buffer.concat(chunks) };
}
