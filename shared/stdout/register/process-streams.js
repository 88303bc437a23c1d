// Makes the runtime's own process.stdout or process.stderr block, as it does on a file.
import { readerHasLeft } from "../write-all.js";

/** @import { Outlet } from "./outlet.js" */
/** @typedef {NodeJS.WriteStream & Record<string | symbol, any>} Stream With its private parts. */
/** @typedef {(error?: unknown) => void} Done */

const FDS = { stdout: 1, stderr: 2 };
const O_NONBLOCK = 0o4000;
/** Characters that stay under any stream's high-water mark, so that `write` would return true. */
const SHORT_WRITE = 4096;

/** @param {number} fd Only Linux tells. Elsewhere the answer is the usual one. */
function isBlocking(fd) {
  try {
    const info = process
      .getBuiltinModule("node:fs")
      .readFileSync(`/proc/self/fdinfo/${fd}`, "latin1");
    return (Number.parseInt(/flags:\s*(\d+)/.exec(info)?.[1] ?? "0", 8) & O_NONBLOCK) === 0;
  } catch {
    return true;
  }
}

/**
 * Making the stream makes a pipe non-blocking for everyone who shares it. This undoes that.
 * @param {Outlet} outlet
 * @param {() => Stream} make
 * @returns {Stream | undefined} Nothing on a terminal, which blocks already, or in a worker.
 */
function openStream(outlet, make) {
  const blocked = isBlocking(FDS[outlet.name]);
  const stream = make();
  if (stream.isTTY || !stream._isStdio || stream.fd !== FDS[outlet.name]) return undefined;
  if (blocked) stream._handle?.setBlocking?.(true);
  outlet.attach(stream);
  return stream;
}

/** @param {object} object @param {string} key @param {unknown} value */
const define = (object, key, value) =>
  Object.defineProperty(object, key, { value, writable: true, configurable: true });

/**
 * After an error a stream queues its writes until the event loop turns, so `write` itself must
 * notice a program that goes on. The layer lies under the program's own patches.
 * @param {Stream} stream
 * @param {Outlet} outlet
 * @param {(text: string, callback: unknown) => boolean} [wroteDirectly]
 * @returns {Stream} The layer.
 */
export function addWriteLayer(stream, outlet, wroteDirectly) {
  const base = Object.getPrototypeOf(stream);
  const layer = Object.create(base);
  /** @this {unknown} @param {string | Uint8Array} chunk @param {unknown} encoding @param {unknown} callback */
  function write(chunk, encoding, callback) {
    if (
      this === stream &&
      callback === undefined &&
      typeof chunk === "string" &&
      wroteDirectly?.(chunk, encoding)
    )
      return true;
    if (outlet.readerLeft() && stream.errored && chunk?.length > 0) {
      outlet.writeAgain();
      const waiting = callback ?? (typeof encoding === "function" ? encoding : undefined);
      if (!waiting || isConsoles(waiting)) return false;
    }
    return base.write.call(this, chunk, encoding, callback);
  }
  define(layer, "write", write);
  Object.setPrototypeOf(stream, layer);
  return layer;
}

/** @param {unknown} callback Node's console passes one, which does nothing after a success. */
const isConsoles = (callback) =>
  callback === Object(console)._stdoutErrorHandler ||
  callback === Object(console)._stderrErrorHandler;

