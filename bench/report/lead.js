// Who is ahead, in words that can be quoted.
import { callOf } from "../results/statistics.js";
import { fastestFirst, versus } from "./ranking.js";

/** @import { Entry, Measure } from "./ranking.js" */

const TWO_DIGITS = { maximumSignificantDigits: 2 };

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** @param {string} runtime As a sentence or a chart names it. */
export const properName = (runtime) =>
  runtime.replace(/^(node|deno|bun)$/, (name) => name.charAt(0).toUpperCase() + name.slice(1));

/** @param {string} shown Such as "23.6 GiB/s". No run repeats its third digit. */
export const rounded = (shown) =>
  shown.replace(/^[\d.,]+/, (digits) =>
    Number(digits.replaceAll(",", "")).toLocaleString("en-US", TWO_DIGITS),
  );

/** @param {number} ratio Near 1, two digits would hide the difference. */
export const factor = (ratio) =>
  ratio.toLocaleString(
    "en-US",
    ratio > 1 && ratio < 1.2 ? { maximumFractionDigits: 2 } : TWO_DIGITS,
  );

/**
 * The front is the fastest and all that it does not clearly beat.
 * @template {Entry} E
 * @param {E[]} entries
 */
export function leadOf(entries) {
  const ranked = fastestFirst(entries);
  const [best] = ranked;
  if (!best) return undefined;
  /** @param {E} other */
  function callAgainst(other) {
    const ratio = best && versus(best, other);
    return ratio ? callOf(ratio) : "one round";
  }
  const front = entries.flatMap((entry) =>
    ranked.filter(
      (one) => one === entry && (one === best || ["tie", "unclear"].includes(callAgainst(one))),
    ),
  );
  return {
    best,
    front,
    behind: ranked.filter((entry) => !front.includes(entry)),
    rate: Math.exp(front.reduce((sum, { rate }) => sum + Math.log(rate), 0) / front.length),
    isLoose: front.some((entry) => entry !== best && callAgainst(entry) === "unclear"),
    isOneRound: ranked.some((entry) => entry !== best && callAgainst(entry) === "one round"),
  };
}

/** @typedef {NonNullable<ReturnType<typeof leadOf>>} Lead */

/** Figures further apart than this are no tie, however wide their interval. */
const WIDEST_TIE = 1.25;

/** @param {Lead} lead */
const slowestOf = ({ front }) => Math.min(...front.map(({ rate }) => rate));
/** @param {Lead} lead */
const isTooNoisy = (lead) => lead.best.rate > WIDEST_TIE * slowestOf(lead);

/** @param {Lead} lead @param {Measure} measure Its one figure, or the range where that would fit no row. */
export function sayFigure(lead, measure) {
  const ends = [slowestOf(lead), lead.best.rate];
  const rates = isTooNoisy(lead) ? (measure.isTime ? ends.reverse() : ends) : [lead.rate];
  const range = rates.map((rate) => rounded(measure.show(rate))).join(" to ");
  // A unit that both ends share is said once.
  return range.replace(/^(\S+)( .+)( to \S+)\2$/, "$1$3$2");
}

/**
 * "Bun leads, at 2.4 GiB/s", or "Node and Bun tie at about 2.4 GiB/s".
 * @param {Lead} lead
 * @param {Measure} measure
 * @param {string} who Those in its front.
 */
export function sayLead(lead, measure, who) {
  const speed = sayFigure(lead, measure);
  if (isTooNoisy(lead)) return `${who} are too noisy to rank, at ${speed}`;
  if (lead.front.length > 1)
    return `${who} ${lead.isLoose ? "roughly tie at" : "tie at about"} ${speed}`;
  if (lead.behind.length === 0) return `${who} ran at ${speed}`;
  return `${who} ${lead.isOneRound ? "led in a single round" : "leads"}, at ${speed}`;
}

/**
 * ": 3 times as fast as A and 7 times B", or nothing.
 * @template {{ rate: number }} E
 * @param {Lead} lead
 * @param {E[]} others
 * @param {(other: E) => string} nameOf
 */
export function sayMargins(lead, others, nameOf) {
  const isRange = isTooNoisy(lead);
  const rate = isRange ? slowestOf(lead) : lead.rate;
  const margins = others
    .filter((other) => !isRange || other.rate < rate)
    .map(
      (other, i) =>
        `${factor(rate / other.rate)} times ${i === 0 ? "as fast as " : ""}${nameOf(other)}`,
    );
  return margins.length > 0 ? `: ${isRange ? "at least " : ""}${listed(margins)}` : "";
}

/** More would make the sentence a table. */
const MOST_MARGINS = 3;

/**
 * @template {Entry} E
 * @param {E[]} entries
 * @param {Measure} measure
 * @param {(entry: E) => string} nameOf
 * @returns {string | undefined} A sentence without its full stop.
 */
export function describeLead(entries, measure, nameOf) {
  const lead = leadOf(entries);
  if (!lead) return undefined;
  // Of many, the runner-up, the baseline and the last give the range.
  const { front, behind } = lead;
  const named = behind.filter(
    (entry, i) =>
      behind.length <= MOST_MARGINS || entry.isBaseline || [0, behind.length - 1].includes(i),
  );
  return sayLead(lead, measure, listed(front.map(nameOf))) + sayMargins(lead, named, nameOf);
}
