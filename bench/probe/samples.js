// Reads times and CPU use from the samples of a run.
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
export function isBusy(history) {
  const moments = recent(history, BUSY_WINDOW);
  return moments.filter(({ running }) => running).length > moments.length / 2;
}
