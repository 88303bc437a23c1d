// Draws conclusions about reading files, from this run's samples alone.
import { groupBy } from "../../base/lists.js";
import { figure, perSecond } from "../../base/numbers.js";
import { marginsOf, standingOf } from "../../report/claims.js";
import { heading, table } from "../../report/document.js";
import { listed, properName } from "../../report/names.js";
import { fastestFirst, versus } from "../../report/ranking.js";
import { interval } from "../../report/ratios.js";
import { say } from "../../report/sentences.js";
import { CONCLUSIONS } from "./article.js";
import { singleProcess } from "./summary.js";

/** @import { Claim } from "../../report/claims.js" */
/** @import { Block, Row } from "../../report/document.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Statement, Wording } from "../../report/sentences.js" */
/** @import { Summary } from "./summary.js" */

/** Nobody notices a stall this short, which is about one frame of a display. */
const BEARABLE_STALL_MS = 16;

/** @param {Entry[]} entries A sentence leaves out the letter that each strategy's name starts with. */
const nameOf = (entries) => listed(entries.map((entry) => entry.case.name.replace(/^[A-Z] /, "")));

/** @type {Wording["show"]} */
const show = (rate, digits) => `${perSecond(rate, digits)} reads a second`;

/** @param {Summary[]} singles Those of one runtime. @param {string} runtime @returns {Statement[]} */
function choiceForServer(singles, runtime) {
  const yielding = singles
    .filter((entry) => entry.rate && !entry.case.facts.blocking)
    .sort((a, b) => (a.stallMs ?? 0) - (b.stallMs ?? 0));
  const bearable = yielding.filter(({ stallMs = 0 }) => stallMs <= BEARABLE_STALL_MS);
  if (bearable.length > 1)
    return say(standingOf(fastestFirst(bearable)), {
      context: `For a server on ${runtime}`,
      nameOf,
      show,
    });
  const why =
    bearable.length === 1
      ? "the only strategy fit for a server"
      : "which stalled least, though still too long for a server";
  return say(standingOf(yielding.slice(0, 1)), {
    context: `On ${runtime}`,
    nameOf: (entries) => `${nameOf(entries)}, ${why},`,
    show,
  });
}

/**
 * Says which strategy is fastest for a script, and which for a server.
 * @param {Summary[]} summaries Those of one workload.
 * @returns {Statement[]}
 */
export const choicesFor = (summaries) =>
  groupBy(singleProcess(summaries), (entry) => properName(entry.case.runtime)).flatMap(
    ([runtime, singles]) => [
      ...say(standingOf(singles), { context: `For a script on ${runtime}`, nameOf, show }),
      ...choiceForServer(singles, runtime),
    ],
  );

/** @param {Claim} claim @param {Summary} winner The strategy that won in the article. */
function verdictOn(claim, winner) {
  if (claim.kind === "margin") return claim.subjects[0] === winner ? "holds" : "is reversed";
  if (claim.kind === "one round") return "needs more rounds";
  return claim.kind === "tie" ? "is now a tie" : "too noisy to say";
}

/**
 * @param {(typeof CONCLUSIONS)[number]} conclusion
 * @param {Summary[]} summaries
 * @returns {Row[]} A row for each runtime that ran both strategies.
 */
const judge = ({ winner, loser, size, cold }, summaries) =>
  groupBy(summaries, (entry) => entry.case.runtime).flatMap(([runtime, own]) => {
    /** @param {string} letter If several workloads fit, this finds the first, which is the longest. */
    const find = (letter) =>
      own.find(
        ({ case: { facts } }) =>
          facts.strategy === letter && facts.size === size && facts.cold === cold,
      );
    const [entry, other] = [find(winner), find(loser)];
    if (!entry || !other) return [];
    const ratio = versus(entry, other);
    return marginsOf([entry], () => [other]).map((claim) => ({
      cells: [runtime, verdictOn(claim, entry), `${figure(ratio?.value)}x`, interval(ratio)],
    }));
  });

/** @param {Summary[]} summaries @returns {Block[]} */
export function articleToday(summaries) {
  const rows = CONCLUSIONS.flatMap((conclusion) => {
    const judged = judge(conclusion, summaries);
    return judged.length > 0 ? [{ group: conclusion.claim }, ...judged] : [];
  });
  if (rows.length === 0) return [];
  return [
    heading("The 2017 conclusions today"),
    table(["", "verdict", "ratio", "95% interval"], 2, rows),
  ];
}

export const HOW_TO_CHOOSE = `A script can use any strategy that needs only one process. A server needs a non-blocking strategy that stalls its event loop for at most ${BEARABLE_STALL_MS} ms. If there is none, it gets the one that stalls least.`;
