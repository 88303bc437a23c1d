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
 * @property {[number, number] | undefined} interval 95%; there is none from a single round.
 */

/** A tie needs its whole interval within this factor of 1. */
const TIE = 1 / 0.9;

/** On a log scale. An interval this wide says nothing already, and a wider one could reach Infinity. */
const WIDEST_MARGIN = 200;

/** @param {Ratio} ratio */
export const holdsOne = ({ interval }) =>
  interval !== undefined && interval[0] <= 1 && interval[1] >= 1;

/** @param {Ratio} ratio @returns {"faster" | "slower" | "tie" | "unclear" | "one round"} */
export function callOf(ratio) {
  const { value, interval } = ratio;
  if (!interval) return "one round";
  if (!holdsOne(ratio)) return value > 1 ? "faster" : "slower";
  return interval[0] >= 1 / TIE && interval[1] <= TIE ? "tie" : "unclear";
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

/** @param {number} centre @param {number} error @param {number} freedom All on a log scale. @returns {Ratio} */
function ratioAround(centre, error, freedom) {
  const margin =
    error > 0 ? Math.min(jStat.studentt.inv(0.975, freedom) * error, WIDEST_MARGIN) : 0;
  return {
    value: Math.exp(centre),
    interval: [Math.exp(centre - margin), Math.exp(centre + margin)],
  };
}

/**
 * The geometric mean of the ratios within each round, with Student's t interval on their logs.
 * Pairing by round cancels slow drift, and unlike a bootstrap, t stays honest with few rounds.
 * @template {{ round: number }} Sample
 * @param {Sample[]} samples
 * @param {Sample[]} baseline
 * @param {(sample: Sample) => number} measure
 * @returns {Ratio | undefined}
 */
export function ratioOf(samples, baseline, measure) {
  const logs = samples.flatMap((sample) => {
    const partner = baseline.find(({ round }) => round === sample.round);
    return partner ? [Math.log(measure(sample) / measure(partner))] : [];
  });
  if (logs.length === 0) return undefined;
  if (logs.length === 1) return { value: Math.exp(mean(logs)), interval: undefined };
  return ratioAround(
    mean(logs),
    sampleStandardDeviation(logs) / Math.sqrt(logs.length),
    logs.length - 1,
  );
}

/**
 * For samples from two runs, which share no rounds: Welch's t interval on their logs.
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
 * Half the samples are over 15% from the median, or one is off by a factor of two.
 * @param {number[]} values
 */
export function isNoisy(values) {
  if (values.length < 3) return false;
  const middle = median(values);
  const outlier = values.some((value) => value > middle * 2 || value < middle / 2);
  return outlier || medianAbsoluteDeviation(values) > middle * 0.15;
}
