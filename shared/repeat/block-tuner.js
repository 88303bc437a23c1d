// The best size for a write to a pipe depends on what a wake-up costs: 4 KiB on one host, and
// 16 KiB on the next, where each is a third or more slower on the other. So the sizes are timed in
// turn, the fastest is used for a long while, and then they are timed again.
import { blockSize, makeBlock } from "./block.js";

/** Sixteen times a default pipe: long enough for writer and reader to reach a steady state. */
const TRIAL_BYTES = 2 ** 20;
/** Trials of each size. The median of this many ignores a few pauses. */
const TRIALS = 9;
/** Bytes between two sets of trials: few at first, as a cold JIT spoils timings; later, trials cost under 1%. */
const RUN_BYTES = { first: 64 * 2 ** 20, most: 2 ** 31 };

/** @param {number[]} values */
const median = (values) =>
  /** @type {number} */ (values.toSorted((a, b) => a - b)[values.length >> 1]);

/**
 * @param {Uint8Array[]} blocks
 * @param {import("./job.js").Job} job
 * @returns {Generator<[block: Uint8Array, count: number], never>}
 */
function* schedule(blocks, { now, explain, collectGarbage }) {
  for (let run = RUN_BYTES.first; ; run = Math.min(4 * run, RUN_BYTES.most)) {
    const sizes = blocks.map((block) => ({ block, costs: /** @type {number[]} */ ([]) }));
    for (let trial = 0; trial < TRIALS; trial++) {
      for (const { block, costs } of sizes) {
        const count = Math.ceil(TRIAL_BYTES / block.length);
        const start = now();
        yield [block, count];
        costs.push((now() - start) / (count * block.length));
      }
    }
    const { block } = sizes.reduce((a, b) => (median(b.costs) < median(a.costs) ? b : a));
    if (run === 4 * RUN_BYTES.first && blocks.length > 1) {
      explain?.({ kind: "block-tuned", bytes: block.length, tried: blocks.length });
    }
    for (let sent = 0; sent < run; sent += TRIAL_BYTES) {
      collectGarbage?.(now());
      yield [block, Math.ceil(TRIAL_BYTES / block.length)];
    }
  }
}

/**
 * The blocks for plain writes.
 * @param {import("./job.js").Job} job
 * @param {{ threaded?: boolean }} [primitive]
 * @returns {import("./job.js").NextBlock}
 */
export function tunedBlocks(job, { threaded = false } = {}) {
  const { line, stdout } = job;
  const { bytes, alternatives, rule } = blockSize({
    lineBytes: line.length,
    destination: stdout.destination,
    oneCore: job.cores() === 1,
    threaded,
  });
  job.explain?.({ kind: "block", bytes, rule, tuning: alternatives.length > 0 });
  const sizes = [bytes, ...alternatives];
  const largest = makeBlock(line, Math.max(...sizes));
  const runs = schedule(
    sizes.map((size) => largest.subarray(0, size)),
    job,
  );
  let [block, left] = runs.next().value;
  return () => {
    if (left === 0) [block, left] = runs.next().value;
    left--;
    return block;
  };
}
