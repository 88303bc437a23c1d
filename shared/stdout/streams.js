// stdout and stderr: when they are flushed, and what a failed write does.
import { createBatch } from "./batch.js";
import { writeAll } from "./write-all.js";

/**
 * @typedef {object} Endings
 * @property {() => void} crash An error is uncaught. A handler may yet keep the program alive.
 * @property {() => void} exit Exit listeners are about to run.
 */

/**
 * What differs between the runtimes.
 * @typedef {object} Platform
 * @property {(fd: 1 | 2) => import("./write-all.js").Write} writerFor
 * @property {(fd: 1 | 2, text: string) => void} [writeText] Writes all of it.
 * @property {(fd: 1 | 2) => boolean} isTerminal
 * @property {(callback: () => void, milliseconds: number) => void} later
 * @property {(endings: Endings) => void} watchEndings Calls one at once if it is under way.
 * @property {(status: number) => never} exit Runs the exit listeners.
 * @property {(status: number) => boolean} failUnlessFailed Sets the exit status, if it is still 0.
 */

/** @typedef {import("./stdout.d.ts").Output} Output */
/** @typedef {Parameters<typeof import("./stdout.d.ts").onBrokenPipe>[0]} BrokenPipeHandler */

/** The key of what `register` uses of an output. */
export const UNBATCHED = Symbol.for("yes-ports/stdout@1 unbatched");

/** Long enough to batch a loop that awaits, and well inside the 20 ms that the docs promise. */
const IDLE_MS = 4;
/** What a shell shows for death by SIGPIPE. */
const BROKEN_PIPE_STATUS = 141;

/** @param {Platform} platform */
export function createStreams(platform) {
  /** @type {"unused" | "running" | "crashing" | "exiting"} */
  let phase = "unused";
  /** @type {BrokenPipeHandler | undefined} */
  let brokenPipeHandler;
  /** @type {{ error: unknown, name: string } | undefined} The first failure that was not a reader leaving. */
  let failure;
  /** @type {boolean | undefined} */
  let onTerminal;
  let timerSet = false;

  /** A program may have caught the error, but output is missing, so it must not report success. */
  function failIfOutputWasLost() {
    if (!failure || !platform.failUnlessFailed(1)) return;
    const { error, name } = failure;
    err.line(`${name}: ${Object(error).message}`);
  }

  function watchEndings() {
    phase = "running";
    platform.watchEndings({
      crash() {
        if (phase === "exiting") return;
        phase = "crashing";
        out.stopHolding();
        try {
          out.flush();
        } catch {
          // The first error is the one to show. This one is remembered for the exit status.
        }
        flushLater();
      },
      exit() {
        phase = "exiting";
        out.stopHolding();
        out.flush();
        failIfOutputWasLost();
      },
    });
  }

  function flushLater() {
    if (timerSet) return;
    timerSet = true;
    platform.later(() => {
      timerSet = false;
      if (phase === "crashing") phase = "running";
      out.stopHolding();
      out.flush();
    }, IDLE_MS);
  }

  function mayHold() {
    // The first write goes out at once: a dead output shows early, and one line needs no timer.
    if (phase !== "running" || failure) return false;
    onTerminal ??= platform.isTerminal(1);
    if (!onTerminal) flushLater();
    return !onTerminal;
  }

  /** @param {unknown} error @param {Output} output */
  function readerLeft(error, output) {
    if (brokenPipeHandler) return brokenPipeHandler(Object(error), output);
    if (phase === "exiting") platform.failUnlessFailed(BROKEN_PIPE_STATUS);
    else platform.exit(BROKEN_PIPE_STATUS);
  }

  /** @param {1 | 2} fd @param {string} name @returns {(data: Uint8Array | string) => void} */
  function deliverer(fd, name) {
    const write = platform.writerFor(fd);
    /** @type {{ error: unknown, left: boolean } | undefined} Nothing is written after a gap. */
    let broken;
    return (data) => {
      if (phase === "unused") watchEndings();
      if (fd === 2) out.flush();
      try {
        if (!broken)
          return typeof data === "string" ? platform.writeText?.(fd, data) : writeAll(write, data);
      } catch (error) {
        const { code } = Object(error);
        broken = { error, left: code === "EPIPE" || code === "ECONNRESET" };
        out.stopHolding();
        if (broken.left) readerLeft(error, fd === 1 ? stdout : stderr);
        else failure ??= { error, name };
      }
      if (broken.left) return;
      // Throwing from an exit listener would skip the others.
      if (phase !== "exiting") throw broken.error;
      failIfOutputWasLost();
    };
  }

  const [toStdout, toStderr] = [deliverer(1, "stdout"), deliverer(2, "stderr")];
  const out = createBatch(toStdout, mayHold);
  const err = createBatch(toStderr, () => false);

  /** @param {ReturnType<typeof createBatch>} batch @param {typeof toStdout} deliver @param {1 | 2} fd @returns {Output} */
  function publish({ line, write, flush, add }, deliver, fd) {
    /** @param {string | Uint8Array} data */
    function writeThrough(data) {
      const needsEncoding = typeof data === "string" && !platform.writeText;
      if (needsEncoding) add(data);
      flush();
      if (!needsEncoding && data.length > 0) deliver(data);
    }
    return Object.defineProperty({ line, write, flush }, UNBATCHED, {
      value: { print: writeThrough, isTerminal: () => platform.isTerminal(fd) },
    });
  }
  const stdout = publish(out, toStdout, 1);
  const stderr = publish(err, toStderr, 2);

  /** @param {BrokenPipeHandler} handler */
  function onBrokenPipe(handler) {
    if (typeof handler !== "function") throw new TypeError("expected a function");
    brokenPipeHandler = handler;
  }

  return { stdout, stderr, onBrokenPipe };
}
