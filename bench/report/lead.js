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
const WIDEST_TIE = 1.3;

/**
 * "Bun leads, at 2.4 GiB/s", or "Node and Bun tie at about 2.4 GiB/s".
 * @param {Lead} lead
 * @param {Measure} measure
 * @param {string} who Those in its front.
 */
export function sayLead({ front, behind, rate, isLoose, isOneRound }, measure, who) {
  const speed = rounded(measure.show(rate));
  const rates = front.map((entry) => entry.rate);
  const [low, high] = [Math.min(...rates), Math.max(...rates)];
  if (high > WIDEST_TIE * low) {
    const ends = (measure.isTime ? [high, low] : [low, high]).map((end) =>
      rounded(measure.show(end)),
    );
    return `${who} are too noisy to rank, at ${ends.join(" to ")}`;
  }
  if (front.length > 1) return `${who} ${isLoose ? "roughly tie at" : "tie at about"} ${speed}`;
  if (behind.length === 0) return `${who} ran at ${speed}`;
  return `${who} ${isOneRound ? "led in a single round" : "leads"}, at ${speed}`;
}

/**
 * "3 times as fast as A and 7 times B", or nothing.
 * @template {{ rate: number }} E
 * @param {number} rate
 * @param {E[]} others
 * @param {(other: E) => string} nameOf
 */
export const sayMargins = (rate, others, nameOf) =>
  listed(
    others.map(
      (other, i) =>
        `${factor(rate / other.rate)} times ${i === 0 ? "as fast as " : ""}${nameOf(other)}`,
    ),
  );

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
  const margins = sayMargins(lead.rate, lead.behind.slice(0, MOST_MARGINS), nameOf);
  return sayLead(lead, measure, listed(lead.front.map(nameOf))) + (margins && `: ${margins}`);
}
