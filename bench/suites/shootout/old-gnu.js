// Warns when a run's GNU yes is too old to be a fair rival.
import { labelOf } from "../../report/frame.js";

/** @import { Results } from "../../results/schema.js" */

/** This is the first version of GNU yes that writes without copying. It does so only on Linux. */
const GNU_ZERO_COPY = "9.11";

/** @param {Results} run @returns {string[]} */
export function oldGnuWarnings(run) {
  if (!run.machine.system.startsWith("Linux")) return [];
  return run.software.flatMap(({ name, version }) => {
    const number = /\d+\.\d+/.exec(version)?.[0];
    const wasCompared =
      run.cases.some((result) => result.name === name && result.samples.length > 0) &&
      [run.baseline, "GNU yes"].includes(name);
    const isOld = number && number.localeCompare(GNU_ZERO_COPY, "en", { numeric: true }) < 0;
    return wasCompared && isOld && `${name} ${version}`.includes("GNU")
      ? `${labelOf(run, name)} predates zero-copy, which came in ${GNU_ZERO_COPY}, so ratios to it flatter the ports.`
      : [];
  });
}
