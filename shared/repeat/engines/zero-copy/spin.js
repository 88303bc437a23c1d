// A very fast reader empties the pipe in less time than it takes to fall asleep and be woken. So a
// full pipe is tried again for a moment, for as long as that keeps paying off.

/** About what a sleep and a wake-up cost on a virtual machine. */
const SPIN_MS = 0.05;
/** Where spinning never pays, as on one core, it is tried once in this many waits. */
const MOST_SKIPS = 1024;

/**
 * @param {() => number} now
 * @returns {(done: () => boolean) => void} Calls `done` until it is true, or not worth asking again.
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
