// Makes sure that a program which has lost output does not end with status 0.
import { BROKEN_PIPE_STATUS, readerHasLeft } from "./write-all.js";

/** @import { ChangeStatus, Platform } from "./platform/platform.js" */

/**
 * @param {Platform} platform
 * @param {object} host
 * @param {() => void} host.onExit It is called when the program starts to exit, if that is watched.
 * @param {(message: string) => void} host.report Says on stderr why the status was changed.
 */
export function createEnding(platform, { onExit, report }) {
  /** @type {{ status: number, message?: string } | undefined} */
  let loss;
  let isWatching = false;
  let isExiting = false;

  /** @type {ChangeStatus} */
  function statusAfterLoss(status) {
    if (!loss || status !== 0) return status;
    const { message } = loss;
    loss = { status: loss.status };
    if (message) report(`${message}\n`);
    return loss.status;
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
        : { status: 1, message: `${name}: ${Object(error).message}` };
      // Throwing from an exit listener would skip the other listeners.
      if (isExiting) platform.changeStatus(statusAfterLoss);
      else if (!hasLeft) throw error;
    },
  };
}
