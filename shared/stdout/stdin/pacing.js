// Says when awaited calls must give the event loop a turn. Awaiting a line that has already
// arrived does not let timers or signal handlers run.

/** This is short enough for Ctrl-C to feel prompt, and long enough for the turns to cost nothing. */
const TURN_EVERY_MS = 50;
/** Reading the clock costs about as much as awaiting a line, so a fast loop reads it once in this many. */
const ITEMS_PER_CLOCK_CHECK = 16;

export class Pacing {
  #itemsBeforeClockCheck = 1;
  #lastClockCheck = 0;
  #lastTurn = Date.now();

  /** The clock can be set back, so a step in either direction counts. */
  get isTurnDue() {
    return Math.abs(this.#lastClockCheck - this.#lastTurn) >= TURN_EVERY_MS;
  }

  /** Call it before each item. It returns true if the event loop must have a turn first. */
  mustYield() {
    if (--this.#itemsBeforeClockCheck > 0) return false;
    const before = this.#lastClockCheck;
    this.readClock();
    this.#itemsBeforeClockCheck = before === this.#lastClockCheck ? ITEMS_PER_CLOCK_CHECK : 1;
    return this.isTurnDue;
  }

  readClock() {
    this.#lastClockCheck = Date.now();
  }

  noteTurn() {
    this.#lastTurn = this.#lastClockCheck;
  }
}
