// An outlet takes all the writes to one descriptor: the library's, the console's and the stream's.
// When a write fails, it decides who hears of that: the program if it listens, or else the library.
import { createListeners } from "./listeners.js";
import { isPipeOrSocket } from "./platform/batch-size.js";
import { builtIn, statOf } from "./platform/built-ins.js";
import { atEndOfTurn, now } from "./platform/clock.js";
import { createTurns } from "./register/turns.js";
import {
  BROKEN_PIPE_STATUS,
  isClosed,
  isStackOverflow,
  readerHasLeft,
  writeAll,
  writeBatch,
} from "./write-all.js";

/** @import { Platform } from "./platform/platform.js" */
/** @import { Write } from "./write-all.js" */

/** A loop that never yields would never get a stream's `error` event. After this long, a write delivers it. */
const LONGEST_TELLING_MS = 1000;
/** No batch is smaller than this many characters of UTF-8, so a shorter write needs no splitting. */
const SHORTER_THAN_ANY_BATCH = 512 / 3;

/**
 * The outlets whose `error` event is under way. Under `2>&1` a listener may report on stderr, whose
 * reader has left too, and that must not end the program before the listener has run.
 */
const telling = new Set();

function haveOneReader() {
  try {
    const [out, err] = [statOf(1), statOf(2)];
    return out.dev === err.dev && out.ino === err.ino;
  } catch {
    // Deno on Windows throws for a pipe.
    return false;
  }
}

/**
 * @param {1 | 2} fd
 * @param {Platform} platform
 * @param {object} host
 * @param {() => void} host.flush Writes all that stdout holds.
 * @param {(name: string, error: unknown) => void} host.lose Handles a failure that nobody else does.
 * @param {() => ((error: unknown) => void) | undefined} host.handler Returns that of `onBrokenPipe`.
 */
