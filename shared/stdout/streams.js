// stdout and stderr: when they are flushed, and what a failed write does.
import { createBatch } from "./batch.js";
import { BROKEN_PIPE_STATUS, readerHasLeft, writeAll, writeSome } from "./write-all.js";

/** @import { Output } from "./stdout.d.ts" */
/** @import { Write } from "./write-all.js" */

/**
 * @typedef {object} Endings
 * @property {() => void} crash An error is uncaught. A handler may yet keep the program alive.
 * @property {() => void} exit The program is ending, and may yet write.
 * @property {(status: number) => number} status Gives the status to end with instead.
 */

/**
 * What differs between the runtimes.
 * @typedef {object} Platform
 * @property {(fd: 1 | 2) => Write} writerFor
 * @property {(fd: 1 | 2, text: string, write: Write) => void} writeText Writes all of it.
 * @property {(fd: 1 | 2) => boolean} isTerminal
 * @property {() => number} now Milliseconds.
 * @property {(callback: () => void, milliseconds: number) => void} later
 * @property {(endings: Endings) => void} watchEndings Calls one at once if it is under way.
 * @property {(status: number) => never} exit Runs the exit listeners.
 * @property {(change: Endings["status"]) => void} changeStatus
 */

/**
 * What `register` uses of an output.
 * @typedef {object} Unbatched
 * @property {(data: string | Uint8Array) => unknown} attempt Writes at once. Returns a new failure.
 * @property {(error: unknown) => void} fail Does what the library does about a failure.
 * @property {(data: string | Uint8Array) => void} print Both.
 * @property {() => boolean} isTerminal
 * @property {() => boolean} hasHandler For a broken pipe.
 */

/** @typedef {Parameters<typeof import("./stdout.d.ts").onBrokenPipe>[0]} BrokenPipeHandler */

export const UNBATCHED = Symbol.for("yes-ports/stdout@1 unbatched");

/** Long enough to batch a loop that awaits, and well inside HOLD_MS. */
const IDLE_MS = 4;
/** Output waits no longer while calls keep coming. A longer pause between two ends a burst. */
const HOLD_MS = 20;
/**
 * Calls of a burst. The first are written at once, which costs under a millisecond. After `timed`,
 * only one in `stride` reads the clock, as that takes longer than printing a number.
 */
const BURST = { direct: 128, timed: 32_768, stride: 32 };

/** @param {unknown} error From a write. A stack that overflows says nothing of the output. */
const isFailure = (error) => Object(error).name !== "RangeError";

