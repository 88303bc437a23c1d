// What the reference runs say of a command. Every wait in a check is scaled from this.

import { max } from "simple-statistics";
import { itemAt } from "../base/lists.js";
import { PAGE } from "../probe/session.js";

/** @import { Moment, Recording } from "../probe/session.js" */

/** Linux's default, and macOS's largest. */
export const PIPE_BYTES = 65_536;
/** More than a socket and a runtime's own buffers hold between them. */
const ANY_BUFFER = 8 * PIPE_BYTES;

/** @param {Pick<Recording, "history">} recording @param {number} bytes @returns {number | undefined} When more had been written. */
export const timePast = ({ history }, bytes) =>
  history.find(({ delivered }) => delivered > bytes)?.time;

/** @param {Moment[]} history @returns {number | undefined} Seconds, where the system tells. */
export const cpuUsed = (history) =>
  history.reduce(
    (most, { cpu }) => (cpu === undefined ? most : Math.max(cpu, most ?? 0)),
    /** @type {number | undefined} */ (undefined),
  );

/** @param {Recording} recording A reference run, with its stderr in the place of its stdout. @returns {Recording} */
export const onStderr = (recording) => ({
  ...recording,
  output: recording.errors,
  errors: recording.output,
  history: recording.history.map((moment) => ({ ...moment, delivered: moment.aside })),
});

/** @param {Recording} recording @returns {number[]} When its output grew. */
const writeTimes = ({ history }) =>
  history
    .filter(({ delivered }, i) => delivered > (history[i - 1]?.delivered ?? 0))
    .map(({ time }) => time);

/** @param {Recording} recording */
export const durationOf = ({ end, history }) => end?.time ?? itemAt(history, -1).time;

/**
 * @param {Recording[]} references
 * @param {number} [early] How many were made before the experiments. A reader waits only as long as
 *   those demand, so a later, slower one must not raise what a judge demands.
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
  /** @param {Recording} recording Its end, or for a command that has none, when it could have filled its output. */
  const filled = (recording) =>
    (ends ? undefined : timePast(recording, needsFiller ? 2 * PAGE : ANY_BUFFER)) ??
    durationOf(recording);
  return {
    ends,
    bytes,
    lines,
    /** Of its own accord, or with only a page of room left. */
    fillsPipe: bytes > PAGE,
    needsFiller,
    peakBytes: most(({ peakBytes }) => peakBytes),
    seconds: most(durationOf),
    /** Seconds to its first byte. `writing` and `writes` count from there. */
    startUp: most(start),
    writing: most((recording) => filled(recording) - start(recording)),
    writes,
    /** Seconds of CPU that it needs for that. */
    cpu: mostEarly(
      (recording) =>
        cpuUsed(recording.history.filter(({ time }) => ends || time <= filled(recording))) ?? 0,
    ),
    /** The longest that it printed nothing. */
    silence: mostEarly((recording) =>
      max(
        [...writeTimes(recording), durationOf(recording)].map(
          (time, i, all) => time - (all[i - 1] ?? 0),
        ),
      ),
    ),
    /** From its last write to its end. */
    lingering: Math.max(durationOf(first) - start(first) - (writes.at(-1) ?? 0), 0),
  };
}

/** @typedef {ReturnType<typeof profileOf>} Profile */

/** More than a garbage collector's mood adds to a small heap. */
const HEAP_SLACK = 40 * 2 ** 20;

/**
 * Resident memory past this is growth.
 * @param {Profile} profile
 * @param {Moment[]} history Of the experiment.
 */
export function memoryLimit({ peakBytes }, history) {
  // A short reference run may have been sampled only before it had grown to its size.
  const usual = Math.max(peakBytes, history.find(({ delivered }) => delivered > 0)?.memory ?? 0);
  return usual + Math.max(HEAP_SLACK, usual / 2);
}

/**
 * By CPU time, which a busy machine does not stretch: a command that is only starved is not spinning.
 * @param {Profile} profile
 * @param {Moment[]} history Of the experiment.
 * @returns {boolean | undefined} Whether it has had half as much again as its work needs, and half a second.
 */
export function hasHadEnoughCpu({ cpu }, history) {
  const used = cpuUsed(history);
  return used === undefined ? undefined : used > 1.5 * cpu + 0.5;
}

/** @param {Moment[]} history @param {number} seconds @returns {Moment[]} The last of it. */
export function recent(history, seconds) {
  const from = itemAt(history, -1).time - seconds;
  return history.slice(
    Math.max(
      history.findLastIndex(({ time }) => time < from),
      0,
    ),
  );
}

/** Seconds over which being busy is judged: many samples, and longer than a timer's tick. */
const BUSY_WINDOW = 0.3;

/** @param {Moment[]} history @returns {boolean} Whether it mostly wanted a CPU at its end. */
export function isBusy(history) {
  const moments = recent(history, BUSY_WINDOW);
  return moments.filter(({ running }) => running).length > moments.length / 2;
}
