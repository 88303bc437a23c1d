import { pairedRatio, rank } from "../../report/ranking.js";
import { callOf, medianOf } from "../../results/statistics.js";

/** @import { Case } from "../../measure/case.js" */
/** @import { Batch, Server } from "./schema.js" */

/** @typedef {ReturnType<typeof summarise>[number]} Summary */

/** @param {Case} result @returns {result is Batch} */
export const isBatch = (result) => "strategy" in result.facts;

/** @param {Case} result @returns {result is Server} */
export const isServer = (result) => !isBatch(result);

/** @param {Batch[]} cases Their rates are medians, as the released CSV has them. */
export const summarise = (cases) =>
  rank(cases, ({ reads, seconds }) => reads / seconds, null).map((entry) => ({
    ...entry,
    rate: medianOf(entry.samples, ({ rate }) => rate),
    cpu: medianOf(entry.case.samples, ({ cpuSeconds, seconds }) => (100 * cpuSeconds) / seconds),
    stallMs: medianOf(entry.case.samples, ({ stallMs }) => stallMs),
  }));

/** @param {Summary} summary @param {Summary} other */
export function ties(summary, other) {
  const ratio = pairedRatio(summary, other);
  return ratio !== undefined && callOf(ratio) === "tie";
}

/** @param {Summary[]} summaries */
export const singleProcess = (summaries) => summaries.filter((entry) => !entry.case.facts.spread);