/** @param {Stream} stream @param {Outlet} outlet */
function blockNodeStream(stream, outlet) {
  const base = Object.getPrototypeOf(stream);
  const { write } = base;
  /** On Windows, Node gives the stream a `_write` of its own, which would hide the layer's. */
  const ownWrite = process.platform === "win32" && Object.hasOwn(stream, "_write") && stream._write;
  const state = stream._writableState;
  /** A socket that has been ended refuses writes in its own way. */
  let ended = false;
  let bytesWritten = 0;

  /** @param {string | Uint8Array} data @returns {unknown} */
  function send(data) {
    try {
      const length = Buffer.byteLength(data);
      const error = outlet.write(data);
      if (!error) bytesWritten += length;
      return error;
    } catch (error) {
      // The console would swallow this, and go on for ever into a full disk.
      if (Object(error).name !== "RangeError") Reflect.set(console, "_ignoreErrors", false);
      throw error;
    }
  }

  /** @type {{ error: unknown } | undefined} From a direct write, for the stream to report. */
  let direct;

  // The stream's machinery costs a fifth of a short write, and does nothing for one that is alone.
  const layer = addWriteLayer(stream, outlet, (text, callback) => {
    const alone =
      state.pendingcb === 0 &&
      state.corked === 0 &&
      !state.ending &&
      !state.errored &&
      !state.destroyed;
    const plain =
      stream._write === _write && base.write === write && state.defaultEncoding === "utf8";
    if (
      !alone ||
      !plain ||
      ended ||
      text.length > SHORT_WRITE ||
      (callback !== undefined && !isConsoles(callback))
    )
      return false;
    const error = send(text);
    if (error) direct = { error };
    return !error;
  });

  /** @param {string | Uint8Array} data @param {Done} done @param {() => void} natively */
  function deliver(data, done, natively) {
    if (ended) return natively();
    let error = direct?.error;
    direct = undefined;
    try {
      error ??= send(data);
    } catch (thrown) {
      // The stream must not be left waiting for this write.
      done();
      throw thrown;
    }
    // Made again, it fails again, and the listener gets the very error that it would have got.
    return readerHasLeft(error) ? natively() : done(error || undefined);
  }

  /** @param {string | Uint8Array} chunk @param {BufferEncoding} encoding @param {Done} done */
  function _write(chunk, encoding, done) {
    const data =
      typeof chunk === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding) : chunk;
    deliver(data, done, () => (ownWrite || base._write).call(stream, chunk, encoding, done));
  }
  define(ownWrite ? stream : layer, "_write", _write);
  if (!base._writev) return;

  define(
    layer,
    "_writev",
    (
      /** @type {{ chunk: any, encoding: BufferEncoding }[]} */ chunks,
      /** @type {Done} */ done,
    ) => {
      const data = Buffer.concat(
        chunks.map(({ chunk, encoding }) =>
          typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk,
        ),
      );
      deliver(data, done, () => base._writev.call(stream, chunks, done));
    },
  );
  define(layer, "_final", (/** @type {Done} */ done) => {
    outlet.output.flush();
    ended = true;
    return base._final.call(stream, done);
  });
  // What `bytesWritten` is made from.
  Object.defineProperty(layer, "_bytesDispatched", {
    get: () => Reflect.get(base, "_bytesDispatched", stream) + bytesWritten,
  });
}

/** @param {Outlet} outlet Node makes the stream on first use, which takes milliseconds, so this waits for that. */
export function wrapNodeStream(outlet) {
  const descriptor = Object.getOwnPropertyDescriptor(process, outlet.name);
  const make = () => (descriptor?.get ? descriptor.get.call(process) : descriptor?.value);
  let wrapped = false;
  function get() {
    if (wrapped) return make();
    wrapped = true;
    try {
      const stream = openStream(outlet, make);
      if (stream) blockNodeStream(stream, outlet);
    } catch {
      // It stays native.
    }
    return make();
  }
  /** @type {string[]} */
  const loaded = Object(process).moduleLoadList ?? [];
  const mayExist = ["net", "internal/fs/sync_write_stream"].some((name) =>
    loaded.includes(`NativeModule ${name}`),
  );
  if (mayExist || !descriptor?.get) get();
  else Object.defineProperty(process, outlet.name, { ...descriptor, get });
}

/** @param {Outlet} outlet Bun's stream hands its bytes to a FileSink, and this stands in front of that. */
export function wrapBunStream(outlet) {
  if (outlet.output.isTerminal) return;
  const stream = openStream(outlet, () => /** @type {Stream} */ (process[outlet.name]));
  const key = Object.getOwnPropertySymbols(stream ?? {}).find(
    ({ description }) => description === "kWriteStreamFastPath",
  );
  const sink = key && stream?.[key];
  if (typeof sink?.write !== "function") return;
  const native = sink.write.bind(sink);
  /** Writes of Bun's that are still queued, from before register was loaded. Ours must not overtake them. */
  let queued = 0;
  /** @param {unknown} result */
  function awaitQueue(result) {
    if (!(result instanceof Promise)) return result;
    queued++;
    const settle = () => queued--;
    result.then(settle, settle);
    return result;
  }
  awaitQueue(sink.flush());

  define(sink, "write", (/** @type {unknown} */ data) => {
    if (queued > 0) return awaitQueue(native(data));
    const bytes = ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : data instanceof ArrayBuffer
        ? new Uint8Array(data)
        : data;
    if (typeof bytes !== "string" && !(bytes instanceof Uint8Array)) {
      outlet.output.flush();
      return native(data);
    }
    const error = outlet.write(bytes);
    return error ? Promise.reject(error) : bytes.length;
  });
}
