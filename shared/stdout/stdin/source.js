// What stdin and files have in common: the ways to read a descriptor, and the retrying of a read.
import { waitToRetry } from "../write-all.js";
import { READ_BYTES } from "./read-ahead.js";

/**
 * Both reads wait until some input has arrived, put it at the start of `space`, and return the
 * number of bytes. They return 0 at the end of the input, and never read more than they return.
 * @typedef {object} Source
 * @property {string} name What error messages call the input.
 * @property {(space: Uint8Array) => number} readSync
 * @property {(space: Uint8Array) => Promise<number>} read
 * @property {() => Promise<unknown>} turn Settles after the event loop has had a turn.
 * @property {() => boolean} isTerminal
 * @property {() => boolean} isWindowsConsole
 * @property {(() => void) | undefined} [close] It may be called again, and while a read is under way.
 */

/**
 * A runtime's own calls. Their reads may also fail with EAGAIN or EINTR.
 * @typedef {Pick<Source, "readSync" | "read" | "isTerminal" | "close"> & { isWindows: boolean }} Primitives
 */

/**
 * The longest pause between awaited reads of an empty non-blocking descriptor. At this pause,
 * waiting costs far below 1% of a core, and late input is still seen promptly.
 */
const LONGEST_PAUSE_MS = 50;
/** At the start of a line, this ends the input on a Windows console. libuv passes it on as a byte. */
const CTRL_Z = 0x1a;

// Built-in modules are loaded on first use, and never imported. Importing node:process would make
// stdin non-blocking, and the others would add milliseconds to the start of every program.
const timers = () => process.getBuiltinModule("node:timers/promises");
export const fs = () => process.getBuiltinModule("node:fs");
export const tty = () => process.getBuiltinModule("node:tty");

/** @param {unknown} error Windows reports the end of a pipe as this error. */
const isEnd = (error) => Object(error).code === "EOF";

/** @param {number} fd @returns {Source["read"]} */
export const readerInThreadPool = (fd) => (space) =>
  new Promise((resolve, reject) =>
    fs().read(fd, space, 0, space.length, null, (error, count) =>
      error ? reject(error) : resolve(count),
    ),
  );

/**
 * Opens a descriptor as a stream of Node's event loop. `process.stdin` will not do, because it
 * goes on reading while it is paused, and would take input that nobody has asked for.
 * @param {number} fd
 * @param {import("node:net").OnReadOpts} onread
 * @returns {import("node:net").Socket | undefined} Nothing for a file, which the loop cannot watch.
 */
function openStream(fd, onread) {
  if (tty().isatty(fd)) return new (tty().ReadStream)(fd, { onread });
  try {
    const { Socket } = process.getBuiltinModule("node:net");
    return new Socket({ fd, readable: true, writable: false, onread });
  } catch (error) {
    if (Object(error).code !== "ERR_INVALID_FD_TYPE") throw error;
    return undefined;
  }
}

/**
 * Makes an awaited read that waits in the event loop. A read that waits in Node's thread pool would
 * keep `process.exit` from returning, and cannot be cancelled.
 * @param {number} fd
 * @returns {{ read: Source["read"], stream: import("node:net").Socket } | undefined} Nothing for a file.
 */
export function readerInEventLoop(fd) {
  const buffer = new Uint8Array(READ_BYTES);
  /** @type {(count: number) => void} */
  let resolveRead;
  /** @type {(error: Error) => void} */
  let rejectRead;
  const stream = openStream(fd, {
    buffer,
    callback(count) {
      resolveRead(count);
      // This pauses the stream, which then reads nothing and does not keep the program alive.
      return false;
    },
  });
  if (!stream) return undefined;
  for (const event of ["end", "close"]) stream.on(event, () => resolveRead(0));
  stream.on("error", (error) => rejectRead(error));

  return {
    stream,
    async read(space) {
      const count = await new Promise((resolve, reject) => {
        [resolveRead, rejectRead] = [resolve, reject];
        stream.resume();
      });
      space.set(buffer.subarray(0, count));
      // If the stream is resumed before its callback has returned, and the peer has gone, the libuv of
      // Node 20 reports the end without reading again. It would then miss a reset of the connection.
      await timers().setImmediate();
      return count;
    },
  };
}

/**
 * @param {string} name
 * @param {Primitives} primitives
 * @returns {Source} The runtime's reads, retried until they give input, the end or a real failure.
 */
export function createSource(name, { readSync, read, isTerminal, close, isWindows }) {
  const isWindowsConsole = () => isWindows && isTerminal();
  /** A console gives one line for each read. @param {Uint8Array} space @param {number} count */
  const unlessCtrlZ = (space, count) => (space[0] === CTRL_Z && isWindowsConsole() ? 0 : count);
  return {
    name,
    readSync(space) {
      for (let attempt = 0; ; attempt++) {
        try {
          return unlessCtrlZ(space, readSync(space));
        } catch (error) {
          if (isEnd(error)) return 0;
          waitToRetry(error, attempt);
        }
      }
    },
    async read(space) {
      for (let attempt = 0; ; attempt++) {
        try {
          return unlessCtrlZ(space, await read(space));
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
    isWindowsConsole,
    close,
  };
}
