// Makes `stdout` and `stderr`: what their methods accept, and what happens when a write fails.
import { createBatch } from "./batch.js";
import { createHolding } from "./holding.js";
import { createCallSites, isTemplate, joinTemplate } from "./templates.js";
import { BROKEN_PIPE_STATUS, readerHasLeft, writeAll, writeSome } from "./write-all.js";

/** @import { Batch } from "./batch.js" */
/** @import { Output } from "./stdout.d.ts" */
/** @import { Engine } from "./templates.js" */
/** @import { Write } from "./write-all.js" */

/** @typedef {(status: number) => number} ChangeStatus Returns the exit status to use instead. */

/**
 * All that the outputs need from a runtime.
 * @typedef {object} Platform
 * @property {(fd: 1 | 2) => Write} writerFor
 * @property {(fd: 1 | 2, text: string, write: Write) => void} writeText Writes all of the text.
 * @property {(fd: 1 | 2) => boolean} isTerminal
 * @property {Engine} engine
 * @property {() => boolean} isWorker
 * @property {() => number} now Returns the time in milliseconds.
 * @property {(callback: () => void, milliseconds: number) => void} later Sets a timer that does not
 *   keep the program alive.
 * @property {(onCrash: () => void) => void} watchCrashes Calls back when an error is uncaught,
 *   before the program's own handlers run.
 * @property {(onExit: () => void, change: ChangeStatus) => void} watchExit Calls back when the
 *   program starts to exit, or at once if it has started. It applies `change` to the final status.
 * @property {(status: number) => never} exit Runs the exit listeners, and ends the program.
 * @property {(change: ChangeStatus) => void} changeStatus Applies `change` to the status now.
 */

/**
 * The part of an output that `register` uses. Other copies of the package use it too, so these
 * names must not change.
 * @typedef {object} Unbatched
 * @property {(data: string | Uint8Array) => unknown} attempt Writes at once, after all that stdout
 *   holds. If this write is the first to fail, it returns the error and leaves it to the caller.
 * @property {(error: unknown) => void} fail Handles a failed write in the library's usual way.
 * @property {() => boolean} hasHandler Returns true if `onBrokenPipe` has been called.
 * @property {Platform["now"]} [now] Older copies lack this.
 */

/** @typedef {Parameters<typeof import("./stdout.d.ts").onBrokenPipe>[0]} BrokenPipeHandler */

/** The key under which an output keeps its `Unbatched`. */
export const UNBATCHED = Symbol.for("yes-ports/stdout@1 unbatched");

/**
 * @param {unknown} value
 * @param {string} wanted
 */
const wrongType = (value, wanted) =>
  new TypeError(`expected ${wanted}, not ${value === null ? "null" : typeof value}`);

/**
 * Unlike `instanceof`, this also knows a Uint8Array from another realm, such as Jest's.
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
const isBytes = (value) =>
  ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === "Uint8Array";

/**
 * Returns the text that `line` prints for these arguments.
 * @param {unknown[]} args
 */
function textOfLine(...args) {
  const first = args.length > 0 ? args[0] : "";
  if (typeof first === "string" || typeof first === "number" || typeof first === "bigint")
    return `${first}\n`;
  if (isTemplate(first)) return `${joinTemplate(first, args)}\n`;
  throw wrongType(first, "a string, a number or a template");
}

/**
 * Returns the text or bytes that `write` prints for these arguments.
 * @param {unknown[]} args
 */
function dataOfWrite(...args) {
  const first = args[0];
  if (typeof first === "string" || isBytes(first)) return first;
  if (isTemplate(first)) return joinTemplate(first, args);
  throw wrongType(first, "a string, a Uint8Array or a template");
}

/**
 * Returns stdout's `line` and `write`. They only ever spread `args`, which lets the runtimes avoid
 * making that array.
 * @param {Batch} batch
 * @param {Engine} engine
 */
function batchedMethods(batch, engine) {
  const { joinLine, addText, addNumberLine, addBytes } = batch;
  const findLineSite = createCallSites(batch, "\n", engine);
  const findWriteSite = createCallSites(batch, "", engine);
  return {
    /** @param {unknown[]} args */
    line(...args) {
      const first = args[0];
      if (typeof first === "string") return joinLine(first, false);
      if (typeof first === "number") return addNumberLine(first);
      const print = findLineSite(first, args.length);
      if (print) print(...args);
      else addText(textOfLine(...args));
    },

    /** @param {unknown[]} args */
    write(...args) {
      const first = args[0];
      if (typeof first === "string") return addText(first);
      const print = findWriteSite(first, args.length);
      if (print) return print(...args);
      const data = dataOfWrite(...args);
      if (typeof data === "string") addText(data);
      else addBytes(data);
    },
  };
}

/**
 * Returns true if an error from a write is a stack overflow, which says nothing about the output.
 * @param {unknown} error
 */
export const isStackOverflow = (error) => Object(error).name === "RangeError";

