// A check that is under way. The files in this folder ask judge/ what is still in doubt, and ask
// observe/ for the runs that would settle it.
import { baselineOf } from "../judge/baseline.js";
import { recordExperiment, recordUndisturbed } from "../observe/experiment.js";

/** @import { Command, Limits } from "../../probe/reference.js" */
/** @import { Observed, Source } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */

/** @typedef {{ command: Command, limits: Limits, observed: Observed }} Check */

/** @param {Check} check @param {Source} source */
export const runUndisturbed = ({ command, limits, observed: { references } }, source) =>
  recordUndisturbed(command, source, { references, limits });

/** @param {Check} check @param {Experiment} experiment */
export function runExperiment({ command, observed }, experiment) {
  const { references } = baselineOf(experiment, observed);
  return recordExperiment(command, experiment, { ...observed, references });
}
