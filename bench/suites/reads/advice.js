// Conclusions, drawn from this run's figures alone.
import { groupBy } from "../../base/lists.js";
import { figure } from "../../base/numbers.js";
import { heading, paragraph, table } from "../../report/document.js";
import { fastestFirst, pairedRatio } from "../../report/ranking.js";
import { interval } from "../../report/ratios.js";
import { holdsOne } from "../../results/statistics.js";
import { CONCLUSIONS } from "./article.js";
import { singleProcess, ties } from "./summary.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Summary } from "./summary.js" */

/** A stall that nobody notices: about one frame. */
const BEARABLE_STALL_MS = 16;

/** @param {Summary[]} summaries Of one workload on one runtime. */
function choices(summaries) {
  const singles = singleProcess(summaries).filter(({ rate }) => rate);
  const best = fastestFirst(singles)[0];
  if (!best) return undefined;
  const yielding = singles
    .filter((entry) => !entry.case.facts.blocking)
    .sort((a, b) => (a.stallMs ?? 0) - (b.stallMs ?? 0));
  const gentle =
    fastestFirst(yielding.filter(({ stallMs = 0 }) => stallMs <= BEARABLE_STALL_MS))[0] ??
    yielding[0];
  const tied = singles
    .filter((entry) => entry !== best && ties(entry, best))
    .map((entry) => entry.case.facts.strategy);
  return [
    `${best.case.name}${tied.length > 0 ? ` (tie: ${tied.join(" ")})` : ""}`,
    gentle ? `${gentle.case.name} (${figure(gentle.stallMs)} ms)` : "-",
  ];
}

/** @param {(typeof CONCLUSIONS)[number]} conclusion @param {Summary[]} summaries Of one runtime. */
function judge({ winner, loser, size, cold }, summaries) {
  /** @param {string} letter The first workload that fits is the longest. */
  const find = (letter) =>
    summaries.find(
      ({ case: { facts } }) =>
        facts.strategy === letter && facts.size === size && facts.cold === cold,
    );
  const [entry, other] = [find(winner), find(loser)];
  const ratio = entry && other && pairedRatio(entry, other);
  if (!ratio) return undefined;
  let verdict = ratio.value > 1 ? "holds" : "is reversed";
  if (holdsOne(ratio)) verdict = "too close to call";
  if (!ratio.interval) verdict = `${verdict}, by one sample`;
  return [verdict, `${figure(ratio.value)}x`, interval(ratio)];
}

/**
 * @param {string} group
 * @param {Summary[]} summaries
 * @param {(summaries: Summary[]) => string[] | undefined} cellsOf
 */
function byRuntime(group, summaries, cellsOf) {
  const rows = groupBy(summaries, (entry) => entry.case.runtime).flatMap(([runtime, own]) => {
    const cells = cellsOf(own);
    return cells ? { cells: [runtime, ...cells] } : [];
  });
  return rows.length > 0 ? [{ group }, ...rows] : [];
}

/** @param {Summary[]} summaries */
export const conclusionsOf = (summaries) =>
  table(
    ["", "verdict", "ratio", "95% interval"],
    2,
    CONCLUSIONS.flatMap((conclusion) =>
      byRuntime(conclusion.claim, summaries, (own) => judge(conclusion, own)),
    ),
  );

/** @param {Summary[]} summaries @returns {Block[]} */
export function advice(summaries) {
  const picks = groupBy(summaries, (entry) => entry.case.condition).flatMap(([workload, own]) =>
    byRuntime(workload, own, choices),
  );
  const conclusions = conclusionsOf(summaries);
  if (picks.length === 0) return [];
  return [
    heading("What to use"),
    paragraph(
      `A script wants the fastest single process. A server wants the fastest non-blocking strategy that stalls its event loop for at most ${BEARABLE_STALL_MS} ms, or failing that the one that stalls it least.`,
    ),
    table(["", "in a script", "in a server (longest stall)"], 3, picks),
    ...(conclusions.rows.length > 0
      ? [heading("The article's conclusions today"), conclusions]
      : []),
  ];
}
