// Writes the parts of the README that come from saved runs. Each of its figures is measured in several
// sittings, and the README quotes the lowest, so that a reader can expect to see it again.
import { itemAt } from "../bench/base/lists.js";
import { significant } from "../bench/base/numbers.js";
import { escapeMarkup } from "../bench/base/text.js";
import { marginsOf } from "../bench/report/claims.js";
import { table } from "../bench/report/document.js";
import { dateOf, labelOf } from "../bench/report/frame.js";
import { rank, versus } from "../bench/report/ranking.js";
import { lowEnd } from "../bench/report/ratios.js";
import { speedOf } from "../bench/report/streams.js";
import { geometricMean } from "../bench/results/statistics.js";
import { workloadsOf } from "../bench/suites/lines/present.js";
import { rivalsIn } from "../bench/suites/shootout/answer.js";
import { isControl } from "../bench/suites/shootout/cases.js";
import { isOldGnu } from "../bench/suites/shootout/old-gnu.js";
import { panelsOf } from "../bench/suites/shootout/panels.js";
import { fastestEngineIn } from "../bench/suites/shootout/scoreboard.js";

/** @import { Document } from "../bench/report/document.js" */
/** @import { Entry } from "../bench/report/ranking.js" */
/** @import { Results } from "../bench/results/schema.js" */
/** @import { Rung } from "../bench/suites/ladder/schema.js" */
/** @import { Raced } from "../bench/suites/race/schema.js" */

/** These are the README's three loops, by the names of their cases in the ladder. */
const LOOPS = {
  node: "06-readable-cached node",
  deno: "07-deno-write deno",
  bun: "10-bun-write bun",
};
const CAUTION = "That is the lowest of three sittings on one machine, and not a guarantee.";

/** @param {number} value */
const twoDigits = (value) => significant(value, 2);
/** @param {number} rate */
const speed = (rate) => `${twoDigits(rate / 2 ** 30)} GiB/s`;

/** @template T @param {T[]} items @param {(item: T) => number} scoreOf */
const lowestOf = (items, scoreOf) =>
  itemAt(
    items.toSorted((a, b) => scoreOf(a) - scoreOf(b)),
    0,
  );

/**
 * Returns the least lead that the intervals show, over every pair.
 * @param {Entry[]} ours
 * @param {(entry: Entry) => Entry[]} rivalsOf
 */
function leadOf(ours, rivalsOf) {
  const [claim, ...others] = marginsOf(ours, rivalsOf);
  const isOurs = ours.every((entry) => claim?.subjects.some((subject) => subject === entry));
  if (claim?.kind !== "margin" || others.length > 0 || !isOurs)
    throw new Error("a saved run does not show a lead that the README claims: reword the README");
  return claim.atLeast;
}

/** @param {Results} run A shootout. Its ports and its rival are those of the report's own claim. */
function portsIn(run) {
  const { entries } = itemAt(panelsOf(run), 0);
  const [ports, rival] = [fastestEngineIn(entries), itemAt(rivalsIn(entries), 0)];
  const control = entries.find((entry) => isControl(entry.case));
  const name = labelOf(run, rival.case.name);
  return { ports, rival, name, control, lead: leadOf(ports, () => [rival]) };
}

/** @param {Results} run A run of `lines`, whose first workload is CSV. */
function libraryLeadIn(run) {
  const { library, usual } = itemAt(workloadsOf(/** @type {Results<Raced>} */ (run)), 0).rivals;
  return leadOf(library, ({ case: { runtime } }) =>
    usual.filter((entry) => entry.case.runtime === runtime),
  );
}

/** @param {Results} run A run of the ladder. @param {string} name */
function loopIn(run, name) {
  const entries = rank(/** @type {Results<Rung>} */ (run).cases, speedOf, run.baseline);
  const { rate, ratio } = entries.find((entry) => entry.case.name === name) ?? {};
  if (!rate || !ratio || !entries.some((entry) => entry.isBaseline && isOldGnu(run, entry)))
    throw new Error(`a saved run does not set ${name} against a GNU yes that makes plain writes`);
  return { rate, ratio: ratio.value };
}

/** @param {Results[]} sittings @returns The one that the README's claim and its picture come from. */
export const lowestHeadline = (sittings) => lowestOf(sittings, (run) => portsIn(run).lead);

/** @param {Document} document @returns {string} The picture, with its finding as the alt text. */
export function pictureTag({ verdict = [] }) {
  const alt = escapeMarkup(`Bar charts of the race. ${verdict.slice(0, 2).join(" ")}`);
  return `<img src="docs/shootout.png" width="640" alt="${alt}">`;
}

/** @param {Results[]} sittings */
export function portsClaim(sittings) {
  const { lead, name } = portsIn(lowestHeadline(sittings));
  return `**Through pv, each port ran at least ${lowEnd(lead)} times as fast as the fastest rival, ${name}.**\n${CAUTION}`;
}

/** @param {Results[]} sittings */
export const libraryClaim = (sittings) =>
  `On each runtime, a loop that does nothing but print short CSV lines ran at least ${lowEnd(Math.min(...sittings.map(libraryLeadIn)))} times as fast with the library as with \`console.log\`.\n${CAUTION}`;

/**
 * All three loops are quoted from the sitting in which they did worst together, so that their speeds
 * can be compared with each other.
 * @param {Results[]} sittings
 * @param {keyof typeof LOOPS} runtime
 */
export function loopClaim(sittings, runtime) {
  const run = lowestOf(sittings, (one) =>
    Number(geometricMean(Object.values(LOOPS).map((name) => loopIn(one, name).ratio))),
  );
  const { rate, ratio } = loopIn(run, LOOPS[runtime]);
  return `This loop wrote ${speed(rate)}, which is ${twoDigits(ratio)} times the speed of ${labelOf(run, run.baseline)}.`;
}

/** @param {Results[]} sittings It speaks of the same sitting as the claim about the ports. */
export function controlClaim(sittings) {
  const { ports, rival, name, control } = portsIn(lowestHeadline(sittings));
  if (!control?.rate) throw new Error("a saved run lacks the control in C");
  const slowest = lowestOf(ports, ({ rate = 0 }) => rate);
  /** @param {Entry} other */
  const over = (other) => twoDigits(Number(versus(control, other)?.value));
  return `The same trick in plain C wrote ${speed(control.rate)} through pv. That is ${over(rival)} times the speed of ${name}, and ${over(slowest)} times that of the slowest port.`;
}

/**
 * Returns the README's figures as each sitting gave them, which shows how well they repeat.
 * @param {Record<"headline" | "loops" | "library", Results[]>} sittings
 */
export function sittingsTable({ headline, loops, library }) {
  const rows = [
    [
      "The ports over the fastest rival, at least",
      ...headline.map((run) => `${lowEnd(portsIn(run).lead)}x`),
    ],
    ...Object.values(LOOPS).map((name) => [
      `Lesson ${Number.parseInt(name, 10)} over a GNU yes that makes plain writes`,
      ...loops.map((run) => `${twoDigits(loopIn(run, name).ratio)}x`),
    ]),
    [
      "The library over console.log, at least",
      ...library.map((run) => `${lowEnd(libraryLeadIn(run))}x`),
    ],
  ];
  return table(
    ["", ...headline.map(dateOf)],
    1,
    rows.map((cells) => ({ cells })),
  );
}
