// The two ways to await a read of a descriptor: in the thread pool, and in Node's event loop.
import { builtIn, fs, statOf, timers, tty } from "../platform/built-ins.js";
import { READ_BYTES } from "./read-ahead.js";

/** @import { Source } from "./source.js" */

/** @param {number} fd @returns {Source["read"]} */
export const readerInThreadPool = (fd) => (space) =>
  new Promise((resolve, reject) =>
    fs().read(fd, space, 0, space.length, null, (error, count) =>
      error ? reject(error) : resolve(count),
    ),
  );

/** On a Mac, the event loop gets no event when the last writer of a named pipe leaves. */
export const loopMissesEndOfNamedPipe = () => process.platform === "darwin";

/** A Mac's anonymous pipes, which the loop can watch, are on no device. @param {number} fd */
function isPipeWithName(fd) {
  const stats = statOf(fd);
  return stats.isFIFO() && stats.dev !== 0n;
}

/**
 * Opens a descriptor as a stream of Node's event loop. `process.stdin` will not do, because it
 * goes on reading while it is paused, and would take input that nobody has asked for.
 * @param {number} fd
 * @param {import("node:net").OnReadOpts} onread
 * @returns {import("node:net").Socket | undefined} Nothing for what the loop cannot watch, such as a file.
 */
function openStream(fd, onread) {
  if (tty().isatty(fd)) return new (tty().ReadStream)(fd, { onread });
  if (loopMissesEndOfNamedPipe() && isPipeWithName(fd)) return undefined;
  try {
    const { Socket } = builtIn("node:net");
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
 * @returns {{ read: Source["read"], stream: import("node:net").Socket } | undefined} Nothing if the loop cannot watch it.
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
