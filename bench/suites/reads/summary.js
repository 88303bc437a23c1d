import { callOf, isNoisy, medianOf, ratioOf } from "../../results/statistics.js";

/** @import { Batch as Case } from "./suite.js" */

/** @typedef {ReturnType<typeof summarise>} Summary */

/** @param {Case["samples"][number]} sample */
const rateOf = ({ reads, seconds }) => reads / seconds;

/** @param {Case} one */
export const summarise = (one) => ({
  case: one,
  rate: medianOf(one.samples, rateOf),
  cpu: medianOf(one.samples, ({ cpuSeconds, seconds }) => (100 * cpuSeconds) / seconds),
  stallMs: medianOf(one.samples, ({ stallMs }) => stallMs),
  noisy: isNoisy(one.samples.map(rateOf)),
});

/** @param {Summary} one @param {Summary} other */
export const versus = (one, other) => ratioOf(one.case.samples, other.case.samples, rateOf);

/** @param {Summary} one @param {Summary} other */
export function ties(one, other) {
  const ratio = versus(one, other);
  return ratio !== undefined && callOf(ratio) === "tie";
}

/** @param {Summary[]} summaries @returns {Summary | undefined} */
export const fastest = (summaries) =>
  summaries.filter(({ rate }) => rate).sort((a, b) => (b.rate ?? 0) - (a.rate ?? 0))[0];

/** @param {Summary[]} summaries */
export const singleProcess = (summaries) => summaries.filter((one) => !one.case.facts.spread);
