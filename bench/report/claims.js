// Works out what the samples of a run allow a report to claim. A claim is data, and sentences.js
// puts it into words. Every claim rests on the 95% intervals of ratios, and never on means alone.
import { groupBy, itemAt } from "../base/lists.js";
import { callOf, isNearOne } from "../results/statistics.js";
import { fastestFirst, versus } from "./ranking.js";

/** @import { Ratio } from "../results/statistics.js" */
/** @import { Entry } from "./ranking.js" */

/** @typedef {Entry & { rate: number }} Measured An entry that has at least one sample. */

/**
 * The speed of `entry` over that of `other`. There is no ratio if the two share no round.
 * @typedef {{ entry: Measured, other: Measured, ratio: Ratio | undefined }} Comparison
 */

/**
 * A claim without `rivals` is about how its subjects stand among themselves.
 *
 * - `lead`: The one subject is clearly faster than every other entry that was ranked.
 * - `margin`: Each subject is at least `atLeast` times as fast as the rivals it was compared with.
 * - `tie`: The whole interval of every comparison is within about 10% of 1.
 * - `noisy`: The intervals show neither a lead nor a tie.
 * - `reader-limited`: Every subject waited for the reader, so they draw. Any other entry was beaten.
 * - `one round`: There are too few rounds for an interval, so nothing can be claimed.
 * - `alone`: The one subject had nothing to be compared with.
 * @typedef {{ subjects: Measured[], rivals: Measured[], comparisons: Comparison[] } & (
 *   { kind: "lead" | "tie" | "noisy" | "reader-limited" | "one round" | "alone" }
 *   | { kind: "margin", atLeast: number })} Claim
 */

/** @param {Measured} entry @param {Measured} other @returns {Comparison} */
const compare = (entry, other) => ({ entry, other, ratio: versus(entry, other) });

/** @param {Comparison} comparison */
const outcomeOf = ({ ratio }) => (ratio ? callOf(ratio) : "one round");

/** @param {Comparison} comparison */
const isFaster = (comparison) => outcomeOf(comparison) === "faster";

/** @param {Entry[]} entries @returns {Measured[]} Those with samples, in their given order. */
const measured = (entries) => /** @type {Measured[]} */ (entries.filter(({ rate }) => rate));

/**
 * Returns the claim that says which of the entries is fastest, or why the run cannot tell. The list
 * is empty if no entry has a sample.
 * @param {Entry[]} entries They must all do the same work, or a ranking would mean nothing.
 * @param {(entry: Measured) => boolean} [waitsForReader]
 * @returns {Claim[]}
 */
export function standingOf(entries, waitsForReader = () => false) {
  const all = measured(entries);
  const [best, ...rest] = fastestFirst(all);
  if (!best) return [];
  const bare = { subjects: all, rivals: [], comparisons: [] };
  if (rest.length === 0) return [{ ...bare, kind: "alone" }];

  const againstBest = rest.map((other) => compare(best, other));
  const waiting = all.filter(waitsForReader);
  const behind = againstBest.filter(({ other }) => !waiting.includes(other));
  if (waiting.length > 1 && waiting.includes(best) && behind.every(isFaster))
    return [{ ...bare, kind: "reader-limited", subjects: waiting, comparisons: behind }];

  if (againstBest.some((comparison) => outcomeOf(comparison) === "one round"))
    return [{ ...bare, kind: "one round" }];

  const last = againstBest.findLastIndex((comparison) => !isFaster(comparison));
  if (last < 0) return [{ ...bare, kind: "lead", subjects: [best], comparisons: againstBest }];

  // The front reaches down to the slowest entry that the best does not clearly beat. It has no
  // gaps, so a reader never finds a faster row left out and a slower one named.
  const front = [best, ...rest.slice(0, last + 1)];
  const subjects = all.filter((entry) => front.includes(entry));
  const pairs = front.flatMap((entry, i) => front.slice(i + 1).map((one) => compare(entry, one)));
  return pairs.every(({ ratio }) => ratio && isNearOne(ratio))
    ? [{ ...bare, kind: "tie", subjects, comparisons: pairs }]
    : [{ ...bare, kind: "noisy", subjects, comparisons: againstBest.slice(0, last + 1) }];
}

/** @param {Comparison[]} comparisons They all have the same outcome. @returns {Claim} */
function claimFrom(comparisons) {
  const outcome = outcomeOf(itemAt(comparisons, 0));
  if (outcome === "slower")
    return claimFrom(comparisons.map(({ entry, other }) => compare(other, entry)));
  const parties = {
    subjects: [...new Set(comparisons.map(({ entry }) => entry))],
    rivals: [...new Set(comparisons.map(({ other }) => other))],
    comparisons,
  };
  if (outcome !== "faster") return { ...parties, kind: outcome === "unclear" ? "noisy" : outcome };
  const atLeast = Math.min(...comparisons.map(({ ratio }) => ratio?.interval?.[0] ?? 1));
  return { ...parties, kind: "margin", atLeast };
}

/**
 * Returns the claims that say how the subjects compare with their rivals. A subject that does not
 * clearly beat all its rivals is compared with the fastest rival that it does not beat. Subjects with
 * the same outcome share one claim, and so a subject that did badly is never hidden by the others.
 * @param {Entry[]} subjects
 * @param {(subject: Entry) => Entry[]} rivalsOf
 * @returns {Claim[]}
 */
export function marginsOf(subjects, rivalsOf) {
  const comparisons = measured(subjects).flatMap((subject) => {
    const own = fastestFirst(rivalsOf(subject)).map((rival) => compare(subject, rival));
    return own.find((comparison) => !isFaster(comparison)) ?? own;
  });
  return groupBy(comparisons, (comparison) => {
    // A claim that names several rivals must hold for each of them. Each port has its own rival, but
    // another program is a rival of them all, so it needs a claim to itself unless it was beaten.
    const { name, runtime } = comparison.other.case;
    return isFaster(comparison) ? "faster" : `${outcomeOf(comparison)} ${runtime ? "" : name}`;
  }).map(([, alike]) => claimFrom(alike));
}
