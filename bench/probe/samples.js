// Reads times and CPU use from the samples of a run.
import { sum } from "simple-statistics";
import { itemAt } from "../base/lists.js";

/** @import { Moment, Recording } from "./session.js" */

/** @param {Pick<Recording, "history">} recording @param {number} bytes @returns {number | undefined} The time at which more than that had been written. */
export const timePast = ({ history }, bytes) =>
  history.find(({ delivered }) => delivered > bytes)?.time;

/** @param {Moment[]} history @returns {number | undefined} The seconds of CPU used, if the system tells. */
export const cpuUsed = (history) =>
  history.reduce(
    (most, { cpu }) => (cpu === undefined ? most : Math.max(cpu, most ?? 0)),
    /** @type {number | undefined} */ (undefined),
  );

/** @param {Recording} recording */
export const durationOf = ({ end, history }) => end?.time ?? itemAt(history, -1).time;

/** @param {Recording} recording @returns {number} Its seconds, without those in which it only waited for a CPU. */
export function ownTimeOf(recording) {
  const { history } = recording;
  const asleep = history.map(({ time, running }, i) =>
    running ? 0 : time - (history[i - 1]?.time ?? 0),
  );
  return Math.min(sum(asleep) + (cpuUsed(history) ?? Infinity), durationOf(recording));
}

/** @param {Moment[]} history @param {number} seconds @returns {Moment[]} The samples of the last seconds. */
export function recent(history, seconds) {
  const from = itemAt(history, -1).time - seconds;
  return history.slice(
    Math.max(
      history.findLastIndex(({ time }) => time < from),
      0,
    ),
  );
}

/** Being busy is judged over this many seconds, which is many samples and longer than a timer's tick. */
const BUSY_WINDOW = 0.3;

/** @param {Moment[]} history @returns {boolean} True if the command wanted a CPU in most of the last samples. */
export function isBusy(history, seconds = BUSY_WINDOW) {
  const moments = recent(history, seconds);
  return moments.filter(({ running }) => running).length > moments.length / 2;
}

/** A timer that ticks every millisecond stays under this share of a core. */
const TICKING = 0.1;

/**
 * A command that is starved gets no CPU either, but it is not asleep, because it wants one.
 * @param {Moment[]} history
 * @param {number} seconds
 * @returns {boolean} True if the command slept through these last seconds, and printed nothing.
 */
export function isAtRest(history, seconds) {
  const moments = recent(history, seconds);
  const [first, last] = [itemAt(moments, 0), itemAt(moments, -1)];
  // The total falls when a child ends, so only its rises are added up.
  const used = sum(
    moments.map(({ cpu = 0 }, i) => Math.max(cpu - (moments[i - 1]?.cpu ?? cpu), 0)),
  );
  const isSilent = first.delivered === last.delivered && first.aside === last.aside;
  return isSilent && used < TICKING * seconds && !isBusy(history, seconds);
}
