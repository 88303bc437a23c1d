import jStat from "jstat";
import { mean, median, medianAbsoluteDeviation, sampleStandardDeviation } from "simple-statistics";

/**
 * @typedef {object} Ratio
 * @property {number} value
 * @property {[number, number] | undefined} interval 95%; there is none from a single round.
 * @property {boolean} tie The interval holds 1.
 */

/**
 * @template Sample
 * @param {Sample[]} samples
 * @param {(sample: Sample) => number | null} measure
 */
export function medianOf(samples, measure) {
  const values = samples.map(measure).filter((value) => value !== null);
  return values.length > 0 ? median(values) : undefined;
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
  const centre = mean(logs);
  if (logs.length === 1) return { value: Math.exp(centre), interval: undefined, tie: false };
  const error = sampleStandardDeviation(logs) / Math.sqrt(logs.length);
  const margin = jStat.studentt.inv(0.975, logs.length - 1) * error;
  return {
    value: Math.exp(centre),
    interval: [Math.exp(centre - margin), Math.exp(centre + margin)],
    tie: Math.abs(centre) <= margin,
  };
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
