// Decides when a program that waits for its output must give the event loop a turn.
//
// Under register a write blocks until it is done, so by itself it would never return false. A program
// that writes until it is told to wait, as `pipe` does, would then never run a timer or a signal
// handler. So from time to time the stream is "yielding": `write` still writes, but returns false, and
// `drain` and the callbacks of writes are put off until the next turn of the event loop.

/** The time between two turns. */
const TURN_MS = 50;
/** A program that spends less than this of each such period in writes is not waiting for its reader. */
const LEAST_WRITING_MS = 5;
/** This is the smallest high-water mark of a stream. With less output, no runtime asks for a wait. */
const LEAST_OUTPUT = 16 * 1024;

/**
 * Returns the record that decides when one stream asks for a wait.
 * @param {() => number} now
 * @param {() => boolean} canHaveSlowReader It is asked whenever a turn is due.
 */
export function createTurns(now, canHaveSlowReader) {
  // This is taken early, before a test can replace it. Deno seldom looks for signals unless its loop
  // has to wait, so there the turn is a short timer.
  /** @type {(callback: () => void, milliseconds: number) => unknown} */
  const inNextTurn = "Deno" in globalThis ? setTimeout : setImmediate;
  let periodStart = now();
  let lastWrite = periodStart;
  let writingMs = 0;
  let outputLength = 0;

  function takeTurn() {
    turns.isYielding = false;
    periodStart = now();
    writingMs = 0;
    turns.onTurn();
  }

  const turns = {
    isYielding: false,
    /** The stream replaces this, to deliver what it has put off. */
    onTurn() {},

    /**
     * Records a write that has just ended, whether it came from the stream or from the console.
     * @param {number} start
     * @param {number} length
     */
    wroteSince(start, length) {
      lastWrite = now();
      writingMs += lastWrite - start;
      outputLength += length;
    },

    /**
     * Starts yielding if a turn is due. The stream calls this after each of its writes.
     * @param {boolean} isDropping Dropping takes no time, but an endless loop of it must yield too.
     */
    yieldIfDue(isDropping) {
      if (turns.isYielding || Math.abs(lastWrite - periodStart) < TURN_MS) return;
      const isBusy = isDropping || (writingMs >= LEAST_WRITING_MS && outputLength >= LEAST_OUTPUT);
      periodStart = lastWrite;
      writingMs = 0;
      if (!isBusy || !canHaveSlowReader()) return;
      inNextTurn(takeTurn, 1);
      turns.isYielding = true;
    },
  };
  return turns;
}
