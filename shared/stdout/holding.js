// Decides when stdout holds output. It does so only inside `stdout.batch`, and only until the end of
// the turn of the event loop.
import { atEndOfTurn } from "./platform/clock.js";
import { isStackOverflow } from "./write-all.js";

/**
 * @param {{ limit: number }} held This file alone sets `limit`, which is 0 while nothing may be held.
 * @param {object} host
 * @param {() => number} host.batchBytes Returns the size of a batch, or 0 if holding is not safe now.
 * @param {() => void} host.flush
 */
export function createHolding(held, { batchBytes, flush }) {
  let openBatches = 0;
  let isWatchingTurn = false;
  /** @type {unknown} A failure that no call of the program met. The end of the batch throws it. */
  let unreported;

  /** Stops holding until the next call. It runs amid other things, so it keeps a failure for later. */
  function stopQuietly() {
    held.limit = 0;
    try {
      flush();
    } catch (error) {
      if (isStackOverflow(error)) throw error;
      unreported = error;
    }
  }

  function watchTurn() {
    atEndOfTurn(() => {
      isWatchingTurn = false;
      stopQuietly();
    });
    isWatchingTurn = true;
  }

  /** @param {boolean} hasThrown An error of the batch's own function is not replaced by a write's. */
  function finish(hasThrown) {
    if (openBatches > 0) return;
    stopQuietly();
    if (!unreported || hasThrown) return;
    const error = unreported;
    unreported = undefined;
    throw error;
  }

  /** @param {PromiseLike<unknown>} result */
  async function stayOpenFor(result) {
    let hasThrown = true;
    openBatches++;
    try {
      const value = await result;
      hasThrown = false;
      return value;
    } finally {
      openBatches--;
      finish(hasThrown);
    }
  }

  return {
    stopQuietly,
    hasUnreported: () => unreported !== undefined,

    /** A call asks this when nothing is being held. It returns true if the call is to be held. */
    start() {
      if (openBatches === 0) return false;
      const limit = batchBytes();
      if (limit > 0 && !isWatchingTurn) watchTurn();
      held.limit = limit;
      return limit > 0;
    },

    /** @param {Function} action */
    runBatch(action) {
      let hasThrown = true;
      openBatches++;
      try {
        const result = action();
        hasThrown = false;
        return typeof result?.then === "function" ? stayOpenFor(result) : result;
      } finally {
        // This takes no call, so that a stack overflow cannot leave the batch open.
        if (--openBatches === 0) held.limit = 0;
        finish(hasThrown);
      }
    },
  };
}
