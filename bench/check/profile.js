// A profile is what the reference runs show about a command. Every wait in a check is scaled from it.

import { max } from "simple-statistics";
import { itemAt } from "../base/lists.js";
import { KEPT_BYTES } from "../probe/capture.js";
import { cpuUsed, durationOf, timePast } from "../probe/samples.js";
import { PAGE } from "../probe/session.js";

/** @import { Moment, Recording, Subject } from "../probe/session.js" */

/** A pipe holds this much on Linux by default, and at most this much on macOS. */
export const PIPE_BYTES = 65_536;
/** This is more than a socket and a runtime's own buffers hold between them. */
const ANY_BUFFER = 8 * PIPE_BYTES;

/** @param {Recording} recording A run into a file. @returns {Recording} The same run, with its stdout and stderr swapped. */
export const onStderr = (recording) => ({
  ...recording,
  output: recording.errors,
  errors: recording.output,
  history: recording.history.map((moment) => ({ ...moment, delivered: moment.aside })),
});

/** @param {Recording} recording @returns {number[]} The times at which its output grew. */
const writeTimes = ({ history }) =>
  history
    .filter(({ delivered }, i) => delivered > (history[i - 1]?.delivered ?? 0))
    .map(({ time }) => time);

/**
 * @param {Recording[]} references
 * @param {number} [early] The number of references that were made before the experiments. A reader
 *   waits only as long as those call for, so a later, slower one must not raise what a judge demands.
 */
export function profileOf(references, early = 2) {
  const first = itemAt(references, 0);
  /** @param {(recording: Recording) => number} measure */
  const most = (measure) => max(references.map(measure));
  /** @type {typeof most} */
  const mostEarly = (measure) => max(references.slice(0, early).map(measure));
  const ends = references.every(({ end }) => end);
  const { bytes, lines } = first.output;
  /** @param {Recording} recording */
  const start = (recording) => timePast(recording, 0) ?? 0;
  const writes = writeTimes(first).map((time) => time - start(first));
  const needsFiller = bytes > PAGE && bytes <= (ends ? PIPE_BYTES : ANY_BUFFER);
  /** @param {Recording} recording @returns The time of its end, or for an endless command the time by which it could have filled its output. */
  const filled = (recording) =>
    (ends ? undefined : timePast(recording, needsFiller ? 2 * PAGE : ANY_BUFFER)) ??
    durationOf(recording);
  return {
    ends,
    bytes,
    lines,
    /** True if the output fills a pipe that has only a page of room left. */
    fillsPipe: bytes > PAGE,
    needsFiller,
    peakBytes: most(({ peakBytes }) => peakBytes),
    seconds: most(durationOf),
    /** The seconds until its first byte. `writing` and `writes` count from there. */
    startUp: most(start),
    writing: most((recording) => filled(recording) - start(recording)),
    writes,
    /** The seconds of CPU that it needs to end, or to fill its output. */
    cpu: mostEarly(
      (recording) =>
        cpuUsed(recording.history.filter(({ time }) => ends || time <= filled(recording))) ?? 0,
    ),
    /** The longest time for which it printed nothing. */
    silence: mostEarly((recording) =>
      max(
        [...writeTimes(recording), durationOf(recording)].map(
          (time, i, all) => time - (all[i - 1] ?? 0),
        ),
      ),
    ),
    /** The seconds from its last write to its end. */
    lingering: Math.max(durationOf(first) - start(first) - (writes.at(-1) ?? 0), 0),
  };
}

/** @typedef {ReturnType<typeof profileOf>} Profile */

/** @param {Subject["watched"]} watched @param {Recording[]} references @returns {Profile} The profile of the output that the reader gets. */
export function watchedProfile(watched, references) {
  if (watched === "both") return profileOf(references, 1);
  const profile = profileOf(references);
  // Stderr may be silent for the whole run.
  return watched === "stderr"
    ? { ...profileOf(references.map(onStderr)), silence: profile.seconds }
    : profile;
}

/** @param {Profile} profile @returns {number} The number of bytes after which no more need to be read. */
export const enoughOf = ({ ends, bytes }) =>
  ends ? 2 * bytes + 2 ** 20 : Math.min(bytes, KEPT_BYTES);

/** A small heap does not grow by this much merely because its garbage is collected late. */
const HEAP_SLACK = 40 * 2 ** 20;

/**
 * Returns the resident memory above which the command counts as growing.
 * @param {Profile} profile
 * @param {Moment[]} history The experiment's samples.
 */
export function memoryLimit({ peakBytes }, history) {
  // A short reference run may have been sampled only before it had grown to its size.
  const usual = Math.max(peakBytes, history.find(({ delivered }) => delivered > 0)?.memory ?? 0);
  return usual + Math.max(HEAP_SLACK, usual / 2);
}

/**
 * A command that is only starved is not spinning, so this goes by CPU time, which a busy machine does not stretch.
 * @param {Profile} profile
 * @param {Moment[]} history The experiment's samples.
 * @returns {boolean | undefined} True if it has had half as much again as its work needs, plus half a second.
 */
export function hasHadEnoughCpu({ cpu }, history) {
  const used = cpuUsed(history);
  return used === undefined ? undefined : used > 1.5 * cpu + 0.5;
}
