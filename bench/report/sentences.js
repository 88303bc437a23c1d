// Puts claims into words. There is one sentence for each kind of claim, and one claim in a sentence.
import { groupBy } from "../base/lists.js";
import { roughly } from "../base/numbers.js";
import { geometricMean } from "../results/statistics.js";
import { table } from "./document.js";
import { listed } from "./names.js";
import { interval, lowEnd, times } from "./ratios.js";

/** @import { Digits } from "../base/numbers.js" */
/** @import { Claim, Measured } from "./claims.js" */

/**
 * How a benchmark wants its claims worded.
 * @typedef {object} Wording
 * @property {string} [context] Opens the sentence, as in "Through pv".
 * @property {(entries: Measured[]) => string} nameOf Names the subjects or the rivals of a claim.
 * @property {(rate: number, digits: Digits) => string} show Gives a rate with its unit.
 * @property {boolean | undefined} [isTime] True if `show` gives a time, and not a speed.
 * @property {string} [field] What is being ranked, as in "the fastest runtime".
 * @property {string} [best] The word for the winner, if it is not "fastest".
 */

/** @typedef {{ claim: Claim, text: string }} Statement */

/** @param {Claim} claim @param {Wording} wording */
function clauseOf(claim, { context, nameOf, show, isTime, field, best = "fastest" }) {
  const subjects = nameOf(claim.subjects);
  const rivals = claim.rivals.length > 0 ? nameOf(claim.rivals) : undefined;
  const speed = show(geometricMean(claim.subjects.map(({ rate }) => rate)) ?? 0, roughly);
  // A clause with no context opens its sentence. A name keeps its case, since it may be a command.
  const theRun = context ? "the run" : "The run";
  switch (claim.kind) {
    case "lead":
      return `${subjects} was the ${best}${field ? ` ${field}` : ""}, at ${speed}`;
    case "margin":
      return lowEnd(claim.atLeast) === "1.0"
        ? `${subjects} beat ${rivals}`
        : `${subjects} ran at least ${lowEnd(claim.atLeast)} times as fast as ${rivals}`;
    case "tie":
      return rivals ? `${subjects} tied with ${rivals}` : `${subjects} tied at about ${speed}`;
    case "noisy":
      return rivals
        ? `${theRun} was too noisy to rank ${subjects} against ${rivals}`
        : `${theRun} was too noisy to pick the ${best} of ${subjects}`;
    case "reader-limited":
      return `${subjects} drew, as each was faster than the reader could take`;
    case "alone":
      return `${subjects} ${isTime ? "took" : "ran at"} ${speed}`;
    case "one round":
      return undefined;
  }
}

/** This has no context, so that an answer needs it only once. */
const ONE_ROUND = "One round cannot show which is faster: a comparison needs --rounds 2 or more.";

/** @param {Claim[]} claims @param {Wording} wording @returns {Statement[]} */
export const say = (claims, wording) =>
  claims.map((claim) => {
    const clause = clauseOf(claim, wording);
    if (!clause) return { claim, text: ONE_ROUND };
    return { claim, text: wording.context ? `${wording.context}, ${clause}.` : `${clause}.` };
  });

/**
 * Says in one sentence who won at what. It says nothing of the rankings that had no winner.
 * @param {{ claim: Claim, topic: string }[]} rankings
 * @param {Wording["nameOf"]} nameOf
 */
export function sayWinners(rankings, nameOf) {
  const leads = rankings.filter(({ claim }) => claim.kind === "lead");
  const clauses = groupBy(leads, ({ claim }) => nameOf(claim.subjects)).map(
    ([winner, own]) => `${winner} won at ${listed(own.map(({ topic }) => topic))}`,
  );
  return clauses.length > 0 ? [`Among the runtimes, ${clauses.join("; ")}.`] : [];
}

/** @param {Statement[]} statements @returns {string[]} Their sentences, without repeats. */
export const sentencesOf = (statements) => [...new Set(statements.map(({ text }) => text))];

/**
 * Returns a table of the ratios behind each statement, so that a reader can check it. The other
 * tables of a report give ratios only to the baseline.
 * @param {Statement[]} statements
 */
export const evidenceFor = (statements) =>
  table(
    ["", "compared with", "times as good", "95% interval"],
    2,
    statements
      .filter(({ claim }) => claim.kind !== "one round" && claim.comparisons.length > 0)
      .flatMap(({ claim, text }) => [
        { group: text },
        ...claim.comparisons.map(({ entry, other, ratio }) => ({
          cells: [entry.case.name, other.case.name, times(ratio), interval(ratio)],
        })),
      ]),
  );
