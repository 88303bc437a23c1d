// Makes Bun's own process.stdout and process.stderr block. Each hands its bytes to a FileSink, and
// register stands in front of that sink.
import { builtIn } from "../platform/built-ins.js";
import { addLayer, adopt, defineMethod, isBlocking, openStream } from "./write-layer.js";

/** @import { Outlet } from "../outlet.js" */
/** @import { Stream } from "./write-layer.js" */

/**
 * Returns the bytes of a chunk that a FileSink takes, or the chunk itself if it is anything else.
 * @param {unknown} chunk
 */
function bytesOrOther(chunk) {
  if (ArrayBuffer.isView(chunk))
    return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  return chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : chunk;
}

/**
 * Returns the FileSink behind one of Bun's streams. Any other stream has none.
 * @param {Stream} stream
 */
export function sinkOf(stream) {
  const key = Object.getOwnPropertySymbols(stream).find(
    ({ description }) => description === "kWriteStreamFastPath",
  );
  return key && stream[key]?.write ? stream[key] : undefined;
}

/**
 * @param {Stream} stream
 * @param {Outlet} outlet
 */
function blockStream(stream, outlet) {
  const sink = sinkOf(stream);
  if (!sink) return;
  const writeNatively = sink.write.bind(sink);

  /** Counts the writes that Bun had queued before register was loaded. Ours must not overtake them. */
  let queuedWrites = 0;
  /** @param {unknown} result The sink returns a promise if it has queued the write. */
  function countIfQueued(result) {
    if (!(result instanceof Promise)) return result;
    queuedWrites++;
    const settle = () => queuedWrites--;
    result.then(settle, settle);
    return result;
  }
  countIfQueued(sink.flush());

  defineMethod(sink, "write", (/** @type {unknown} */ chunk) => {
    if (queuedWrites > 0) return countIfQueued(writeNatively(chunk));
    const data = bytesOrOther(chunk);
    if (typeof data !== "string" && !(data instanceof Uint8Array)) {
      outlet.flush();
      return writeNatively(chunk);
    }
    const error = outlet.write(data);
    return error ? Promise.reject(error) : data.length;
  });
  // Bun's `write` is the stream's own property, which would hide the layer's.
  stream.write = addLayer(stream, outlet, stream.write).write;
}

/**
 * Returns true if Bun has set up `process.nextTick`, as it does on loading node:fs or any stream.
 * The first tick after that runs ahead of the promise jobs. If register caused the set-up, the
 * program's own first tick would lose that place. When Bun does not tell, the answer is true.
 */
function hasSetUpTicks() {
  // This text lists only those properties of `process` that have been used.
  const used = Object(builtIn("bun:jsc")).jscDescribe?.(process) ?? "";
  return !/\bgetBuiltinModule:/.test(used) || /\b(nextTick|stdout|stderr):/.test(used);
}

/**
 * Calls back after the key is first assigned on the object, or on any object that inherits from it.
 * @param {object} object
 * @param {string} key
 * @param {(receiver: Stream) => void} callback
 */
function whenAssigned(object, key, callback) {
  Object.defineProperty(object, key, {
    configurable: true,
    set(value) {
      const plain = { value, writable: true, enumerable: true, configurable: true };
      Object.defineProperty(this, key, plain);
      try {
        callback(this);
      } catch {
        // A private part is missing or frozen, so the stream stays as Bun made it.
      }
    },
  });
}

/**
 * Wraps each stream while Bun is making it. `process.stdout` cannot be given a getter, because even
 * defining one makes the stream.
 * @param {Outlet[]} outlets
 */
function wrapOnFirstUse(outlets) {
  /** @type {Map<unknown, boolean>} Whether each descriptor blocked, before its stream changed that. */
  const wasBlocking = new Map();
  const { Bun: bun } = Object(globalThis);
  const nativeFile = bun.file;
  // Bun opens the stream's sink with Bun.file(fd), and marks the finished stream with `_isStdio`.
  bun.file = function file(/** @type {unknown[]} */ ...args) {
    if (args[0] === 1 || args[0] === 2) wasBlocking.set(args[0], isBlocking(args[0]));
    return nativeFile.apply(this, args);
  };
  whenAssigned(builtIn("node:events").prototype, "_isStdio", (stream) => {
    const outlet = outlets.find((one) => adopt(stream, one));
    if (!outlet) return;
    if (wasBlocking.get(outlet.fd) ?? true)
      whenAssigned(stream, "_handle", () => stream._handle.setBlocking(true));
    blockStream(stream, outlet);
  });
}

/** @param {Outlet[]} outlets */
export function wrapBunStreams(...outlets) {
  if (!hasSetUpTicks()) return wrapOnFirstUse(outlets);
  for (const outlet of outlets) {
    const stream = openStream(outlet, () => /** @type {Stream} */ (process[outlet.name]));
    if (stream) blockStream(stream, outlet);
  }
}