/** @param {Platform} platform */
export function createOutputs(platform) {
  const { now, later } = platform;
  /** @type {BrokenPipeHandler | undefined} */
  let brokenPipeHandler;
  /**
   * Set once output has been lost. The program must then not end with status 0.
   * @type {{ status: number, message?: string } | undefined}
   */
  let loss;
  let isWatchingExit = false;

  /** @type {ChangeStatus} */
  function statusAfterLoss(status) {
    if (!loss || status !== 0) return status;
    const { message } = loss;
    loss = { status: loss.status };
    if (message) err.unbatched.attempt(`${message}\n`);
    return loss.status;
  }

  /** This changes `process`, so it waits until there is output to hold or a loss to report. */
  function watchExit() {
    if (isWatchingExit) return;
    isWatchingExit = true;
    platform.watchExit(holding.exit, statusAfterLoss);
  }

  /**
   * A person at a terminal should see each line at once. A worker can block, close itself or be
   * terminated with no warning, so it would have no last chance to write what it held.
   */
  function prepareBurst() {
    if (loss || out.isTerminal() || platform.isWorker()) return false;
    watchExit();
    return true;
  }

  /**
   * Returns the functions that write to one descriptor.
   * @param {1 | 2} fd
   * @param {"stdout" | "stderr"} name
   */
  function openDescriptor(fd, name) {
    const write = platform.writerFor(fd);
    /** @type {unknown} The first failure. Nothing is written after it, so the output has no gap. */
    let failure;
    /** @type {boolean | undefined} */
    let terminal;

    /** Drops a call that comes after the failure, or throws the failure at it. */
    function repeatFailure() {
      if (fd === 1) batch.discard();
      // Throwing from an exit listener would skip the other listeners.
      if (holding.isExiting()) platform.changeStatus(statusAfterLoss);
      else if (!readerHasLeft(failure)) throw failure;
    }

    /** @type {Unbatched["fail"]} */
    function fail(error) {
      if (failure) return repeatFailure();
      failure = error;
      if (fd === 1) batch.discard();
      const hasLeft = readerHasLeft(error);
      // The systems have several codes for a reader that has left, and a handler sees only two.
      if (hasLeft && Object(error).code !== "ECONNRESET")
        Reflect.set(Object(error), "code", "EPIPE");
      if (hasLeft && brokenPipeHandler) return brokenPipeHandler(Object(error), outputs[name]);
      watchExit();
      if (hasLeft && !holding.isExiting()) platform.exit(BROKEN_PIPE_STATUS);
      holding.fail();
      loss ??= hasLeft
        ? { status: BROKEN_PIPE_STATUS }
        : { status: 1, message: `${name}: ${Object(error).message}` };
      repeatFailure();
    }

    /**
     * Writes some of the batch's bytes, and returns how many it has written or dropped.
     * @param {Uint8Array} bytes
     */
    function send(bytes) {
      let error = failure;
      try {
        const start = now();
        const count = failure ? 0 : writeSome(write, bytes);
        holding.wroteSince(start);
        if (count > 0) return count;
      } catch (thrown) {
        if (isStackOverflow(thrown)) throw thrown;
        error = thrown;
      }
      fail(error);
      return bytes.length;
    }

    /** @type {Unbatched["attempt"]} */
    function attempt(data) {
      batch.release();
      if (failure) return repeatFailure();
      if (data.length === 0) return;
      try {
        return typeof data === "string"
          ? platform.writeText(fd, data, write)
          : writeAll(write, data);
      } catch (error) {
        if (isStackOverflow(error)) throw error;
        return error;
      }
    }

    return {
      send,
      /** @param {string | Uint8Array} data */
      printAtOnce(data) {
        const error = attempt(data);
        if (error) fail(error);
      },
      isTerminal: () => (terminal ??= platform.isTerminal(fd)),
      /** @type {Unbatched} */
      unbatched: { attempt, fail, now, hasHandler: () => brokenPipeHandler !== undefined },
    };
  }

  /**
   * @param {Omit<Output, "isTerminal">} methods
   * @param {ReturnType<typeof openDescriptor>} descriptor
   */
  const outputOf = (methods, { isTerminal, unbatched }) =>
    // A getter in an object literal would make V8 look `line` up in a dictionary at every call.
    /** @type {Output} */ (
      Object.defineProperties(methods, {
        isTerminal: { get: isTerminal, enumerable: true, configurable: true },
        [UNBATCHED]: { value: unbatched },
      })
    );

  const out = openDescriptor(1, "stdout");
  const err = openDescriptor(2, "stderr");
  const holding = createHolding({ now, later, prepareBurst, release: () => batch.release() });
  const batch = createBatch(out.send, holding.callsToHold);
  // This cannot wait for a burst, because the first burst may come from a handler of the crash.
  platform.watchCrashes(holding.crash);

  const { line, write } = batchedMethods(batch, platform.engine);
  const outputs = {
    stdout: outputOf({ line, write, flush: holding.flush }, out),
    stderr: outputOf(
      {
        line: (/** @type {unknown[]} */ ...args) => err.printAtOnce(textOfLine(...args)),
        write: (/** @type {unknown[]} */ ...args) => err.printAtOnce(dataOfWrite(...args)),
        flush() {},
      },
      err,
    ),
  };

  return {
    ...outputs,
    /** @param {BrokenPipeHandler} handler */
    onBrokenPipe(handler) {
      if (typeof handler !== "function") throw wrongType(handler, "a function");
      brokenPipeHandler = handler;
    },
    /** Writes what stdout holds without ending its burst. `stdin` calls this before it waits. */
    writeHeld: batch.release,
  };
}
