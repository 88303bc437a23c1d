// An outlet takes register's writes to one descriptor. When a write fails, the outlet decides who
// hears of it: the program if it is listening, and otherwise the library.
import { builtIn } from "../platform/built-ins.js";
import { BROKEN_PIPE_STATUS, readerHasLeft } from "../write-all.js";
import { createTurns, isPipeOrSocket } from "./turns.js";

/** @import { Descriptor } from "../outputs.js" */

/**
 * What an outlet knows of its reader. It starts as "reading", and never goes back there.
 * - "reading": writes go to the descriptor.
 * - "telling": the reader has left, and an `error` event is on its way to the program. Writes are
 *   dropped. The event leads to "told".
 * - "told": the program has heard that the reader left. Another write ends it with status 141.
 * - "dropping": the reader has left, and the program has chosen to go on, with register/finish or
 *   `onBrokenPipe`. Writes are dropped, and the stream reports success.
 * @typedef {"reading" | "telling" | "told" | "dropping"} State
 */

/** A loop that never yields would never get its `error` event. After this long, a write delivers it. */
const LONGEST_TELLING_MS = 1000;

/**
 * The number of outlets in the state "telling". Under `2>&1` a listener may report on stderr, whose
 * reader has left too, and that must not end the program before the listener has run.
 */
let outletsTelling = 0;

/**
 * Returns the stream's `error` listeners, without the one that Node's console adds during a write.
 * @param {NodeJS.WriteStream} stream
 */
const errorListenersOf = (stream) =>
  stream.rawListeners("error").filter((raw) => Object(raw).listener?.name !== "noop");

/**
 * Returns true if something would handle an `error` event. The listener that `pipe()` adds handles
 * nothing, and is known by the `unpipe` listener that comes with it.
 * @param {NodeJS.WriteStream} stream
 */
const handlesErrors = (stream) => errorListenersOf(stream).length > stream.listenerCount("unpipe");

/**
 * Returns the source text of the listeners that the runtime's `pipe`, `pipeline` and `once` add to a
 * stream. They differ between runtimes and versions, so they are learned from a spare stream.
 */
function sourcesOfRuntimeListeners() {
  const { pipeline, Readable, Writable } = builtIn("node:stream");
  const spare = new Writable().setMaxListeners(0);
  pipeline(new Readable({ read() {} }), spare, () => {});
  builtIn("node:events").once(spare, "drain");
  return new Set([...spare.listeners("error"), ...spare.listeners("finish")].map(String));
}

/**
 * Returns the `error` listeners that the program added itself. Packages that copy into a stream,
 * such as zx and pump, listen for `finish` as well, and are known by that.
 * @param {NodeJS.WriteStream} stream
 */
function programsOwnListeners(stream) {
  const listeners = errorListenersOf(stream);
  if (listeners.length === 0) return [];
  const runtimeSources = sourcesOfRuntimeListeners();
  /** @param {unknown} raw A listener, or the wrapper that `once` puts around one. */
  const isNotRuntimes = (raw) => !runtimeSources.has(String(Object(raw).listener ?? raw));
  const own = listeners.filter(isNotRuntimes);
  return own.length > stream.listeners("finish").filter(isNotRuntimes).length ? own : [];
}

/**
 * Returns true if the write failed because the program itself closed the descriptor.
 * @param {unknown} error
 */
const isClosed = (error) => Object(error).code === "EBADF" || Object(error).name === "BadResource";

/** Makes a program still end quietly if it is told of a broken pipe and lets that error go uncaught. */
function exitQuietlyIfUncaught() {
  /** @param {unknown} error */
  function exit(error) {
    if (readerHasLeft(error) || readerHasLeft(Object(error).cause))
      process.exit(BROKEN_PIPE_STATUS);
  }
  process.on("uncaughtExceptionMonitor", exit);
  for (const name of process.versions.deno ? ["error", "unhandledrejection"] : []) {
    Object(globalThis).addEventListener(
      name,
      (/** @type {{ error?: unknown, reason?: unknown }} */ event) =>
        exit(event.error ?? event.reason),
    );
  }
}

/**
 * @param {Descriptor} descriptor
 * @param {() => number} now
 */
