// The best size for a write to a pipe depends on what a wake-up costs and on whether the reader
// has a core of its own, which can change at any time. A wrong size costs a factor of four. So
// the output is timed in intervals, and each interval uses the size that has lately been fastest.
import { makeBlock } from "./block.js";
import { blockSize } from "./block-size.js";

/** Thirty times a default pipe: long enough for writer and reader to reach a steady state. */
const INTERVAL_BYTES = 2 * 2 ** 20;
/**
 * An unused size's cost shrinks by this factor each interval, so that it is retried in the end.
 * Retries are frequent at first, while a cold JIT spoils timings; later each costs about 0.5%.
 * @param {number} interval
 */
const decay = (interval) => Math.min(interval / (interval + 2), 0.998);
/** Caps an unused size's cost at this multiple of the current one: its timing may have hit a pause. */
const MAX_COST_RATIO = 5;
/** Weight of the newest timing in a size's moving average. */
const SMOOTHING = 1 / 4;
/** Caps one timing at this multiple of the average, so that it takes several slow ones to switch. */
const MAX_OUTLIER = 2;
/** Intervals before the size that was used the most is reported. */
const REPORT_AFTER = 1000;

/**
 * @param {Uint8Array[]} blocks
 * @param {Pick<import("./job.js").Job, "now" | "explain" | "collectGarbage">} job
 * @returns {Generator<[block: Uint8Array, count: number], never>}
 */
function* schedule(blocks, { now, explain, collectGarbage }) {
  // An untried size has no cost, and so goes next.
  const sizes = blocks.map((block) => ({ block, cost: 0, uses: 0, lastUse: -Infinity }));
  for (let interval = 0; ; interval++) {
    if (interval === REPORT_AFTER && sizes.length > 1) {
      const { block } = sizes.reduce((a, b) => (b.uses > a.uses ? b : a));
      explain?.({ kind: "block-tuned", bytes: block.length, tried: sizes.length });
    }
    const size = sizes.reduce((a, b) => (b.cost < a.cost ? b : a));
    const count = Math.ceil(INTERVAL_BYTES / size.block.length);
    const start = now();
    yield [size.block, count];
    const end = now();
    collectGarbage?.(end);
    // A coarse clock can read no time at all, and a cost of 0 could never grow.
    const cost = Math.max(end - start, 0.001) / (count * size.block.length);
    if (interval - size.lastUse > sizes.length) size.cost = cost;
    else size.cost += (Math.min(cost, MAX_OUTLIER * size.cost) - size.cost) * SMOOTHING;
    for (const other of sizes) {
      if (other === size) continue;
      other.cost = Math.min(other.cost, MAX_COST_RATIO * size.cost) * decay(interval);
    }
    size.uses++;
    size.lastUse = interval;
  }
}

/**
 * The blocks for plain writes.
 * @param {import("./job.js").Job} job
 * @param {{ threaded?: boolean }} [primitive]
 * @returns {import("./job.js").NextBlock}
 */
export function blocksFor(job, { threaded = false } = {}) {
  const { line, stdout } = job;
  const { bytes, alternatives, rule } = blockSize({
    lineBytes: line.length,
    destination: stdout.destination,
    threaded,
  });
  job.explain?.({ kind: "block", bytes, rule, tuning: alternatives.length > 0 });
  const sizes = [bytes, ...alternatives];
  const largest = makeBlock(line, Math.max(...sizes));
  const intervals = schedule(
    sizes.map((size) => largest.subarray(0, size)),
    job,
  );
  let [block, left] = intervals.next().value;
  return () => {
    if (left === 0) [block, left] = intervals.next().value;
    left--;
    return block;
  };
}
