import { callOf, isNoisy, medianOf, ratioOf } from "../../results/statistics.js";

/** @import { Batch as Case } from "./suite.js" */

/** @typedef {ReturnType<typeof summarise>} Summary */

/** @param {Case["samples"][number]} sample */
const rateOf = ({ reads, seconds }) => reads / seconds;

/** @param {Case} result */
export const summarise = (result) => ({
  case: result,
  rate: medianOf(result.samples, rateOf),
  cpu: medianOf(result.samples, ({ cpuSeconds, seconds }) => (100 * cpuSeconds) / seconds),
  stallMs: medianOf(result.samples, ({ stallMs }) => stallMs),
  noisy: isNoisy(result.samples.map(rateOf)),
});

/** @param {Summary} entry @param {Summary} other */
export const versus = (entry, other) => ratioOf(entry.case.samples, other.case.samples, rateOf);

/** @param {Summary} entry @param {Summary} other */
export function ties(entry, other) {
  const ratio = versus(entry, other);
  return ratio !== undefined && callOf(ratio) === "tie";
}

/** @param {Summary[]} summaries @returns {Summary | undefined} */
export const fastest = (summaries) =>
  summaries.filter(({ rate }) => rate).sort((a, b) => (b.rate ?? 0) - (a.rate ?? 0))[0];

/** @param {Summary[]} summaries */
export const singleProcess = (summaries) => summaries.filter((entry) => !entry.case.facts.spread);
