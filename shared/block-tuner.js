// The best size for a write to a pipe depends on what a wake-up costs and on whether the reader
// has a core of its own, which can change at any time. A wrong size costs a factor of four. So
// the output is timed in laps, and each lap goes to the size that has lately been fastest.

/** Thirty pipefuls: long enough for writer and reader to settle into a rhythm. */
const LAP_BYTES = 2 * 2 ** 20;
/**
 * A loser's cost fades by this factor a lap, until it is tried again: quickly at first, when a cold
 * JIT spoils laps, and in the end so slowly that each loser costs about 0.5%.
 * @param {number} lap
 */
const fade = (lap) => Math.min(lap / (lap + 2), 0.998);
/** No size is thought worse than this many times the last, so that a pause condemns none. */
const WORST_RIVAL = 5;
/** Weight of the newest lap. With SLOWEST_LAP: one hiccup deposes no clear winner, a few do. */
const SMOOTHING = 1 / 4;
const SLOWEST_LAP = 2;
/** Laps before --explain names the size that has won the most. */
const SETTLED_AFTER = 1000;

/**
 * @param {Uint8Array[]} blocks
 * @param {() => number} now
 * @param {(block: Uint8Array) => void} settled
 * @returns {Generator<[block: Uint8Array, count: number], never>}
 */
function* schedule(blocks, now, settled) {
  // An untried size has no cost, and so goes next.
  const sizes = blocks.map((block) => ({ block, cost: 0, laps: 0, lastLap: -Infinity }));
  for (let lap = 0; ; lap++) {
    if (lap === SETTLED_AFTER) settled(sizes.reduce((a, b) => (b.laps > a.laps ? b : a)).block);
    const size = sizes.reduce((a, b) => (b.cost < a.cost ? b : a));
    const count = Math.ceil(LAP_BYTES / size.block.length);
    const start = now();
    yield [size.block, count];
    // A coarse clock can read no time at all, and a cost of 0 could never grow.
    const cost = Math.max(now() - start, 0.001) / (count * size.block.length);
    if (lap - size.lastLap > sizes.length) size.cost = cost;
    else size.cost += (Math.min(cost, SLOWEST_LAP * size.cost) - size.cost) * SMOOTHING;
    for (const rival of sizes) {
      if (rival !== size) rival.cost = Math.min(rival.cost, WORST_RIVAL * size.cost) * fade(lap);
    }
    size.laps++;
    size.lastLap = lap;
  }
}

/**
 * @param {Uint8Array[]} blocks The choices; the first is used first.
 * @param {() => number} now
 * @param {(block: Uint8Array) => void} settled Told once, when each size has had its chance.
 * @returns {import("./host.js").Blocks}
 */
export function tunedBlocks(blocks, now, settled) {
  const laps = schedule(blocks, now, blocks.length > 1 ? settled : () => {});
  let [block, left] = laps.next().value;
  return () => {
    if (left === 0) [block, left] = laps.next().value;
    left--;
    return block;
  };
}
