// Finds out whether a run's GNU yes is too old to be a fair rival for zero-copy.
import { labelOf } from "../../report/frame.js";

/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */

/** This is the first version of GNU yes that writes without copying. It does so only on Linux. */
const GNU_ZERO_COPY = "9.11";

/** @param {Results} run @param {Entry} entry */
export function isOldGnu(run, entry) {
  const number = /^GNU \D*(\d+\.\d+)/.exec(labelOf(run, entry.case.name))?.[1] ?? GNU_ZERO_COPY;
  return number.localeCompare(GNU_ZERO_COPY, "en", { numeric: true }) < 0;
}

/** @param {Results} run @param {Entry[]} rivals There is a warning only if all of them are old. */
export const easyRivalWarning = (run, rivals) =>
  run.machine.system.startsWith("Linux") &&
  rivals.some(({ rate }) => rate) &&
  rivals.every((rival) => isOldGnu(run, rival))
    ? [`GNU yes before ${GNU_ZERO_COPY} is an easy rival, because it has no zero-copy.`]
    : [];
