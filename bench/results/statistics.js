import jStat from "jstat";
import {
  mean,
  median,
  medianAbsoluteDeviation,
  sampleStandardDeviation,
  sampleVariance,
} from "simple-statistics";

/**
 * @typedef {object} Ratio
 * @property {number} value
 * @property {[number, number] | undefined} interval The 95% interval. A single round gives none.
 */

/** A tie needs its whole interval within this factor of 1. */
const TIE = 1 / 0.9;

/** The widest half of an interval, on a log scale. A wider one says no more, and could overflow. */
const WIDEST_MARGIN = 200;

/** @param {Ratio} ratio @returns {boolean} True if its interval allows the two to be equally fast. */
export const holdsOne = ({ interval }) =>
  interval !== undefined && interval[0] <= 1 && interval[1] >= 1;

/** @param {Ratio} ratio @returns {boolean} True if its whole interval is within about 10% of 1. */
export const isNearOne = ({ interval }) =>
  interval !== undefined && interval[0] >= 1 / TIE && interval[1] <= TIE;

/** @param {Ratio} ratio @returns {"faster" | "slower" | "tie" | "unclear" | "one round"} */
export function callOf(ratio) {
  const { value, interval } = ratio;
  if (!interval) return "one round";
  if (!holdsOne(ratio)) return value > 1 ? "faster" : "slower";
  return isNearOne(ratio) ? "tie" : "unclear";
}

/**
 * @template Sample
 * @param {Sample[]} samples
 * @param {(sample: Sample) => number | null} measure
 */
export function medianOf(samples, measure) {
  const values = samples.map(measure).filter((value) => value !== null);
  return values.length > 0 ? median(values) : undefined;
}

/** @param {number[]} values */
export const geometricMean = (values) =>
  values.length > 0 ? Math.exp(mean(values.map(Math.log))) : undefined;

/**
 * @param {number} centre The mean of the logarithms.
 * @param {number} error The standard error of that mean.
 * @param {number} freedom The degrees of freedom.
 * @returns {Ratio}
 */
function ratioAround(centre, error, freedom) {
  const margin =
    error > 0 ? Math.min(jStat.studentt.inv(0.975, freedom) * error, WIDEST_MARGIN) : 0;
  return {
    value: Math.exp(centre),
    interval: [Math.exp(centre - margin), Math.exp(centre + margin)],
  };
}

/**
 * Returns the geometric mean of the values, with Student's t interval on their logarithms. Unlike a
 * bootstrap, that interval is still wide enough when there are only a few rounds.
 * @param {number[]} values
 * @returns {Ratio | undefined}
 */
export function meanWithInterval(values) {
  const logs = values.map(Math.log);
  if (logs.length === 0) return undefined;
  if (logs.length === 1) return { value: Math.exp(mean(logs)), interval: undefined };
  const error = sampleStandardDeviation(logs) / Math.sqrt(logs.length);
  return ratioAround(mean(logs), error, logs.length - 1);
}

/**
 * Returns the mean of the ratios within each round. Pairing by round cancels slow drift.
 * @template {{ round: number }} Sample
 * @param {Sample[]} samples
 * @param {Sample[]} baseline
 * @param {(sample: Sample) => number} measure
 * @returns {Ratio | undefined}
 */
export function ratioOf(samples, baseline, measure) {
  const ratios = samples.flatMap((sample) => {
    const partner = baseline.find(({ round }) => round === sample.round);
    return partner ? [measure(sample) / measure(partner)] : [];
  });
  return meanWithInterval(ratios);
}

/**
 * Returns the ratio of samples from two runs. They share no rounds, so the interval is Welch's.
 * @param {number[]} values
 * @param {number[]} baseline
 * @returns {Ratio}
 */
export function unpairedRatio(values, baseline) {
  const [a, b] = [values.map(Math.log), baseline.map(Math.log)];
  const centre = mean(a) - mean(b);
  if (a.length < 2 || b.length < 2) return { value: Math.exp(centre), interval: undefined };
  const [u, v] = [sampleVariance(a) / a.length, sampleVariance(b) / b.length];
  return ratioAround(
    centre,
    Math.sqrt(u + v),
    (u + v) ** 2 / (u ** 2 / (a.length - 1) + v ** 2 / (b.length - 1)),
  );
}

/**
 * Returns true if half the values are over 15% from the median, or one is off by a factor of two.
 * @param {number[]} values
 */
export function isNoisy(values) {
  if (values.length < 3) return false;
  const middle = median(values);
  const outlier = values.some((value) => value > middle * 2 || value < middle / 2);
  return outlier || medianAbsoluteDeviation(values) > middle * 0.15;
}
