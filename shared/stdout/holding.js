// Decides when stdout may hold output in its batch. The rule is that output is held only during a
// fast burst of calls, so that a signal or a long computation meets as little of it as possible.

/**
 * - "direct": there is no burst, and each call is written at once. Enough fast calls start a burst.
 * - "burst": calls are held. A pause or a `flush()` leads back to "direct".
 * - "crashing": an error is uncaught, and each call is written at once. If a handler keeps the
 *   program alive, a later turn of the event loop leads back to "direct".
 * - "exiting": the program is ending, and each call is written at once. This state is final.
 * @typedef {"direct" | "burst" | "crashing" | "exiting"} State
 */

/** A longer pause between calls ends a burst. While calls keep coming, none is held for longer. */
const HOLD_MS = 20;
/** An idle program writes its batch after this long, which lets a loop that awaits be batched. */
const IDLE_MS = 4;

/** This many fast calls start a burst. Writing them one by one takes under a millisecond. */
const CALLS_TO_START_BURST = 128;
/**
 * A program that keeps flushing with no pause would spend its time on those calls. So each flush
 * halves the number that the flush after it will ask for, down to this.
 */
const FEWEST_CALLS_TO_START_BURST = 4;

/**
 * Reading the clock takes as long as printing a line. So it is read at every call at first, at every
 * second call after this many, at every third after twice as many, and so on.
 */
const CALLS_PER_STEP = 1024;
/** The most calls between two readings of the clock. A pause can go unnoticed for this many. */
const MOST_CALLS_PER_CHECK = 32;

/**
 * @param {object} host
 * @param {() => number} host.now Returns the time in milliseconds.
 * @param {(callback: () => void, milliseconds: number) => void} host.later Sets a timer.
 * @param {() => boolean} host.prepareBurst Returns false if this output must never be held.
 * @param {() => void} host.release Writes all that is held, and makes the next call ask again.
 */
export function createHolding({ now, later, prepareBurst, release }) {
  /** @type {State} */
  let state = "direct";
  let callsBeforeBurst = CALLS_TO_START_BURST;
  let callsAfterNextFlush = CALLS_TO_START_BURST;
  let callsSincePause = 0;
  let lastCheck = 0;
  let lastWrite = 0;
  let isTimerSet = false;

  /** @param {number} calls The next burst will take at least this many fast calls to start. */
  function endBurst(calls) {
    if (state === "burst") state = "direct";
    callsBeforeBurst = Math.max(callsBeforeBurst, calls);
  }

  function noticePause() {
    endBurst(CALLS_TO_START_BURST);
    callsAfterNextFlush = CALLS_TO_START_BURST;
    callsSincePause = 0;
  }

  function releaseWhenIdle() {
    if (isTimerSet) return;
    later(() => {
      isTimerSet = false;
      if (state === "crashing") state = "direct";
      release();
    }, IDLE_MS);
    isTimerSet = true;
  }

  return {
    /** Returns how many calls, from this one on, the batch may hold before it asks again. */
    callsToHold() {
      const time = now();
      // The system's clock can also be set back.
      if (Math.abs(time - lastCheck) > HOLD_MS) noticePause();
      lastCheck = time;
      if (state === "direct") {
        if (callsBeforeBurst > 0) callsBeforeBurst--;
        // Preparing may find that the program is already exiting, and change the state.
        else if (prepareBurst() && state === "direct") state = "burst";
      }
      if (state !== "burst" || time - lastWrite > HOLD_MS) return 0;
      releaseWhenIdle();
      const calls = Math.min(1 + ((callsSincePause / CALLS_PER_STEP) | 0), MOST_CALLS_PER_CHECK);
      if (calls < MOST_CALLS_PER_CHECK) callsSincePause += calls;
      return calls;
    },

    /**
     * Records a write that has just ended. The time that it took was the reader's slowness, so it
     * does not count as a pause of the program.
     * @param {number} start
     */
    wroteSince(start) {
      lastWrite = now();
      lastCheck += lastWrite - start;
    },

    flush() {
      endBurst(callsAfterNextFlush);
      callsAfterNextFlush = Math.max(callsAfterNextFlush / 2, FEWEST_CALLS_TO_START_BURST);
      release();
    },

    /** A write has failed. Ending the burst makes each later call meet the failure at once. */
    fail: noticePause,

    crash() {
      if (state === "exiting") return;
      state = "crashing";
      noticePause();
      try {
        release();
      } catch {
        // The uncaught error is the one to show. This one is remembered for the exit status.
      }
      releaseWhenIdle();
    },

    exit() {
      state = "exiting";
      release();
    },

    isExiting: () => state === "exiting",
  };
}
