// Makes sure that a program which has lost output does not end with status 0.
import { BROKEN_PIPE_STATUS, readerHasLeft } from "./write-all.js";

/** @import { ChangeStatus, Platform } from "./platform/platform.js" */

/**
 * @param {Platform} platform
 * @param {object} host
 * @param {() => void} host.onExit It is called when the program starts to exit, if that is watched.
 * @param {() => boolean} host.isUnreported Tells whether a failure has yet to be thrown at the program.
 * @param {(message: string) => void} host.report Says on stderr what was lost.
 */
export function createEnding(platform, { onExit, isUnreported, report }) {
  /** @type {{ status: number, message?: string, isLate?: boolean } | undefined} */
  let loss;
  let isWatching = false;
  let isExiting = false;

  /** @type {ChangeStatus} */
  function statusAfterLoss(status) {
    // A program that fails after it was thrown the error has given its own account.
    if (!loss || (status !== 0 && !loss.isLate && !isUnreported())) return status;
    const { message } = loss;
    loss = { status: loss.status };
    if (message) report(`${message}\n`);
    return status || loss.status;
  }

  /** This changes `process`, so it waits until there is output to hold or a loss to report. */
  function watch() {
    if (isWatching) return;
    platform.watchExit(() => {
      isExiting = true;
      onExit();
    }, statusAfterLoss);
    isWatching = true;
  }

  return {
    watch,
    isExiting: () => isExiting,

    /**
     * Handles a failed write that the program has left to the library. It ends the program quietly
     * if the reader has left, and throws any other error.
     * @param {string} name
     * @param {unknown} error
     */
    lose(name, error) {
      watch();
      const hasLeft = readerHasLeft(error);
      if (hasLeft && !isExiting) {
        isExiting = true;
        platform.exit(BROKEN_PIPE_STATUS);
      }
      loss ??= hasLeft
        ? { status: BROKEN_PIPE_STATUS }
        : { status: 1, message: `${name}: ${Object(error).message}`, isLate: isExiting };
      // Throwing from an exit listener would skip the other listeners.
      if (isExiting) platform.changeStatus(statusAfterLoss);
      else if (!hasLeft) throw error;
    },
  };
}
