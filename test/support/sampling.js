// `npm test` tries every behaviour on every runtime once. `npm run test:full` tries every combination.

export const FULL = Boolean(process.env.FULL_TESTS);

/** The items that `keep` picks, or in a full run all. */
export const sample = (items, keep) => (FULL ? items : items.filter(keep));

/** Every nth item, from one that moves with `turn`. */
export const everyNth = (items, n, turn = 0) => sample(items, (_, i) => i % n === turn % n);

/** One item, which moves with `turn`. */
export const oneOf = (items, turn) => everyNth(items, items.length, turn);

/**
 * One port or writer for each runtime, and those that `always` picks. Each behaviour passes another
 * `turn`, so that between them they meet all.
 */
export function onePerRuntime(items, turn, always = () => false) {
  const runtimeOf = ({ name }) => /^\w+/.exec(name)[0];
  return sample(items, (item) => {
    const rivals = items.filter((other) => runtimeOf(other) === runtimeOf(item));
    return always(item) || item === rivals[turn % rivals.length];
  });
}
