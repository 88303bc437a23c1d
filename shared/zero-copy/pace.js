// A writer blocked on a full pipe is woken for every freed slot, and the reader pays for each
// wake-up. So the writer naps while the pipe is well stocked. Times are in microseconds.

/**
 * @typedef {object} Pace
 * @property {number} nap How long to sleep now; 0 to go straight back to a blocking call.
 * @property {number} lateness How much longer than asked a nap tends to take.
 */

/**
 * What happened between the last two times that the pipe was full.
 * @typedef {object} Cycle
 * @property {number} stock Bytes in the pipe now.
 * @property {number} taken Bytes that the reader took.
 * @property {number} elapsed
 * @property {number} slept How long the last nap really took.
 */

/** The part of the stock that a nap may use; the rest covers a late wake-up. */
const SPENT = 0.5;
/**
 * Bytes per microsecond (4 GB/s), beyond what plain writes reach. No nap outlasts the stock at
 * this rate, so a reader that stalls and then gulps is still fed faster than by plain writes.
 */
export const FLOOR_RATE = 4000;
/** A shorter nap costs more in timer work than the wake-ups that it saves. */
const SHORTEST_NAP = 5;
/** Weight of the newest nap in `lateness`: one pre-empted wake-up must not end the pacing. */
const SMOOTHING = 1 / 16;
/** Lateness fades while there are no naps, so that pacing is tried again after a busy spell. */
const FADE = 0.999;

/** @type {Pace} Linux adds 50 µs of timer slack to every sleep. */
export const FIRST_PACE = { nap: 0, lateness: 60 };

/**
 * @param {Pace} pace
 * @param {Cycle} cycle
 * @returns {Pace}
 */
export function nextPace(pace, { stock, taken, elapsed, slept }) {
  const late = Math.min(Math.max(slept - pace.nap, 0), 4 * pace.lateness);
  const lateness =
    pace.nap > 0
      ? pace.lateness + (late - pace.lateness) * SMOOTHING
      : Math.max(pace.lateness * FADE, Math.min(pace.lateness, FIRST_PACE.lateness));
  // A nap that starved the reader shows as one stock taken in the whole nap: the next is shorter.
  const rate = Math.max(taken / elapsed, FLOOR_RATE * SPENT);
  const nap = Math.floor((stock * SPENT) / rate - lateness);
  return { nap: nap >= SHORTEST_NAP ? nap : 0, lateness };
}
