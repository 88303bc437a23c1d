// A writer blocked on a full pipe is woken for every freed slot, and the reader pays for each
// wake-up. So the writer naps while the pipe holds enough. Times are in microseconds.

/**
 * @typedef {object} Pace
 * @property {number} nap How long to sleep now; 0 to go straight back to a blocking call.
 * @property {number} rate The reader's best recent speed, in bytes per microsecond.
 * @property {number} lateness How much longer than asked a nap tends to take.
 * @property {number} taken Bytes that the reader has taken since `rate` was last judged.
 * @property {number} elapsed The time since `rate` was last judged.
 */

/**
 * What happened between the last two times that the pipe was full.
 * @typedef {object} Cycle
 * @property {number} queued Bytes in the pipe now.
 * @property {number} taken Bytes that the reader took.
 * @property {number} elapsed
 * @property {number} slept How long the last nap really took.
 */

/** The share of the queued bytes that a nap may use up. More would at times empty the pipe. */
const NAP_SHARE = 0.85;
/**
 * A reader that found the pipe empty was idle for a while, so its measured rate is raised by this
 * factor.
 */
const UNDERRUN_BOOST = 1.05;
/**
 * This rate is 4 GB/s, which is more than plain writes reach. Naps assume at least this rate, so a
 * reader that stalls and then reads in a burst is still fed faster than by plain writes.
 */
export const FLOOR_RATE = 4000;
/**
 * The rate rises at once, but falls by at most this factor a cycle: the reader may only have
 * paused.
 */
const RATE_DECAY = 0.98;
/** A shorter nap costs more in timer work than the wake-ups that it saves. */
const SHORTEST_NAP = 10;
/**
 * The newest nap has this weight in `lateness`. It is small so that one delayed wake-up cannot end
 * the pacing.
 */
const SMOOTHING = 1 / 16;
/** Lateness decays while there are no naps, so that pacing is tried again after a busy spell. */
const LATENESS_DECAY = 0.999;

/** @type {Pace} */
export const FIRST_PACE = { nap: 0, rate: 0, lateness: 20, taken: 0, elapsed: 0 };

/**
 * @param {Pace} pace
 * @param {Cycle} cycle
 * @returns {Pace}
 */
export function nextPace(pace, cycle) {
  const { queued, slept } = cycle;
  let { rate, lateness } = pace;
  let taken = pace.taken + cycle.taken;
  let elapsed = pace.elapsed + cycle.elapsed;
  if (pace.nap > 0) {
    const late = Math.min(Math.max(slept - pace.nap, 0), 4 * lateness + SHORTEST_NAP);
    lateness += (late - lateness) * SMOOTHING;
    if (cycle.taken >= queued) rate *= UNDERRUN_BOOST;
  }
  // One read says nothing of a reader's rate, so the rate is judged over half of the queued bytes.
  if (taken >= queued / 2 || elapsed >= queued / FLOOR_RATE) {
    rate = Math.max(taken / Math.max(elapsed, 1), rate * RATE_DECAY, FLOOR_RATE);
    if (pace.nap === 0 && lateness > FIRST_PACE.lateness) lateness *= LATENESS_DECAY;
    taken = elapsed = 0;
  }
  const nap = rate > 0 ? Math.floor((queued * NAP_SHARE) / rate - lateness) : 0;
  return { nap: nap >= SHORTEST_NAP ? nap : 0, rate, lateness, taken, elapsed };
}

/**
 * A spin lasts at most this long, which is about what a sleep and a wake-up cost on a virtual
 * machine.
 */
const SPIN_MS = 0.05;
/** Where spinning never pays, as on one core, it is tried once in this many waits. */
const MOST_SKIPS = 1024;

/**
 * A very fast reader empties the pipe in less time than it takes to fall asleep and be woken. So a
 * full pipe is tried again for a moment, for as long as that keeps paying off.
 * @param {() => number} now
 * @returns {(done: () => boolean) => void} Calls `done` until it is true, or not worth asking
 *   again.
 */
export function spinner(now) {
  let penalty = 0;
  let skips = 0;
  return (done) => {
    if (skips-- > 0) return;
    const deadline = now() + SPIN_MS;
    do {
      if (done()) {
        penalty >>= 1;
        return;
      }
    } while (now() < deadline);
    skips = penalty;
    penalty = Math.min(2 * penalty + 1, MOST_SKIPS);
  };
}
