// What the reference runs say of a command. Every wait in a check is scaled from this.
import { max } from "simple-statistics";
import { itemAt } from "../base/lists.js";

/** @import { Moment, Recording } from "../probe/session.js" */

/** Linux's default, and macOS's largest. */
export const PIPE_BYTES = 65_536;

/** @param {Pick<Recording, "history">} recording @param {number} bytes @returns {number | undefined} When more had been written. */
export const timePast = ({ history }, bytes) =>
  history.find(({ delivered }) => delivered > bytes)?.time;

/** @param {Recording} recording @returns {number} The share of its time that went in waiting for a CPU. */
function starvedShare({ history }) {
  const last = history.findLast(({ cpu }) => cpu);
  if (!last?.cpu) return 0;
  const wanted = history.filter(({ running }) => running).length / history.length;
  return Math.max(wanted - max(history.map(({ cpu }) => cpu ?? 0)) / last.time, 0);
}

/** @param {Recording[]} references */
export function profileOf(references) {
  const first = /** @type {Recording} */ (references[0]);
  /** @param {(recording: Recording) => number} measure */
  const most = (measure) => max(references.map(measure));
  const ends = references.every(({ end }) => end);
  /** @param {Recording} recording */
  const duration = (recording) => recording.end?.time ?? recording.history.at(-1)?.time ?? 0;
  /** @param {Recording} recording */
  const start = (recording) => timePast(recording, 0) ?? 0;
  const writes = first.history
    .filter(({ delivered }, i) => delivered > (first.history[i - 1]?.delivered ?? 0))
    .map(({ time }) => time - start(first));
  return {
    ends,
    bytes: first.output.bytes,
    lines: first.output.lines,
    fillsPipe: first.output.bytes > PIPE_BYTES,
    peakBytes: most(({ peakBytes }) => peakBytes),
    seconds: most(duration),
    /** Seconds to its first byte. The times below count from there. */
    startUp: most(start),
    /** To its end, or for a command that has none, until it could have filled any buffer. */
    writing: most(
      (recording) =>
        (ends
          ? duration(recording)
          : (timePast(recording, 8 * PIPE_BYTES) ?? duration(recording))) - start(recording),
    ),
    /** When its output grew. */
    writes,
    starved: starvedShare(first),
    /** From its last write to its end. */
    lingering: duration(first) - start(first) - (writes.at(-1) ?? 0),
  };
}

/** @typedef {ReturnType<typeof profileOf>} Profile */

/**
 * Resident memory past this is growth, and not a garbage collector's mood.
 * @param {Profile} profile
 * @param {Moment[]} history Of the experiment.
 */
export function memoryLimit({ peakBytes }, history) {
  // A short reference run may have been sampled only before it had grown to its size.
  const usual = Math.max(peakBytes, history.find(({ delivered }) => delivered > 0)?.memory ?? 0);
  return usual + Math.max(40 * 2 ** 20, usual / 2);
}

/** Running on for this long after its writes have started to fail is a fault. */
const GRACE_SECONDS = 3;

/**
 * @param {Profile} profile
 * @param {number} leftAfter Seconds from the first byte to the reader's leaving; negative if before.
 * @returns {{ writesOn: boolean, deadline: number }} `writesOn`: it would still be writing seconds
 *   later. `deadline` is how long to wait for its end.
 */
export function afterLeaving({ writes, ends, lingering, writing, starved }, leftAfter) {
  // A program may learn of a failed write only at the one after it.
  const [next, second = next] = writes.filter((time) => time > leftAfter);
  const isEndless = !ends && writes.length > 1 && lingering < GRACE_SECONDS;
  // A short command is not at fault because a busy machine stretches it over seconds.
  const remaining = next === undefined ? 0 : (itemAt(writes, -1) - next) * (1 - starved);
  const writesOn = isEndless || remaining >= GRACE_SECONDS - 1;
  if (writesOn)
    return { writesOn, deadline: 1.5 * (second ?? Math.max(leftAfter, 0)) + GRACE_SECONDS };
  return { writesOn, deadline: 1.5 * (ends ? writing : (writes.at(-1) ?? 0)) + GRACE_SECONDS };
}

/**
 * @param {Pick<Recording, "history" | "leftAt">} recording
 * @returns {number} From the first byte to the reader's leaving; negative if it left before that.
 */
export const secondsToLeave = (recording) => {
  const first = timePast(recording, 0);
  return first === undefined ? -1 : Number(recording.leftAt) - first;
};
