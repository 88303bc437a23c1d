// The best size for a write to a pipe depends on what a wake-up costs and on whether the reader
// has a core of its own, and a wrong one costs a factor of four. So the sizes are raced.

/** A hundred or so pipefuls: long enough for writer and reader to settle into a rhythm. */
const TRIAL_BYTES = 2 * 2 ** 20;
/** The time between races doubles up to this, when the slow sizes cost about 2% of the time. */
const LONGEST_STAY = 256 * TRIAL_BYTES;
/** A size is judged by the median of this many trials, so that a hiccup decides nothing. */
const REMEMBERED = 5;

/** @param {number[]} values */
const median = (values) => Number(values.toSorted((a, b) => a - b)[values.length >> 1]);

/**
 * @param {Uint8Array[]} blocks
 * @param {() => number} now
 * @param {(block: Uint8Array) => void} settled
 * @returns {Generator<[block: Uint8Array, count: number], never>}
 */
function* schedule(blocks, now, settled) {
  const entrants = blocks.map((block) => ({ block, costs: /** @type {number[]} */ ([]) }));
  for (let race = 1, stay = TRIAL_BYTES; ; race++, stay = Math.min(stay * 2, LONGEST_STAY)) {
    for (const { block, costs } of entrants) {
      const count = Math.ceil(TRIAL_BYTES / block.length);
      const start = now();
      yield [block, count];
      if (costs.push((now() - start) / (count * block.length)) > REMEMBERED) costs.shift();
    }
    const { block } = entrants.reduce((a, b) => (median(b.costs) < median(a.costs) ? b : a));
    if (race === REMEMBERED) settled(block);
    yield [block, Math.ceil(stay / block.length)];
  }
}

/**
 * @param {Uint8Array[]} blocks The choices; the first is used first.
 * @param {() => number} now
 * @param {(block: Uint8Array) => void} settled Told once, when the first full verdict is in.
 * @returns {import("./host.js").Blocks}
 */
export function tunedBlocks(blocks, now, settled) {
  const turns = schedule(blocks, now, blocks.length > 1 ? settled : () => {});
  let [block, left] = turns.next().value;
  return () => {
    if (left === 0) [block, left] = turns.next().value;
    left--;
    return block;
  };
}
