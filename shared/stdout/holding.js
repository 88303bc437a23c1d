// Decides when stdout starts to hold output. That takes a fast burst of calls, and a running flusher.
// The flusher ends the burst when the calls slow down.

/** @import { Cells } from "./flusher.js" */

/** With this much work between two calls, a system call for each adds only a few per cent. */
export const SLOW_CALL_MS = 0.05;
/** The pace is judged over this many calls, because the clock moves only once a millisecond. */
const CALLS_PER_WINDOW = 128;
/**
 * The flusher starts after this many fast calls in a row. It costs at least 30 ms of CPU time, so a
 * program with less output is quicker without it.
 */
const CALLS_TO_START_FLUSHER = 2048;

/**
 * @param {Cells} cells
 * @param {object} host
 * @param {() => number} host.now Returns the time in milliseconds.
 * @param {() => number} host.batchBytes
 * @param {() => void} host.startFlusher It is called once, and starts nothing if holding is not safe.
 */
export function createHolding({ limit, isRunning }, { now, batchBytes, startFlusher }) {
  let lastWrite = 0;
  /** The time between the calls of this window. The time in writes is the reader's, and is left out. */
  let workMs = 0;
  let callsInWindow = 0;
  let fastCalls = 0;
  let hasStarted = false;
  /** Counts the reasons why nothing may be held at present. */
  let bans = 0;

  function endWindow() {
    const isFast = workMs < CALLS_PER_WINDOW * SLOW_CALL_MS;
    fastCalls = isFast ? fastCalls + CALLS_PER_WINDOW : 0;
    workMs = callsInWindow = 0;
    if (!isFast || bans > 0) return;
    if (Atomics.load(isRunning, 0)) {
      Atomics.store(limit, 0, batchBytes());
      Atomics.notify(limit, 0);
    } else if (fastCalls >= CALLS_TO_START_FLUSHER && !hasStarted) {
      hasStarted = true;
      startFlusher();
    }
  }

  return {
    /**
     * Records a call that has just been written at once.
     * @param {number} start The time at which its write began.
     */
    wroteSince(start) {
      // The system's clock can also be set back.
      workMs += Math.abs(start - lastWrite);
      lastWrite = now();
      if (++callsInWindow >= CALLS_PER_WINDOW) endWindow();
    },

    /** Ends the burst, and lets no other start until the returned function is called. */
    ban() {
      bans++;
      limit[0] = 0;
      return () => void bans--;
    },
  };
}
