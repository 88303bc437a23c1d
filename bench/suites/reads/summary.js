// Tells the two kinds of case in `reads` apart, and sums up the samples of a batch.
import { rank } from "../../report/ranking.js";
import { medianOf } from "../../results/statistics.js";

/** @import { Case } from "../../measure/case.js" */
/** @import { Batch, Server } from "./schema.js" */

/** @typedef {ReturnType<typeof summarise>[number]} Summary */

/** @param {Case} result @returns {result is Batch} */
export const isBatch = (result) => "strategy" in result.facts;

/** @param {Case} result @returns {result is Server} */
export const isServer = (result) => !isBatch(result);

/**
 * The report shows `rate`, as every other report does. The released CSV columns hold `median`.
 * @param {Batch[]} cases
 */
export const summarise = (cases) =>
  rank(cases, ({ reads, seconds }) => reads / seconds, null).map((entry) => ({
    ...entry,
    median: medianOf(entry.samples, ({ rate }) => rate),
    cpu: medianOf(entry.case.samples, ({ cpuSeconds, seconds }) => (100 * cpuSeconds) / seconds),
    stallMs: medianOf(entry.case.samples, ({ stallMs }) => stallMs),
  }));

/** @param {Summary[]} summaries */
export const singleProcess = (summaries) => summaries.filter((entry) => !entry.case.facts.spread);
