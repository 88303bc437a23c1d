// What stdin and files have in common: a read is retried until it gives input, the end or a real failure.

import { timers } from "../platform/built-ins.js";
import { isStackOverflow, waitToRetry } from "../write-all.js";
import { readFailure } from "./errors.js";

/**
 * Both reads wait until some input has arrived, put it at the start of `space`, and return the
 * number of bytes. They return 0 at the end of the input, and never read more than they return.
 * @typedef {object} Source
 * @property {string} name What error messages call the input.
 * @property {(space: Uint8Array) => number} [readSync] A stream has none.
 * @property {(space: Uint8Array) => Promise<number>} read
 * @property {(error: unknown) => unknown} failureOf Is given what a read threw, and returns the error
 *   that ends the input. It returns nothing if the read can be tried again.
 * @property {() => Promise<unknown>} turn Settles after the event loop has had a turn.
 * @property {() => boolean} isTerminal
 * @property {() => boolean} isWindowsConsole
 * @property {(() => void) | undefined} [close] It may be called again, and while a read is under way.
 */

/**
 * A runtime's own calls. Their reads may also fail with EAGAIN or EINTR.
 * @typedef {Pick<Source, "read" | "isTerminal" | "close"> & Required<Pick<Source, "readSync">>
 *   & { isWindows: boolean }} Primitives
 */

/**
 * The longest pause between awaited reads of an empty non-blocking descriptor. At this pause,
 * waiting costs far below 1% of a core, and late input is still seen promptly.
 */
const LONGEST_PAUSE_MS = 50;
/** At the start of a line, this ends the input on a Windows console. libuv passes it on as a byte. */
const CTRL_Z = 0x1a;

/** @param {unknown} error Windows reports the end of a pipe as this error. */
const isEnd = (error) => Object(error).code === "EOF";

/**
 * @param {string} name
 * @param {Primitives} primitives
 * @returns {Source}
 */
export function createSource(name, { readSync, read, isTerminal, close, isWindows }) {
  const isWindowsConsole = () => isWindows && isTerminal();

  function end() {
    close?.();
    return 0;
  }

  /** A console gives one line for each read. @param {Uint8Array} space @param {number} count */
  const countOrEnd = (space, count) =>
    count === 0 || (space[0] === CTRL_Z && isWindowsConsole()) ? end() : count;

  return {
    name,
    readSync(space) {
      for (let attempt = 0; ; attempt++) {
        try {
          return countOrEnd(space, readSync(space));
        } catch (error) {
          if (isEnd(error)) return end();
          waitToRetry(error, attempt);
        }
      }
    },
    async read(space) {
      for (let attempt = 0; ; attempt++) {
        try {
          return countOrEnd(space, await read(space));
        } catch (error) {
          if (isEnd(error)) return end();
          // With attempt 0, this call rethrows a real failure, and never blocks the thread.
          waitToRetry(error, 0);
          if (attempt > 0)
            await timers().setTimeout(Math.min(2 ** (attempt - 1), LONGEST_PAUSE_MS));
        }
      }
    },
    // A full stack says nothing about the input, so the program may catch that error and read on.
    failureOf: (error) => (isStackOverflow(error) ? undefined : readFailure(name, error)),
    turn: () => timers().setImmediate(),
    isTerminal,
    isWindowsConsole,
    close,
  };
}