export function createOutlet(descriptor, now) {
  const { fd, name, writeNow, fail, hasHandler, flush, stopHolding, isTerminal } = descriptor;
  const turns = createTurns(now, () => isPipeOrSocket(fd));
  /** @type {State} */
  let state = "reading";
  /** @type {unknown} The error that showed that the reader had left. */
  let brokenPipe;
  let tellingSince = 0;
  let getStream = () => /** @type {NodeJS.WriteStream} */ (process[name]);

  function startTelling() {
    state = "telling";
    tellingSince = now();
    outletsTelling++;
    // The monitor runs before the program's listeners, and the tick after them.
    getStream().once(builtIn("node:events").errorMonitor, () =>
      process.nextTick(() => {
        state = "told";
        outletsTelling--;
      }),
    );
  }

  /** The listeners are called directly, because an `error` event would also stop every `pipeline`. */
  function startDropping() {
    state = "dropping";
    const stream = getStream();
    for (const listener of programsOwnListeners(stream))
      process.nextTick(() => listener.call(stream, Object(brokenPipe)));
    fail(brokenPipe);
  }

  /** Handles a write that comes after the reader has left. */
  function writeAfterLeaving() {
    if (state === "told") {
      fail(brokenPipe);
    } else if (state === "telling" && now() - tellingSince > LONGEST_TELLING_MS) {
      state = "told";
      getStream().emit("error", brokenPipe);
    }
  }

  /**
   * Handles a write that has failed. Returns the error if the runtime is to report it in its own way.
   * @param {unknown} error
   * @param {() => boolean} [isThrown] Tells whether the runtime reports it by throwing at the program.
   * @returns {unknown}
   */
  function handleFailure(error, isThrown) {
    if (isClosed(error)) return error;
    if (!readerHasLeft(error)) return handlesErrors(getStream()) ? error : fail(error);
    brokenPipe = error;
    if (hasHandler()) return startDropping();
    if (isThrown?.()) state = "told";
    else if (handlesErrors(getStream())) startTelling();
    else return outletsTelling > 0 ? undefined : fail(error);
    exitQuietlyIfUncaught();
    return error;
  }

  /**
   * Writes or drops the data. Returns an error in the same way as `handleFailure`.
   * @param {string | Uint8Array} data
   * @param {() => boolean} [isThrown]
   */
  function deliver(data, isThrown) {
    const start = now();
    if (state !== "reading" && data.length > 0) writeAfterLeaving();
    const error = state === "reading" ? writeNow(data) : undefined;
    turns.wroteSince(start, data.length);
    return error && handleFailure(error, isThrown);
  }

  /** @param {unknown} error A console has no way to report an error, so the stream does it. */
  function reportOnStream(error) {
    if (error && !isClosed(error)) process.nextTick(() => getStream().emit("error", error));
  }

  return {
    name,
    fd,
    flush,
    stopHolding,
    isTerminal,
    turns,
    writeAfterLeaving,
    readerHasLeft: () => state !== "reading",

    /**
     * Writes for the stream. Returns the error if the stream is to report it.
     * @param {string | Uint8Array} data
     * @param {() => boolean} [isThrown] Tells whether an error would be thrown at the program.
     */
    write(data, isThrown) {
      const error = deliver(data, isThrown);
      turns.yieldIfDue(state === "dropping");
      return error;
    },

    /**
     * Writes for a console that does not go through the stream.
     * @param {string | Uint8Array} data
     * @returns {unknown} The error, if the program itself has closed the descriptor.
     */
    log(data) {
      const error = deliver(data);
      reportOnStream(error);
      return isClosed(error) ? error : undefined;
    },

    /**
     * Handles a failure that such a console has found without writing.
     * @param {unknown} error
     */
    logFailed: (error) =>
      state === "reading" ? reportOnStream(handleFailure(error)) : writeAfterLeaving(),

    /**
     * Keeps the runtime's own stream, whatever the program later puts in its place.
     * @param {NodeJS.WriteStream} stream
     */
    attach(stream) {
      getStream = () => stream;
    },
  };
}

/** @typedef {ReturnType<typeof createOutlet>} Outlet */
