// Turns an experiment of the plan into a run of the command.
import { baselineOf, watchedProfile } from "../judge/baseline.js";
import { recordFed, recordSilentInput } from "./input.js";
import { recordFullDisk, recordLateReader, recordLeavingReader } from "./readers.js";

/** @import { Experiment } from "../plan.js" */
/** @import { Observed, Run } from "./observe.js" */
/** @import { Command } from "../../probe/reference.js" */

/** @param {Command} command @param {Experiment} experiment @param {Observed} observed @returns {Promise<Run>} */
export function recordExperiment(command, experiment, observed) {
  const { reader, route, feed, leastStall = 0 } = experiment;
  const baseline = baselineOf(experiment, observed);
  if (feed)
    return recordFed(command, watchedProfile({ destination: "file" }, baseline), route, feed);
  const profile = watchedProfile(route, baseline);
  if (reader === "no input") return recordSilentInput(command, profile);
  if (reader === "full") return recordFullDisk(command, profile);
  if (reader === "leaves") return recordLeavingReader(command, profile, route);
  const least = route.watched ? 0 : Math.max(leastStall, observed.stall ?? 0);
  return recordLateReader(command, profile, { ...route, least });
}