/** @param {Platform} platform */
export function createStreams(platform) {
  const { now } = platform;
  /** @type {"unwatched" | "running" | "crashing" | "exiting"} */
  let phase = "unwatched";
  /** @type {BrokenPipeHandler | undefined} */
  let brokenPipeHandler;
  /** @type {{ status: number, message?: string } | undefined} Output is missing, so 0 would be a lie. */
  let loss;
  let timerSet = false;
  let burst = 0;
  let lastCall = 0;
  let lastWrite = 0;

  /** @type {Endings["status"]} */
  function statusAfterLoss(status) {
    if (!loss || status !== 0) return status;
    const { message } = loss;
    loss = { status: loss.status };
    if (message) err.unbatched.attempt(`${message}\n`);
    return loss.status;
  }

  function watchEndings() {
    if (phase !== "unwatched") return;
    phase = "running";
    platform.watchEndings({
      crash() {
        if (phase === "exiting") return;
        phase = "crashing";
        try {
          release();
        } catch {
          // The first error is the one to show. This one is remembered for the exit status.
        }
        flushLater();
      },
      exit() {
        phase = "exiting";
        release();
      },
      status: statusAfterLoss,
    });
  }

  function release() {
    out.batch.stopHolding();
    out.batch.flush();
  }

  function flushLater() {
    if (timerSet) return;
    platform.later(() => {
      timerSet = false;
      if (phase === "crashing") phase = "running";
      release();
    }, IDLE_MS);
    timerSet = true;
  }

  /** Output is held only while calls come fast, so that a signal or a long computation meets little of it. */
  function pace() {
    const time = now();
    if (Math.abs(time - lastCall) > HOLD_MS) burst = 0;
    lastCall = time;
    if (burst < BURST.timed) burst++;
    if (burst <= BURST.direct || time - lastWrite > HOLD_MS || out.output.isTerminal) return 0;
    watchEndings();
    if (phase !== "running" || loss) return 0;
    flushLater();
    return burst < BURST.timed ? 1 : BURST.stride;
  }

  /** @param {1 | 2} fd @param {string} name */
  function open(fd, name) {
    const write = platform.writerFor(fd);
    const batch = createBatch(send, fd === 1 ? pace : () => 0);
    /** @type {unknown} Nothing is written after a gap. */
    let failure;
    /** @type {boolean | undefined} */
    let terminal;

    function refuse() {
      batch.discard();
      // Throwing from an exit listener would skip the others.
      if (phase === "exiting") platform.changeStatus(statusAfterLoss);
      else if (!readerHasLeft(failure)) throw failure;
    }

    /** @param {unknown} error */
    function fail(error) {
      if (failure) return refuse();
      failure = error;
      batch.discard();
      const left = readerHasLeft(error);
      if (left && Object(error).code !== "ECONNRESET") Reflect.set(Object(error), "code", "EPIPE");
      if (left && brokenPipeHandler) return brokenPipeHandler(Object(error), output);
      watchEndings();
      if (left && phase !== "exiting") platform.exit(BROKEN_PIPE_STATUS);
      loss ??= left
        ? { status: BROKEN_PIPE_STATUS }
        : { status: 1, message: `${name}: ${Object(error).message}` };
      refuse();
    }

    /** @param {Uint8Array} bytes */
    function send(bytes) {
      if (fd === 2) out.batch.flush();
      let error = failure;
      try {
        const count = error ? 0 : writeSome(write, bytes);
        // Time spent blocked in a write is the reader's slowness, not the program's.
        if (fd === 1) lastCall = lastWrite = now();
        if (count > 0) return count;
      } catch (thrown) {
        if (!isFailure(thrown)) throw thrown;
        error = thrown;
      }
      fail(error);
      return bytes.length;
    }

    /** @type {Unbatched["attempt"]} */
    function attempt(data) {
      out.batch.flush();
      if (failure) return refuse();
      try {
        return typeof data === "string"
          ? platform.writeText(fd, data, write)
          : writeAll(write, data);
      } catch (error) {
        if (!isFailure(error)) throw error;
        return error;
      }
    }

    /** @type {Unbatched} */
    const unbatched = {
      attempt,
      fail,
      print(data) {
        const error = attempt(data);
        if (error) fail(error);
      },
      isTerminal: () => (terminal ??= platform.isTerminal(fd)),
      hasHandler: () => brokenPipeHandler !== undefined,
    };

    /**
     * A broken stdout may call a handler that writes to stderr, which must not be in mid-write then.
     * @template {(...args: never[]) => void} F @param {F} method
     */
    const afterStdout = (method) =>
      fd === 1
        ? method
        : /** @type {F} */ (
            (...args) => {
              out.batch.flush();
              method(...args);
            }
          );

    /** @type {Output} */
    const output = {
      line: afterStdout(batch.line),
      write: afterStdout(batch.write),
      flush: batch.flush,
      get isTerminal() {
        return unbatched.isTerminal();
      },
    };
    Object.defineProperty(output, UNBATCHED, { value: unbatched });
    return { batch, output, unbatched };
  }

  const out = open(1, "stdout");
  const err = open(2, "stderr");

  /** @param {BrokenPipeHandler} handler */
  function onBrokenPipe(handler) {
    if (typeof handler !== "function") throw new TypeError("expected a function");
    brokenPipeHandler = handler;
  }

  return { stdout: out.output, stderr: err.output, onBrokenPipe };
}
