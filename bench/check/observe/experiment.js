// Turns an experiment of the plan, or a kind of undisturbed run, into a run of the command.
import { recordReference } from "../../probe/reference.js";
import { profileOf, watchedProfile } from "../profile.js";
import { recordEndedInput, recordFed, recordSilentInput } from "./input.js";
import { recordFullDisk, recordLateReader, recordLeavingReader } from "./readers.js";

/** @import { Command, Limits } from "../../probe/reference.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Run, Source } from "../observed.js" */
/** @import { Experiment, Route } from "../plan.js" */

/** @type {Record<Source, Route & { roomy?: boolean }>} Where the output of each kind of undisturbed run goes. */
export const ROUTES = {
  file: { destination: "file" },
  merged: { destination: "file", watched: "both" },
  input: { destination: "file" },
  pipe: { destination: "pipe", roomy: true },
  socket: { destination: "socket" },
  stderr: { destination: "pipe", watched: "stderr", roomy: true },
  both: { destination: "pipe", watched: "both", roomy: true },
};

/**
 * Makes a run that nothing holds up.
 * @param {Command} command
 * @param {Source} source
 * @param {{ references: Recording[], limits: Limits }} scale
 * @returns {Promise<Run>}
 */
export const recordUndisturbed = (command, source, { references, limits }) =>
  source === "input"
    ? recordFed(command, profileOf(references), ROUTES.input, { through: "pipe", pace: "at once" })
    : recordReference(command, { ...limits, ...ROUTES[source] });

/**
 * @param {Command} command
 * @param {Experiment} experiment
 * @param {{ references: Recording[], timeout: number, stall?: number | undefined }} scale What its waits are scaled from, and its shortest stall.
 * @returns {Promise<Run>}
 */
export function recordExperiment(command, experiment, { references, timeout, stall = 0 }) {
  const { reader, route, feed, leastStall = 0 } = experiment;
  if (reader === "ended input") return recordEndedInput(command, profileOf(references), timeout);
  if (feed) return recordFed(command, profileOf(references), route, feed);
  const profile = watchedProfile(route.watched, references);
  if (reader === "no input") return recordSilentInput(command, profile);
  if (reader === "full") return recordFullDisk(command, profile);
  if (reader === "leaves") return recordLeavingReader(command, profile, route);
  const least = route.watched ? 0 : Math.max(leastStall, stall);
  return recordLateReader(command, profile, { ...route, least });
}
