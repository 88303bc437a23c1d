// Makes `stdout` and `stderr`, and decides what happens when a write fails or the program ends.
import { createBatch } from "./batch.js";
import { memory } from "./encoding.js";
import { createCells } from "./flusher.js";
import { createHolding, SLOW_CALL_MS } from "./holding.js";
import { batchedMethods, directMethods, wrongType } from "./methods.js";
import { needStack } from "./platform/built-ins.js";
import { createOutlet } from "./register/outlet.js";
import { BROKEN_PIPE_STATUS, isStackOverflow, readerHasLeft, writeAll } from "./write-all.js";

/** @import { Task } from "./flusher.js" */
/** @import { Outlet } from "./register/outlet.js" */
/** @import { Output } from "./stdout.d.ts" */
/** @import { Write } from "./write-all.js" */

/** @typedef {(status: number) => number} ChangeStatus Returns the exit status to use instead. */

/**
 * All that the outputs need from a runtime.
 * @typedef {object} Platform
 * @property {(fd: 1 | 2) => Write} writerFor
 * @property {(fd: 1 | 2, text: string, write: Write) => void} writeText Writes all of the text.
 * @property {(fd: 1 | 2) => boolean} isTerminal
 * @property {() => number} batchBytes Returns the size of a batch for what stdout is.
 * @property {(buffer: Uint8Array) => (at: number, text: string) => number} encoderInto Returns a
 *   function that puts text at an offset with the runtime's encoder, and returns the offset after it.
 * @property {number} longestShortText Up to this length, a loop is quicker than that function.
 * @property {number} mostLongValues A template with more long values than this is joined, because
 *   that takes only one call of the function.
 * @property {() => number} now Returns the time in milliseconds.
 * @property {(stdout: Outlet, stderr: Outlet) => boolean} register Sends the runtime's console and
 *   streams through the outlets. It returns false if some of them could still overtake held output.
 * @property {(flush: () => void) => void} watchHandOvers Calls back before the program starts a child
 *   or sends a signal. It throws if it cannot.
 * @property {(task: Task, onEnd: () => void) => void} startFlusher It throws if it cannot.
 * @property {(onCrash: () => void) => void} watchCrashes Calls back when an error is uncaught,
 *   before the program's own handlers run.
 * @property {(onExit: () => void, change: ChangeStatus) => void} watchExit Calls back when the
 *   program starts to exit, or at once if it has started. It applies `change` to the final status.
 * @property {(status: number) => never} exit Runs the exit listeners, and ends the program.
 * @property {(change: ChangeStatus) => void} changeStatus Applies `change` to the status now.
 */

/**
 * One of the two descriptors, as the runtime's console and streams use it.
 * @typedef {object} Descriptor
 * @property {1 | 2} fd
 * @property {"stdout" | "stderr"} name
 * @property {(data: string | Uint8Array) => unknown} writeNow Writes at once, after all that stdout
 *   holds. If this write is the first to fail, it returns the error and leaves it to the caller.
 * @property {(error: unknown) => void} fail Handles a failed write in the library's usual way.
 * @property {() => void} flush Writes all that stdout holds.
 * @property {() => void} stopHolding Does the same, and makes stdout hold nothing from then on.
 * @property {() => boolean} isTerminal
 * @property {() => boolean} hasHandler Returns true if `onBrokenPipe` has been called.
 */

/** @typedef {Parameters<typeof import("./stdout.d.ts").onBrokenPipe>[0]} BrokenPipeHandler */