export function createOutlet(fd, platform, { flush, lose, handler }) {
  const name = /** @type {"stdout" | "stderr"} */ (fd === 1 ? "stdout" : "stderr");
  const writeToDescriptor = platform.writerFor(fd);
  let getStream = () => /** @type {NodeJS.WriteStream} */ (process[name]);
  const turns = createTurns(now, () => isPipeOrSocket(fd));
  const listeners = createListeners(() => getStream());
  /** @type {unknown} Every later write fails with this, and is not made. So the output has no gap. */
  let failure;
  /** True once the handler of `onBrokenPipe` has been called. Writes then seem to succeed. */
  let isDropping = false;
  let isWatchingUncaught = false;
  /** @type {unknown} The error of the latest `error` event, and when that set out. */
  let news;
  let tellingSince = 0;
  /** @type {boolean | undefined} */
  let terminal;
  let knownBatchBytes = 0;
  const batchBytes = () => (knownBatchBytes ||= platform.batchBytes(fd));

  /** @type {Write} */
  const writeBytes = (bytes) => (failure ? bytes.length : writeToDescriptor(bytes));

  /** @param {string | Uint8Array} data */
  function writeData(data) {
    if (failure || data.length === 0) return;
    if (typeof data === "string") platform.writeText(fd, data, writeBytes);
    else writeAll(writeBytes, data);
  }

  /** @param {string | Uint8Array} data If it is long, each write ends at the end of a line. */
  function writeLines(data) {
    const isText = typeof data === "string";
    if (data.length < SHORTER_THAN_ANY_BATCH || data.length * (isText ? 3 : 1) <= batchBytes())
      return writeData(data);
    const bytes = isText ? new TextEncoder().encode(data) : data;
    for (const progress = { sent: 0 }; progress.sent < bytes.length; )
      writeBatch(writeBytes, bytes, progress, bytes.length, batchBytes());
  }

  /**
   * Makes a write, and returns the error if it fails.
   * @type {<T>(action: (argument: T) => void, argument: T) => unknown}
   */
  function attempt(action, argument) {
    try {
      action(argument);
      return failure;
    } catch (error) {
      if (isStackOverflow(error)) throw error;
      // The systems have several codes for a reader that has left, and the program sees only two.
      if (readerHasLeft(error) && Object(error).code !== "ECONNRESET")
        Reflect.set(Object(error), "code", "EPIPE");
      return error;
    }
  }

  /** @param {unknown} error */
  function fail(error) {
    failure = error;
    lose(name, error);
  }

  /** Makes a program with no listener still end quietly if it lets a broken pipe go uncaught. */
  function exitQuietlyIfUncaught() {
    if (isWatchingUncaught) return;
    isWatchingUncaught = true;
    platform.watchCrashes((error) => {
      const isBrokenPipe = readerHasLeft(error) || readerHasLeft(Object(error).cause);
      if (isBrokenPipe && !listeners.hasOwn()) platform.exit(BROKEN_PIPE_STATUS);
    });
  }

  /** Under `2>&1` both streams have one reader, and a listener on either one decides for both. */
  const isHeardOnTwin = () =>
    haveOneReader() && createListeners(() => process[fd === 1 ? "stderr" : "stdout"]).hasOwn();

  /** @param {unknown} error */
  function startTelling(error) {
    news = error;
    tellingSince = now();
    telling.add(name);
    // The monitor runs before the program's listeners, and the tick after them.
    getStream().once(builtIn("node:events").errorMonitor, () => {
      listeners.noteHeard();
      process.nextTick(() => telling.delete(name));
    });
    // A console reports nothing, and Bun's stream reports only its first error.
    atEndOfTurn(() => telling.has(name) && tellNow());
  }

  function tellNow() {
    tellingSince = now();
    try {
      getStream().emit("error", news);
    } finally {
      telling.delete(name);
    }
  }

  const tellIfOverdue = () => now() - tellingSince > LONGEST_TELLING_MS && tellNow();

  /**
   * Handles a write that fails because the reader has left. The first one is no different from the rest.
   * @param {unknown} error
   * @param {() => boolean} [isThrown] Tells whether the runtime would throw the error at the program.
   * @returns {boolean} True if the caller must now report the error.
   */
  function mustReportLeaving(error, isThrown) {
    const isFirst = !failure;
    failure ??= error;
    if (isDropping) return false;
    // Looking for listeners may make the stream, whose modules must come through the loader.
    builtIn("node:stream");
    const onBrokenPipe = handler();
    if (onBrokenPipe) {
      isDropping = true;
      // The listeners are called directly, because an `error` event would also stop every `pipeline`.
      for (const listener of listeners.surelyOwn())
        process.nextTick(() => listener.call(getStream(), Object(failure)));
      onBrokenPipe(failure);
    } else if (telling.has(name)) {
      tellIfOverdue();
    } else if (isThrown?.() && (isFirst || listeners.hasOwn())) {
      exitQuietlyIfUncaught();
      return true;
    } else if (listeners.isAwaited()) {
      exitQuietlyIfUncaught();
      startTelling(failure);
      return true;
    } else if (!listeners.hasOwn() && telling.size === 0 && !isHeardOnTwin()) {
      lose(name, failure);
    }
    return false;
  }

  /**
   * Handles a failed write of the console or the stream. Returns the error if they are to report it.
   * @param {unknown} error
   * @param {() => boolean} [isThrown]
   * @returns {unknown}
   */
  function handleFailure(error, isThrown) {
    if (readerHasLeft(error)) return mustReportLeaving(error, isThrown) ? error : undefined;
    if (isClosed(error)) return error;
    if (isThrown?.() || !(listeners.isAwaited() || listeners.hasOwn())) return fail(error);
    if (telling.has(name)) tellIfOverdue();
    else startTelling(error);
    return error;
  }

  /**
   * Makes one of the library's own writes. No stream lies between, so a listener is told at once.
   * @type {<T>(action: (argument: T) => void, argument: T) => void}
   */
  function send(action, argument) {
    const error = attempt(action, argument);
    if (!error) return;
    if (!readerHasLeft(error)) fail(error);
    else if (mustReportLeaving(error)) tellNow();
  }

  /**
   * @param {string | Uint8Array} data
   * @param {() => boolean} [isThrown]
   */
  function deliver(data, isThrown) {
    const start = now();
    flush();
    const error = data.length > 0 && attempt(writeData, data);
    turns.wroteSince(start, data.length);
    return error ? handleFailure(error, isThrown) : undefined;
  }

  return {
    ...{ fd, name, turns, flush, batchBytes, writeBytes, writeLines, send },
    isTerminal: () => (terminal ??= platform.isTerminal(fd)),
    isBroken: () => failure !== undefined && !readerHasLeft(failure),
    isFailing: () => telling.has(name) || (failure !== undefined && readerHasLeft(failure)),
    /** Returns the error that the callback of a dropped write is to get, if there is one. */
    errorForCallback: () => (isDropping ? undefined : failure),

    /**
     * Writes for the stream. Returns the error if the stream is to report it.
     * @type {typeof deliver}
     */
    write(data, isThrown) {
      const error = deliver(data, isThrown);
      turns.yieldIfDue(failure !== undefined);
      return error;
    },

    /** Writes for a console that does not go through the stream. Its listeners are told of any error. */
    log: deliver,

    /** @param {unknown} [error] The error that a write would meet. It was found without making one. */
    skipFailedWrite: (error = failure ?? news) => void handleFailure(error),

    /** Records that the program has shut its socket down, which would pass for a reader that left. */
    noteShutDown() {
      const message = `write after end: the program has ended this socket with process.${name}.end()`;
      failure ??= Object.assign(new Error(message), { code: "ERR_STREAM_WRITE_AFTER_END" });
    },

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
