// A writer blocked on a full pipe is woken for every freed slot, and the reader pays for each
// wake-up. So the writer naps while the pipe is well stocked. Times are in microseconds.

/**
 * @typedef {object} Pace
 * @property {number} nap How long to sleep now; 0 to go straight back to a blocking call.
 * @property {number} rate The reader's recent best, in bytes per microsecond.
 * @property {number} lateness How much longer than asked a nap tends to take.
 * @property {number} taken Bytes that the reader has taken since `rate` was last judged.
 * @property {number} elapsed Time since then.
 */

/**
 * What happened between the last two times that the pipe was full.
 * @typedef {object} Cycle
 * @property {number} stock Bytes in the pipe now.
 * @property {number} taken Bytes that the reader took.
 * @property {number} elapsed
 * @property {number} slept How long the last nap really took.
 */

/** The part of the stock that a nap may use. More saves wake-ups, but starves the reader at times. */
const SPENT = 0.85;
/** A starved reader falls asleep and then looks slow, so its rate is raised by this on trust. */
const STARVED = 1.05;
/**
 * 4 GB/s, beyond what plain writes reach. No nap outlasts the stock at this rate, so a reader
 * that stalls and then gulps is still fed faster than by plain writes.
 */
export const FLOOR_RATE = 4000;
/** A faster reader is believed at once, a slower one by this factor a time: it may have hiccuped. */
const SLOWING = 0.98;
/** A shorter nap costs more in timer work than the wake-ups that it saves. */
const SHORTEST_NAP = 10;
/** Weight of the newest nap in `lateness`: one pre-empted wake-up must not end the pacing. */
const SMOOTHING = 1 / 16;
/** Lateness fades while there are no naps, so that pacing is tried again after a busy spell. */
const FADE = 0.999;

/** @type {Pace} */
export const FIRST_PACE = { nap: 0, rate: 0, lateness: 20, taken: 0, elapsed: 0 };

/**
 * @param {Pace} pace
 * @param {Cycle} cycle
 * @returns {Pace}
 */
export function nextPace(pace, cycle) {
  const { stock, slept } = cycle;
  let { rate, lateness } = pace;
  let taken = pace.taken + cycle.taken;
  let elapsed = pace.elapsed + cycle.elapsed;
  if (pace.nap > 0) {
    const late = Math.min(Math.max(slept - pace.nap, 0), 4 * lateness + SHORTEST_NAP);
    lateness += (late - lateness) * SMOOTHING;
    if (cycle.taken >= stock) rate *= STARVED;
  }
  // One read says nothing of a reader's rate: judge it over a good part of the stock.
  if (taken >= stock / 2 || elapsed >= stock / FLOOR_RATE) {
    rate = Math.max(taken / Math.max(elapsed, 1), rate * SLOWING, FLOOR_RATE);
    if (pace.nap === 0 && lateness > FIRST_PACE.lateness) lateness *= FADE;
    taken = elapsed = 0;
  }
  const nap = rate > 0 ? Math.floor((stock * SPENT) / rate - lateness) : 0;
  return { nap: nap >= SHORTEST_NAP ? nap : 0, rate, lateness, taken, elapsed };
}
