// A ratio as a report shows it.

import { figure } from "../base/numbers.js";
import { callOf } from "../results/statistics.js";

/** @import { Ratio } from "../results/statistics.js" */

/** @param {Ratio | undefined} ratio */
export function times(ratio) {
  if (!ratio) return "-";
  const call = callOf(ratio);
  return `${call === "tie" || call === "unclear" ? `${call} ` : ""}${figure(ratio.value)}x`;
}

/** @param {Ratio | undefined} ratio */
export const interval = (ratio) => ratio?.interval?.map(figure).join("-") ?? "-";

/** @param {Ratio | undefined} ratio Its columns in a CSV. */
export const ratioColumns = (ratio) => ({
  ratio: ratio?.value,
  ratio_low: ratio?.interval?.[0],
  ratio_high: ratio?.interval?.[1],
});
