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
