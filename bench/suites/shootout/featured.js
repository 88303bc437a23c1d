// The cases that answer the shootout's question. They get most of the rounds, and the short report.

/** The readers of a run that names none, with pv and without it. */
const USUAL_READERS = ["pv,pv -C,drain", "built-in,drain"];
/** Each runtime at its best and with its own primitive, and the other programs. */
const GROUPS = ["auto", "native", "others"];
/** So few were picked by name, and fit in a small table. */
const FEW = 10;

/** @param {string[]} readers The conditions of a run's streams, in order. */
export const featuredConditions = (readers) =>
  USUAL_READERS.includes(readers.join()) ? readers.slice(0, 1) : readers;

/**
 * @template T
 * @param {T[]} contenders
 * @param {(contender: T) => string} groupOf
 */
export const featuredContenders = (contenders, groupOf) =>
  contenders.length <= FEW ? contenders : contenders.filter((one) => GROUPS.includes(groupOf(one)));

/** The time of a run is that of this many rounds of every case. */
const EVEN_ROUNDS = 5;
/** The least that gives an interval. */
const OTHER_ROUNDS = 2;
/** More would narrow an interval by little. */
const MOST_ROUNDS = 16;

/** @param {number} featured @param {number} others How many streams there are of each. */
export const shareRounds = (featured, others) => ({
  featured: Math.min(
    EVEN_ROUNDS + Math.floor(((EVEN_ROUNDS - OTHER_ROUNDS) * others) / Math.max(featured, 1)),
    MOST_ROUNDS,
  ),
  others: OTHER_ROUNDS,
});
