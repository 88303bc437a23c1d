// Adds register's behaviour to process.stdout or process.stderr. The layer is a prototype between the
// stream and its class, so it lies under any patch that the program makes to the stream itself.
import { fs } from "../platform/built-ins.js";
import { endingMethods } from "./stream-end.js";
import { isConsoleCallback, waitingProperties } from "./waits.js";

/** @import { Outlet } from "../outlet.js" */
/** @typedef {NodeJS.WriteStream & Record<string | symbol, any>} Stream A stream with its private parts. */
/** @typedef {(this: unknown, chunk: any, encoding: any, callback: any) => boolean} StreamWrite */
/** @typedef {(error?: unknown) => void} Callback */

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
 * Returns true if register should wrap the stream's writes. A worker's stream has no descriptor. A
 * terminal blocks already, so it is only kept from `pipeline`.
 * @param {Stream} stream
 * @param {Outlet} outlet
 */
export function adopt(stream, outlet) {
  if (!stream._isStdio || stream.fd !== outlet.fd) return false;
  if (stream.isTTY) insertLayer(stream, endingMethods(stream));
  return !stream.isTTY;
}

/**
 * Makes the stream, and returns it if register should wrap it.
 * @param {Outlet} outlet
 * @param {() => Stream} make
 */
export function openStream(outlet, make) {
  const wasBlocking = isBlocking(outlet.fd);
  const stream = make();
  if (!adopt(stream, outlet)) return undefined;
  // Making the stream has made a pipe non-blocking for every process that shares it.
  if (wasBlocking) stream._handle?.setBlocking?.(true);
  return stream;
}

/**
 * Defines a method as a class would: it can be replaced, and is not enumerable.
 * @param {object} object
 * @param {string} key
 * @param {unknown} value
 */
export const defineMethod = (object, key, value) =>
  Object.defineProperty(object, key, { value, writable: true, configurable: true });

/**
 * Puts a layer under the stream, and returns the layer.
 * @param {Stream} stream
 * @param {Outlet} outlet
 * @param {StreamWrite} write The layer's `write` calls this one, and lets the program yield.
 * @param {() => void} [onEnd]
 */
export function addLayer(stream, outlet, write, onEnd) {
  outlet.attach(stream);
  const properties = waitingProperties(stream, outlet, write);
  return insertLayer(stream, Object.assign(properties, endingMethods(stream, onEnd)));
}

/** @param {Stream} stream @param {object} properties @returns {Stream} */
function insertLayer(stream, properties) {
  const layer = Object.create(Object.getPrototypeOf(stream));
  for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(properties)))
    Object.defineProperty(layer, key, { ...descriptor, enumerable: false });
  Object.setPrototypeOf(stream, layer);
  return layer;
}

/**
 * Returns the `write` for one of Node's streams, or Deno's copy of one. After an error, such a stream
 * queues its writes until the event loop turns. So `write` itself must notice a program that goes on.
 * @type {(stream: Stream, outlet: Outlet) => StreamWrite}
 */
export function writeOfWritable(stream, outlet) {
  const base = Object.getPrototypeOf(stream);
  return function write(chunk, encoding, callback) {
    if (outlet.isFailing() && stream.errored && chunk?.length > 0) {
      outlet.skipFailedWrite();
      const waiting = callback ?? (typeof encoding === "function" ? encoding : undefined);
      if (!waiting || isConsoleCallback(waiting)) return false;
    }
    return base.write.call(this, chunk, encoding, callback);
  };
}
