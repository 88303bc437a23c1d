// Picks the cases that answer the shootout's question. They get most of the rounds, and they are the
// rows of the short report.

/** These are the readers of a run that names none, with pv and without it. */
const USUAL_READERS = ["pv,pv -C,drain", "built-in,drain"];
/** A run with this few contenders had them picked by name, so its short report shows them all. */
const FEW = 10;

/**
 * The drain is left out of a default run's answer, because no real program reads as it does.
 * @param {string[]} readers The conditions of a run's streams, in order.
 */
export const featuredConditions = (readers) =>
  USUAL_READERS.includes(readers.join()) ? readers.slice(0, -1) : readers;

/**
 * The engines `auto` and `zero-copy` write in the same way for a fast reader, so one row is
 * enough. `auto` is left out, because its name does not say how it writes.
 * @template {{ group: string }} T
 * @param {T[]} contenders
 */
export const featuredContenders = (contenders) =>
  contenders.length <= FEW ? contenders : contenders.filter(({ group }) => group !== "auto");

/** A run may take as long as this many rounds of every case would. */
const EVEN_ROUNDS = 5;
/** This is the least number of rounds that gives an interval. */
const OTHER_ROUNDS = 2;
/** More rounds than this would narrow an interval very little. */
const MOST_ROUNDS = 16;

/**
 * Gives the featured cases the rounds that the others do without.
 * @param {number} featured How many streams are featured.
 * @param {number} others How many are not.
 */
export const shareRounds = (featured, others) => ({
  featured: Math.min(
    EVEN_ROUNDS + Math.floor(((EVEN_ROUNDS - OTHER_ROUNDS) * others) / Math.max(featured, 1)),
    MOST_ROUNDS,
  ),
  others: OTHER_ROUNDS,
});
