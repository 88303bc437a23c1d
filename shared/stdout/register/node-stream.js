// Makes Node's own process.stdout or process.stderr block, as it does on a file.
import { statOf } from "../platform/built-ins.js";
import { isStackOverflow, readerHasLeft } from "../write-all.js";
import { isConsoleCallback } from "./waits.js";
import { addLayer, defineMethod, openStream, writeOfWritable } from "./write-layer.js";

/** @import { Outlet } from "../outlet.js" */
/** @import { Callback, Stream, StreamWrite } from "./write-layer.js" */

/** A text of up to this many characters stays under any stream's high-water mark. */
const SHORT_WRITE = 4096;

/** @param {{ chunk: any, encoding: BufferEncoding }} given */
const bytesOf = ({ chunk, encoding }) =>
  typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk;

/** @param {Stream} stream @param {Outlet} outlet */
function blockStream(stream, outlet) {
  const base = Object.getPrototypeOf(stream);
  const nativeWrite = base.write;
  const writeThroughStream = writeOfWritable(stream, outlet);
  /** On Windows, Node gives the stream a `_write` of its own, which would hide the layer's. */
  const ownWrite = process.platform === "win32" && Object.hasOwn(stream, "_write") && stream._write;
  const state = stream._writableState;
  let isShutDown = false;
  let bytesWritten = 0;
  /** @type {unknown} The error that the shortcut met. The stream reports it in the write that follows. */
  let shortcutError;

  /**
   * Writes through the outlet, and returns the error if it is one for the stream to report.
   * @param {string | Uint8Array} data
   */
  function send(data) {
    try {
      const length = Buffer.byteLength(data);
      const error = outlet.write(data);
      if (!error) bytesWritten += length;
      return error;
    } catch (error) {
      // A console swallows this error, and would go on for ever into a full disk. But it then removes
      // the listener that it has added, and an error from there reaches the program.
      if (stream.listeners("error").at(-1)?.name === "noop" && !isStackOverflow(error))
        defineMethod(stream, "removeListener", (/** @type {[string, Callback]} */ ...args) => {
          Reflect.deleteProperty(stream, "removeListener");
          stream.removeListener(...args);
          throw error;
        });
      throw error;
    }
  }

  /** @param {string} text @param {unknown} callback */
  function isSimple(text, callback) {
    const isIdle = state.pendingcb === 0 && state.corked === 0;
    const isOpen = !state.ending && !state.errored && !state.destroyed;
    const isUnchanged =
      stream._write === _write && base.write === nativeWrite && state.defaultEncoding === "utf8";
    const isAwaited = callback !== undefined && !isConsoleCallback(callback);
    return isIdle && isOpen && isUnchanged && !isAwaited && text.length <= SHORT_WRITE;
  }

  /**
   * The stream's machinery is slow, and does nothing for a short write that has the stream to itself.
   * After the end of a socket, it would also hide the failure of a console's write.
   * @type {StreamWrite}
   */
  function write(chunk, second, third) {
    const isPlainText = this === stream && third === undefined && typeof chunk === "string";
    if (isPlainText && (isShutDown || isSimple(chunk, second))) {
      shortcutError = send(chunk);
      if (!shortcutError) return true;
    }
    return writeThroughStream.call(this, chunk, second, third);
  }

  /** Node shuts a socket down when the program ends its stream. A pipe stays open. */
  function noteEnd() {
    outlet.flush();
    isShutDown ||= stream.writableLength === 0 && statOf(outlet.fd).isSocket();
    if (isShutDown) outlet.noteShutDown();
  }

  const layer = addLayer(stream, outlet, write, noteEnd);

  /**
   * @param {string | Uint8Array} data
   * @param {Callback} done
   * @param {() => void} writeNatively
   */
  function deliver(data, done, writeNatively) {
    let error = shortcutError;
    shortcutError = undefined;
    try {
      error ||= send(data);
    } catch (thrown) {
      // The stream must not be left waiting for this write.
      done();
      throw thrown;
    }
    // Node's own write fails too, so the listener gets the very error that it would without register.
    return readerHasLeft(error) ? writeNatively() : done(error || undefined);
  }

  /** @param {string | Uint8Array} chunk @param {BufferEncoding} encoding @param {Callback} done */
  function _write(chunk, encoding, done) {
    const data = encoding === "utf8" ? chunk : bytesOf({ chunk, encoding });
    deliver(data, done, () => (ownWrite || base._write).call(stream, chunk, encoding, done));
  }
  defineMethod(ownWrite ? stream : layer, "_write", _write);
  // The rest is for a pipe or a socket. The stream of a file has no `_writev`.
  if (!base._writev) return;

  defineMethod(layer, "_writev", (/** @type {any[]} */ chunks, /** @type {Callback} */ done) =>
    deliver(Buffer.concat(chunks.map(bytesOf)), done, () =>
      base._writev.call(stream, chunks, done),
    ),
  );
  defineMethod(layer, "_final", (/** @type {Callback} */ done) => {
    noteEnd();
    return base._final.call(stream, done);
  });
  // The socket works out its public `bytesWritten` from this property.
  Object.defineProperty(layer, "_bytesDispatched", {
    get: () => Reflect.get(base, "_bytesDispatched", stream) + bytesWritten,
  });
}

/**
 * Wraps the stream when the program first asks for it. Node makes it only then, which is slow.
 * @param {Outlet} outlet
 */
function wrapNodeStream(outlet) {
  const descriptor = Object.getOwnPropertyDescriptor(process, outlet.name);
  /** @returns {Stream} */
  const nativeStream = () => (descriptor?.get ? descriptor.get.call(process) : descriptor?.value);

  let hasTried = false;
  function get() {
    if (hasTried) return nativeStream();
    hasTried = true;
    try {
      const stream = openStream(outlet, nativeStream);
      if (stream) blockStream(stream, outlet);
    } catch {
      // A private part is missing or frozen, so the stream stays as Node made it.
    }
    return nativeStream();
  }

  /** @type {string[]} */
  const loadedModules = Object(process).moduleLoadList ?? [];
  // If the stream exists already, the program may hold it and never ask for it again.
  const mayExist = ["net", "internal/fs/sync_write_stream"].some((name) =>
    loadedModules.includes(`NativeModule ${name}`),
  );
  if (mayExist || !descriptor?.get) get();
  else Object.defineProperty(process, outlet.name, { ...descriptor, get });
}

/** @param {Outlet[]} outlets */
export const wrapNodeStreams = (...outlets) => outlets.forEach(wrapNodeStream);
