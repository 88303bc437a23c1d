// Reads an async iterable of bytes, such as one of Node's streams or a web stream.
import { isBytes } from "../methods.js";
import { builtIn, timers } from "../platform/built-ins.js";
import { kindOf } from "./arguments.js";
import { notBytes, readFailure } from "./errors.js";
import { NO_BYTES } from "./read-ahead.js";

/**
 * Gives a stream's chunks, one for each call of `next`.
 * @typedef {object} Puller
 * @property {() => Promise<{ done?: boolean | undefined, value?: unknown }>} next
 * @property {() => unknown} release It may be called at any time: before the first `next`, while
 *   one is waiting, or after the last.
 */

/** A child that has exited can have left no more than the system's buffer holds, which is usually 208 KiB. */
const MOST_LEFT_BY_CHILD = 2 ** 20;

/**
 * The iterator of a Node stream will not do. It hears of no error until its first `next`, drops what
 * had arrived before a failure, and at the end destroys a socket that still has a reply to send.
 * @param {import("node:stream").Readable} stream
 * @returns {Puller}
 */
function pullerOfNodeStream(stream) {
  /** @type {{ error: unknown } | undefined} */
  let outcome;
  let wake = () => {};
  let isHeld = false;

  /** @type {Uint8Array[]} What has been taken from the stream before any call needed it. */
  const early = [];
  let earlyRoom = 0;

  function onReadable() {
    while (earlyRoom > 0) {
      const chunk = stream.read();
      if (chunk === null) break;
      early.push(chunk);
      earlyRoom -= chunk?.length || 1;
    }
    wake();
  }

  /** A stream that has this listener keeps its data until `read` is called, and fills its own buffer. */
  function hold() {
    if (!isHeld) stream.on("readable", onReadable);
    isHeld = true;
  }
  if (stream.readableFlowing) hold();
  // When a child exits, the runtime resumes its streams, which throws away all that nobody listens for.
  // The child's `close` event then waits until they have been read to their end.
  stream.once("resume", () => {
    hold();
    earlyRoom = MOST_LEFT_BY_CHILD;
    onReadable();
  });

  const unwatch = builtIn("node:stream").finished(stream, { writable: false }, (error) => {
    outcome = { error };
    // After the end, a socket can only fail to write, and the program must hear of that.
    if (!error) unwatch();
    wake();
  });

  return {
    async next() {
      hold();
      for (;;) {
        const value = early.length > 0 ? early.shift() : stream.read();
        if (value !== null) return { value };
        if (outcome?.error) throw outcome.error;
        if (outcome) return { done: true };
        await new Promise((resolve) => {
          wake = () => resolve(undefined);
        });
      }
    },
    release: () => stream.destroy(),
  };
}

/**
 * The iterator of a web stream will not do, because it cannot cancel the stream while a read waits.
 * @param {import("node:stream/web").ReadableStream} stream
 * @returns {Puller}
 */
function pullerOfWebStream(stream) {
  const reader = stream.getReader();
  const unlock = () => reader.releaseLock();
  return {
    async next() {
      const result = await reader.read();
      if (result.done) unlock();
      return result;
    },
    release() {
      const cancelled = reader.cancel();
      unlock();
      return cancelled;
    },
  };
}

/** @param {AsyncIterable<unknown>} iterable @returns {Puller} */
function pullerOfIterable(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  return { next: () => iterator.next(), release: () => iterator.return?.() };
}

/** @param {any} stream */
function pullerOf(stream) {
  if ("readableFlowing" in stream) return pullerOfNodeStream(stream);
  return "getReader" in stream ? pullerOfWebStream(stream) : pullerOfIterable(stream);
}

/** @param {object} stream @returns {import("./source.js").Source} It has no blocking read. */
export function openStreamSource(stream) {
  const { path, isTTY } = Object(stream);
  const name = typeof path === "string" ? path : "stream";
  const puller = pullerOf(stream);
  /** The part of the last chunk that did not fit in one read. */
  let surplus = NO_BYTES;
  let isClosed = false;

  return {
    name,
    async read(space) {
      if (surplus.length > 0) {
        const part = surplus.subarray(0, space.length);
        space.set(part);
        surplus = part.length < surplus.length ? surplus.subarray(part.length) : NO_BYTES;
        return part.length;
      }
      while (!isClosed) {
        const { done, value } = await puller.next();
        if (done) break;
        if (!isBytes(value)) throw notBytes(name, kindOf(value));
        if (value.length === 0) continue;
        // The whole chunk is copied now, because the stream may use its memory again.
        if (value.length > space.length) surplus = new Uint8Array(value.subarray(space.length));
        space.set(value.length > space.length ? value.subarray(0, space.length) : value);
        return Math.min(value.length, space.length);
      }
      return 0;
    },
    // The program must still be able to tell its own errors, such as an AbortError, from others.
    failureOf: (error) => (Object(error) === error ? error : readFailure(name, error)),
    turn: () => timers().setImmediate(),
    isTerminal: () => isTTY === true,
    isWindowsConsole: () => false,
    close() {
      if (isClosed) return;
      isClosed = true;
      surplus = NO_BYTES;
      // A failure of a stream that has been given up concerns nobody.
      new Promise((resolve) => resolve(puller.release())).catch(() => {});
    },
  };
}
