// The experiments that suit a command, given its reference runs.
import { size } from "../base/numbers.js";
import { profileOf } from "./profile.js";
import { recordLateReader, recordLeavingReader } from "./readers.js";
import { judgeLateReader, judgeLeavingReader, judgeOrder } from "./verdicts.js";

/** @import { Destination, Recording } from "../probe/session.js" */
/** @import { Command } from "./readers.js" */
/** @import { Basis, Verdict } from "./verdicts.js" */

/**
 * @typedef {object} Experiment
 * @property {string} title
 * @property {"late" | "leaves" | "merged" | "file"} reader
 * @property {Destination} destination
 * @property {string | undefined} [notTested] Known before it is run.
 * @property {(command: Command) => Promise<Recording>} record
 * @property {(recording: Recording) => Verdict} judge
 */

/**
 * @param {Basis & { merged: Recording[] }} basis `merged` has reference runs under `2>&1`, if it writes to stderr.
 * @param {number | undefined} [least] Seconds of stall.
 * @returns {Experiment[]}
 */
export function experimentsFor(basis, least = 0) {
  const { merged } = basis;
  const profile = profileOf(basis.references);
  if (profile.bytes === 0) return [];
  const tooSmall = profile.fillsPipe
    ? undefined
    : `its output (${size(profile.bytes)}${profile.ends ? "" : " in the time allowed"}) is too small to fill a pipe`;
  /** @param {string} title @param {Experiment["destination"]} destination @returns {Experiment} */
  const late = (title, destination) => ({
    title,
    reader: "late",
    destination,
    record: (command) => recordLateReader(command, profile, { destination, least }),
    judge: (recording) => judgeLateReader(recording, destination, basis),
  });
  const channels = /** @type {const} */ (["pipe", "socket", "non-blocking pipe"]);
  /** @type {Experiment[]} */
  const ordered = merged.slice(0, 1).map(() => ({
    title: "a late reader under 2>&1",
    reader: "merged",
    destination: "pipe",
    record: (command) =>
      recordLateReader(command, profileOf(merged), { destination: "pipe", merged: true }),
    judge: (recording) => judgeOrder(recording, { references: merged }),
  }));
  return [
    ...(tooSmall && profile.ends ? [late("a prompt reader of a pipe", "pipe")] : []),
    ...channels.map((destination) => ({
      ...late(`a late reader of a ${destination}`, destination),
      notTested: tooSmall,
    })),
    .../** @type {const} */ (["pipe", "socket"]).map(
      /** @returns {Experiment} */ (destination) => ({
        title: `a reader that leaves a ${destination}`,
        reader: "leaves",
        destination,
        record: (command) => recordLeavingReader(command, profile, destination),
        judge: (recording) => judgeLeavingReader(recording, basis),
      }),
    ),
    ...ordered,
  ];
}
