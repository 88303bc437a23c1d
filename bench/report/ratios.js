// Formats ratios and their intervals.

import { figure } from "../base/numbers.js";
import { callOf } from "../results/statistics.js";

/** @import { Ratio } from "../results/statistics.js" */

/** @param {Ratio | undefined} ratio @returns {string} Such as "1.81x", or "unclear 1.24x". */
export function times(ratio) {
  if (!ratio) return "-";
  const call = callOf(ratio);
  return `${call === "tie" || call === "unclear" ? `${call} ` : ""}${figure(ratio.value)}x`;
}

/** @param {Ratio | undefined} ratio @returns {string} Such as "1.50-2.18". */
export const interval = (ratio) => ratio?.interval?.map(figure).join("-") ?? "-";

/**
 * Rounds one end of an interval outwards, so that the text never claims more than the interval does.
 * It keeps two digits, or three just above 1, where two would hide the difference.
 * @param {number} end
 * @param {(value: number) => number} round
 */
function roundedEnd(end, round) {
  const digits = end > 1 && end < 1.2 ? 3 : 2;
  const step = 10 ** (Math.floor(Math.log10(end)) + 1 - digits);
  // Twelve digits drop the error of floating point, which would turn an exact 8 into 7.9.
  const steps = round(Number((end / step).toPrecision(12)));
  return (steps * step).toLocaleString("en-US", {
    minimumSignificantDigits: 2,
    maximumSignificantDigits: digits,
  });
}

/** @param {number} end */
export const lowEnd = (end) => roundedEnd(end, Math.floor);

/** @param {Ratio | undefined} ratio @returns {string} Its interval alone, such as "1.5-2.2x". */
export function shortInterval(ratio) {
  if (!ratio?.interval) return times(ratio);
  const [low, high] = ratio.interval;
  // Two noisy rounds can give ends with dozens of digits, which would crowd out the other columns.
  if (high / low > 100) return callOf(ratio);
  return `${lowEnd(low)}-${roundedEnd(high, Math.ceil)}x`;
}

/** @param {Ratio | undefined} ratio @returns The ratio's three columns in a CSV file. */
export const ratioColumns = (ratio) => ({
  ratio: ratio?.value,
  ratio_low: ratio?.interval?.[0],
  ratio_high: ratio?.interval?.[1],
});