/** @param {Platform} platform */
export function createOutputs(platform) {
  const { now } = platform;
  /** @type {BrokenPipeHandler | undefined} */
  let brokenPipeHandler;
  const hasHandler = () => brokenPipeHandler !== undefined;
  /**
   * Set once output has been lost. The program must then not end with status 0.
   * @type {{ status: number, message?: string } | undefined}
   */
  let loss;
  let isWatchingExit = false;
  let isExiting = false;

  /** @type {ChangeStatus} */
  function statusAfterLoss(status) {
    if (!loss || status !== 0) return status;
    const { message } = loss;
    loss = { status: loss.status };
    if (message) err.writeNow(`${message}\n`);
    return loss.status;
  }

  const flush = () => batch.flush();

  function stopHolding() {
    holding.ban();
    flush();
  }

  /** Flushes in the middle of something else, whose own outcome is the one to show. */
  function flushQuietly() {
    try {
      flush();
    } catch {
      // The failure is remembered for the next call, and for the exit status.
    }
  }

  /** This changes `process`, so it waits until there is output to hold or a loss to report. */
  function watchExit() {
    if (isWatchingExit) return;
    isWatchingExit = true;
    platform.watchExit(() => {
      isExiting = true;
      stopHolding();
    }, statusAfterLoss);
  }

  /** A handler of an uncaught error can end the program with no further warning, by throwing. */
  function onCrash() {
    Promise.resolve().then(holding.ban());
    flushQuietly();
  }

  function startFlusher() {
    // A person at a terminal should see each line at once.
    if (!keepsOrder || out.isTerminal()) return;
    try {
      // Starting a thread loads more of the runtime's modules.
      needStack();
      platform.watchHandOvers(flushQuietly);
      watchExit();
      const task = {
        memory: memory.buffer.buffer,
        cells,
        batchBytes: batchBytes(),
        slowCallMs: SLOW_CALL_MS,
      };
      if (!isExiting) platform.startFlusher(task, flush);
    } catch {
      // Without the flusher, every call is written at once.
    }
  }

  /**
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
      // Throwing from an exit listener would skip the other listeners.
      if (isExiting) platform.changeStatus(statusAfterLoss);
      else if (!readerHasLeft(failure)) throw failure;
    }

    /** @type {Descriptor["fail"]} */
    function fail(error) {
      if (failure) return repeatFailure();
      failure = error;
      // From now on, each call meets the failure at once.
      if (fd === 1) holding.ban();
      const hasLeft = readerHasLeft(error);
      // The systems have several codes for a reader that has left, and a handler sees only two.
      if (hasLeft && Object(error).code !== "ECONNRESET")
        Reflect.set(Object(error), "code", "EPIPE");
      if (hasLeft && brokenPipeHandler) return brokenPipeHandler(Object(error), outputs[name]);
      watchExit();
      if (hasLeft && !isExiting) platform.exit(BROKEN_PIPE_STATUS);
      loss ??= hasLeft
        ? { status: BROKEN_PIPE_STATUS }
        : { status: 1, message: `${name}: ${Object(error).message}` };
      repeatFailure();
    }

    /** @type {Descriptor["writeNow"]} */
    function writeNow(data) {
      flush();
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
      ...{ fd, name, writeNow, fail, flush, stopHolding, hasHandler },
      isTerminal: () => (terminal ??= platform.isTerminal(fd)),

      /** @type {Write} After the failure, this drops what it is given. */
      write: (bytes) => (failure ? bytes.length : write(bytes)),

      /** @param {() => void} action It calls `write`. */
      attempt(action) {
        try {
          action();
        } catch (error) {
          if (isStackOverflow(error)) throw error;
          return fail(error);
        }
        if (failure) repeatFailure();
      },
    };
  }

  /**
   * @param {Omit<Output, "isTerminal">} methods
   * @param {Descriptor} descriptor
   */
  const outputOf = (methods, { isTerminal }) =>
    // A getter in an object literal would make V8 look `line` up in a dictionary at every call.
    /** @type {Output} */ (
      Object.defineProperty(methods, "isTerminal", {
        get: isTerminal,
        enumerable: true,
        configurable: true,
      })
    );

  const out = openDescriptor(1, "stdout");
  const err = openDescriptor(2, "stderr");
  const cells = createCells();
  let knownBatchBytes = 0;
  const batchBytes = () => (knownBatchBytes ||= platform.batchBytes());
  const holding = createHolding(cells, { now, batchBytes, startFlusher });
  const batch = createBatch(cells, platform, {
    write: out.write,
    batchBytes,
    attempt: out.attempt,
    writeAtOnce(action) {
      const start = now();
      out.attempt(action);
      holding.wroteSince(start);
    },
  });
  const outputs = {
    stdout: outputOf(batchedMethods(batch), out),
    stderr: outputOf(
      directMethods((data) => {
        const error = err.writeNow(data);
        if (error) err.fail(error);
      }),
      err,
    ),
  };
  // This cannot wait for a burst, because the first burst may come from a handler of the crash.
  platform.watchCrashes(onCrash);
  const keepsOrder = platform.register(createOutlet(out, now), createOutlet(err, now));

  return {
    ...outputs,
    hasHandler,
    /** @type {(handler: BrokenPipeHandler, ...rest: unknown[]) => void} */
    onBrokenPipe(handler, ...rest) {
      if (typeof handler !== "function") throw wrongType(handler, "a function");
      if (rest.length > 0) throw new TypeError("onBrokenPipe takes only a function");
      brokenPipeHandler = handler;
    },
  };
}
