import { readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isNonBlocking } from "./piped.js";
import { BUN, DENO, NODE20, NODE26, ROOT, scratch } from "./project.js";
import { launch } from "./shell.js";

export const LIBRARY = join(ROOT, "shared/stdout/index.js");
export const REGISTER = join(ROOT, "shared/stdout/register.js");

/** Deno gets no permission. */
export const RUNTIMES = [
  { name: "node 20", argv: [NODE20], preload: "--import" },
  { name: "node 26", argv: [NODE26], preload: "--import" },
  { name: "deno", argv: [DENO, "run", "--no-prompt"], preload: "--preload" },
  { name: "bun", argv: [BUN], preload: "--preload" },
];

const folder = scratch();
let serial = 0;

/** Saves a program that has the library imported. */
export function program(
  code,
  imports = `import { onBrokenPipe, stderr, stdout } from "${LIBRARY}";`,
) {
  const path = join(folder, `${serial++}.mjs`);
  writeFileSync(path, `${imports}\n${code}\n`);
  return path;
}

/**
 * Runs a command into a channel, and reads it in fits and starts, so that it is often full.
 * `onRead` is called with the bytes so far.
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
      if (reads % 8 === 0) await delay(count === total ? 100 : 1);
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
