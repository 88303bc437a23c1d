// Adds register's behaviour to process.stdout or process.stderr. The layer is a prototype between the
// stream and its class, so it lies under any patch that the program makes to the stream itself.
import { fs } from "../platform/built-ins.js";
import { endingMethods } from "./stream-end.js";
import { yieldingProperties } from "./turns.js";

/** @import { Outlet } from "../outlet.js" */
/** @typedef {NodeJS.WriteStream & Record<string | symbol, any>} Stream A stream with its private parts. */

const O_NONBLOCK = 0o4000;

/**
 * Returns true if a write to the descriptor blocks. Only Linux tells, through /proc. Elsewhere this
 * gives the usual answer, which is true.
 * @param {number} fd
 */
export function isBlocking(fd) {
  try {
    const info = fs().readFileSync(`/proc/self/fdinfo/${fd}`, "latin1");
    return (Number.parseInt(/flags:\s*(\d+)/.exec(info)?.[1] ?? "0", 8) & O_NONBLOCK) === 0;
  } catch {
    return true;
  }
}

/**
 * Returns true if register should wrap the stream. A terminal blocks already, and a worker's stream
 * has no descriptor.
 * @param {Stream} stream
 * @param {Outlet} outlet
 */
export const shouldWrap = (stream, outlet) =>
  !stream.isTTY && stream._isStdio && stream.fd === outlet.fd;

/**
 * Defines a method as a class would: it can be replaced, and is not enumerable.
 * @param {object} object
 * @param {string} key
 * @param {unknown} value
 */
export const defineMethod = (object, key, value) =>
  Object.defineProperty(object, key, { value, writable: true, configurable: true });

/**
 * Returns true for the callback that Node's console passes to `write`. It does nothing after a success.
 * @param {unknown} callback
 */
export const isConsoleCallback = (callback) =>
  callback === Object(console)._stdoutErrorHandler ||
  callback === Object(console)._stderrErrorHandler;

/**
 * Puts a layer under the stream, and returns the layer.
 * @param {Stream} stream
 * @param {Outlet} outlet
 * @param {(chunk: any, encoding: any, callback: any) => boolean} write The layer's `write`
 *   calls this one, and lets the program yield.
 * @param {() => void} [onEnd]
 * @returns {Stream}
 */
export function addLayer(stream, outlet, write, onEnd) {
  /** @param {unknown} given Any argument of `write`. A dropped write's callback gets the error. */
  const failing = (given) =>
    typeof given === "function" && !isConsoleCallback(given)
      ? (/** @type {unknown} */ error) => given(error ?? outlet.errorForCallback())
      : given;
  /** @type {typeof write} @this {unknown} */
  function writeOrDrop(chunk, encoding, callback) {
    return outlet.hasFailed()
      ? write.call(this, chunk, failing(encoding), failing(callback))
      : write.call(this, chunk, encoding, callback);
  }
  return insertLayer(
    stream,
    Object.assign(
      yieldingProperties(stream, outlet.turns, writeOrDrop, isConsoleCallback),
      endingMethods(stream, onEnd),
    ),
  );
}

/** @param {Stream} stream @param {object} properties @returns {Stream} */
export function insertLayer(stream, properties) {
  const layer = Object.create(Object.getPrototypeOf(stream));
  for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(properties)))
    Object.defineProperty(layer, key, { ...descriptor, enumerable: false });
  Object.setPrototypeOf(stream, layer);
  return layer;
}

/**
 * Adds the layer for one of Node's streams, or Deno's copy of one. After an error, such a stream
 * queues its writes until the event loop turns. So `write` itself must notice a program that goes on.
 * @param {Stream} stream
 * @param {Outlet} outlet
 * @param {(text: string, callback: unknown) => boolean} [tryShortcut] Returns true if it has written
 *   the text without the stream.
 * @param {() => void} [onEnd]
 */
export function addWritableLayer(stream, outlet, tryShortcut, onEnd) {
  const base = Object.getPrototypeOf(stream);
  /**
   * @this {unknown}
   * @param {string | Uint8Array} chunk
   * @param {unknown} encoding
   * @param {unknown} callback
   */
  function write(chunk, encoding, callback) {
    const isPlainText = this === stream && callback === undefined && typeof chunk === "string";
    if (isPlainText && tryShortcut?.(chunk, encoding)) return true;
    if (outlet.readerHasLeft() && stream.errored && chunk?.length > 0) {
      outlet.skipFailedWrite();
      const waiting = callback ?? (typeof encoding === "function" ? encoding : undefined);
      if (!waiting || isConsoleCallback(waiting)) return false;
    }
    return base.write.call(this, chunk, encoding, callback);
  }
  return addLayer(stream, outlet, write, onEnd);
}
