import { readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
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
  for (let total = 0, reads = 0, ended = false; ; reads++) {
    try {
      const count = readSync(read.fd, buffer);
      total += count;
      chunks.push(Buffer.from(buffer.subarray(0, count)));
      onRead?.(total);
      if (reads % 8 === 0) await delay(count === total ? 200 : 1);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      if (ended) break;
      ended = run.child.exitCode !== null || run.child.signalCode !== null;
      // TCP may still be delivering after the end.
      await delay(ended ? 150 : 1);
      continue;
    }
    ended = false;
  }
  const { status, stderr } = await run.ended;
  return { status, stderr, bytes: Buffer.concat(chunks) };
}
