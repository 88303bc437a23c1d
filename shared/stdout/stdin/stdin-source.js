// How each runtime reads descriptor 0, blocking and awaited.

import { binding, fs, tty } from "../platform/built-ins.js";
import { isStackOverflow } from "../write-all.js";
import { readerInEventLoop, readerInThreadPool } from "./awaited-reads.js";
import { createSource } from "./source.js";

/** @import { Primitives, Source } from "./source.js" */

/** @returns {Source["read"]} */
function readerForNode() {
  // Node makes process.stdin on first use, and that would throw EEXIST while our stream is waiting.
  // Making it also makes a pipe non-blocking, so a read of one never waits in the thread pool.
  if (!tty().isatty(0)) void process.stdin;
  return readerInEventLoop(0)?.read ?? readerInThreadPool(0);
}

/**
 * Bun's sockets cannot read descriptor 0, but Bun can exit while a read waits in its thread pool.
 * @returns {Primitives} For Node and Bun.
 */
function nodePrimitives() {
  /** @type {Source["read"] | undefined} */
  let read = process.versions.bun ? readerInThreadPool(0) : undefined;
  return {
    isWindows: process.platform === "win32",
    readSync: (space) => fs().readSync(0, space, 0, space.length, null),
    read(space) {
      read ??= readerForNode();
      return read(space);
    },
    isTerminal: () => tty().isatty(0),
  };
}

/**
 * Deno retries a read of an empty non-blocking descriptor in a busy loop, and only a private handle
 * of its Node layer can make the descriptor blocking. The handle never reads, and is never closed,
 * because that would close descriptor 0.
 * @returns {() => void} Makes descriptor 0 blocking, where that is possible.
 */
function blockerForDeno() {
  try {
    const { Pipe, constants } = binding("pipe_wrap");
    const handle = new Pipe(constants.SOCKET);
    if (handle.open(0) === 0 && handle.setBlocking(true) === 0)
      return () => handle.setBlocking(true);
  } catch (error) {
    if (isStackOverflow(error)) throw error;
    // Reading is still exact without the handle.
  }
  return () => {};
}

/**
 * @param {{ build: { os: string }, stdin: { readSync(space: Uint8Array): number | null,
 *   read(space: Uint8Array): Promise<number | null>, isTerminal(): boolean } }} deno
 * @returns {Primitives} They need no permission.
 */
function denoPrimitives({ build, stdin }) {
  /** @type {(() => void) | undefined} */
  let blocker;
  /** @type {Source["read"] | undefined} */
  let readConsole;
  const isWindows = build.os === "windows";

  /** Runs before every read, because any process that shares the descriptor can undo the change. */
  function makeBlocking() {
    // A read on Windows always blocks.
    if (isWindows) return;
    blocker ??= blockerForDeno();
    blocker();
  }

  return {
    isWindows,
    readSync(space) {
      makeBlocking();
      return stdin.readSync(space) ?? 0;
    },
    async read(space) {
      // Deno.stdin gives a Windows console's text in its code page, and Node's layer gives UTF-8.
      if (isWindows && stdin.isTerminal()) {
        readConsole ??= readerForNode();
        return readConsole(space);
      }
      makeBlocking();
      return (await stdin.read(space)) ?? 0;
    },
    isTerminal: () => stdin.isTerminal(),
  };
}

/** @returns {Source} It cannot be closed, because the descriptor belongs to the whole process. */
export function openStdinSource() {
  const deno = Object(globalThis).Deno;
  return createSource("stdin", deno ? denoPrimitives(deno) : nodePrimitives());
}
