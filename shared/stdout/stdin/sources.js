// How each runtime reads descriptor 0, blocking and awaited.
import { waitToRetry } from "../write-all.js";
import { READ_BYTES } from "./read-ahead.js";

/**
 * Both reads wait until some input has arrived, put it at the start of `space`, and return the
 * number of bytes. They return 0 at the end of the input, and never read more than they return.
 * @typedef {object} Source
 * @property {(space: Uint8Array) => number} readSync
 * @property {(space: Uint8Array) => Promise<number>} read
 * @property {() => Promise<unknown>} turn Settles after the event loop has had a turn.
 * @property {() => boolean} isTerminal
 */

/** @typedef {Omit<Source, "turn">} Primitives Their reads may also fail with EAGAIN or EINTR. */

/**
 * The longest pause between awaited reads of an empty non-blocking descriptor. At this pause,
 * waiting costs far below 1% of a core, and late input is still seen promptly.
 */
const LONGEST_PAUSE_MS = 50;

// Built-in modules are loaded on first use, and never imported. Importing node:process would make
// stdin non-blocking, and the others would add milliseconds to the start of every program.
const timers = () => process.getBuiltinModule("node:timers/promises");
const fs = () => process.getBuiltinModule("node:fs");
const tty = () => process.getBuiltinModule("node:tty");

/** @param {unknown} error Windows reports the end of a pipe as this error. */
const isEnd = (error) => Object(error).code === "EOF";

/** @type {Source["read"]} */
const readInThreadPool = (space) =>
  new Promise((resolve, reject) =>
    fs().read(0, space, 0, space.length, null, (error, count) =>
      error ? reject(error) : resolve(count),
    ),
  );

/**
 * Opens descriptor 0 as a stream of Node's event loop. `process.stdin` will not do, because it
 * goes on reading while it is paused, and would take input that nobody has asked for.
 * @param {import("node:net").OnReadOpts} onread
 * @returns {import("node:net").Socket | undefined} Nothing for a file, which the loop cannot watch.
 */
function openStream(onread) {
  if (tty().isatty(0)) return new (tty().ReadStream)(0, { onread });
  // Node makes process.stdin on first use, and that would throw EEXIST while this stream is waiting.
  void process.stdin;
  try {
    const { Socket } = process.getBuiltinModule("node:net");
    return new Socket({ fd: 0, readable: true, writable: false, onread });
  } catch (error) {
    if (Object(error).code !== "ERR_INVALID_FD_TYPE") throw error;
    return undefined;
  }
}

/**
 * Makes the awaited read for Node. A read that waits in Node's thread pool would keep
 * `process.exit` from returning, so the pool is used only for files.
 * @returns {Source["read"]}
 */
function readerInEventLoop() {
  const buffer = new Uint8Array(READ_BYTES);
  /** @type {(count: number) => void} */
  let resolveRead;
  /** @type {(error: Error) => void} */
  let rejectRead;
  const stream = openStream({
    buffer,
    callback(count) {
      resolveRead(count);
      // This pauses the stream, which then reads nothing and does not keep the program alive.
      return false;
    },
  });
  if (!stream) return readInThreadPool;
  stream.on("end", () => resolveRead(0)).on("error", (error) => rejectRead(error));

  return async (space) => {
    const count = await new Promise((resolve, reject) => {
      [resolveRead, rejectRead] = [resolve, reject];
      stream.resume();
    });
    space.set(buffer.subarray(0, count));
    return count;
  };
}

/**
 * Bun's sockets cannot read descriptor 0, but Bun can exit while a read waits in its thread pool.
 * @returns {Primitives} For Node and Bun.
 */
function nodePrimitives() {
  /** @type {Source["read"] | undefined} */
  let read = process.versions.bun ? readInThreadPool : undefined;
  return {
    readSync: (space) => fs().readSync(0, space, 0, space.length, null),
    read(space) {
      read ??= readerInEventLoop();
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
  const { noDeprecation } = process;
  try {
    // Under --pending-deprecation, process.binding would print a warning.
    Reflect.set(process, "noDeprecation", true);
    const { Pipe, constants } = Object(process).binding("pipe_wrap");
    const handle = new Pipe(constants.SOCKET);
    if (handle.open(0) === 0 && handle.setBlocking(true) === 0)
      return () => handle.setBlocking(true);
  } catch {
    // Reading is still exact without the handle.
  } finally {
    Reflect.set(process, "noDeprecation", noDeprecation);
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
    readSync(space) {
      makeBlocking();
      return stdin.readSync(space) ?? 0;
    },
    async read(space) {
      // Deno.stdin gives a Windows console's text in its code page, and Node's layer gives UTF-8.
      if (isWindows && stdin.isTerminal()) {
        readConsole ??= readerInEventLoop();
        return readConsole(space);
      }
      makeBlocking();
      return (await stdin.read(space)) ?? 0;
    },
    isTerminal: () => stdin.isTerminal(),
  };
}

/** @returns {Source} The runtime's reads, retried until they give input, the end or a real failure. */
export function openSource() {
  const deno = Object(globalThis).Deno;
  const { readSync, read, isTerminal } = deno ? denoPrimitives(deno) : nodePrimitives();
  return {
    readSync(space) {
      for (let attempt = 0; ; attempt++) {
        try {
          return readSync(space);
        } catch (error) {
          if (isEnd(error)) return 0;
          waitToRetry(error, attempt);
        }
      }
    },
    async read(space) {
      for (let attempt = 0; ; attempt++) {
        try {
          return await read(space);
        } catch (error) {
          if (isEnd(error)) return 0;
          // With attempt 0, this call rethrows a real failure, and never blocks the thread.
          waitToRetry(error, 0);
          if (attempt > 0)
            await timers().setTimeout(Math.min(2 ** (attempt - 1), LONGEST_PAUSE_MS));
        }
      }
    },
    turn: () => timers().setImmediate(),
    isTerminal,
  };
}
