// Finds out whether a run's GNU yes is too old to be a fair rival.
import { labelOf } from "../../report/frame.js";

/** @import { Results } from "../../results/schema.js" */

/** This is the first version of GNU yes that writes without copying. It does so only on Linux. */
const GNU_ZERO_COPY = "9.11";

/** @param {Results} run @returns {string[]} The names of the old versions that it was set against. */
export function oldGnusIn(run) {
  if (!run.machine.system.startsWith("Linux")) return [];
  return run.software.flatMap(({ name, version }) => {
    const number = /\d+\.\d+/.exec(version)?.[0];
    const wasCompared =
      run.cases.some((result) => result.name === name && result.samples.length > 0) &&
      [run.baseline, "GNU yes"].includes(name);
    const isOld = number && number.localeCompare(GNU_ZERO_COPY, "en", { numeric: true }) < 0;
    return wasCompared && isOld && `${name} ${version}`.includes("GNU") ? name : [];
  });
}

/** @param {string} subject Names an old version. */
export const easyRival = (subject) =>
  `${subject} is an easy rival, because zero-copy came only in ${GNU_ZERO_COPY}.`;

/** @param {Results} run */
export const oldGnuWarnings = (run) => oldGnusIn(run).map((name) => easyRival(labelOf(run, name)));
