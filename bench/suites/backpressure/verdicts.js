// These functions judge the runs of the API matrix. A verdict comes only from what a program did.
import { errorLine } from "../../base/errors.js";
import { itemAt } from "../../base/lists.js";
import { figure, size } from "../../base/numbers.js";
import { crashOf, spinningShare } from "../../probe/symptoms.js";

/** @import { Moment, Recording } from "../../probe/session.js" */

/** These are all the verdicts of an experiment. Results files hold them, so none may be renamed. */
export const VERDICTS = /** @type {const} */ ([
  "blocks",
  "waits",
  "queues",
  "spins",
  "exits",
  "never fills",
  "crashes",
  "never notices",
  "ends first",
  "dies quietly",
  "exits with a message",
  "runs out of memory first",
  "hangs",
  "never ends",
  "loses",
  "all delivered",
  "not seen",
]);

/** @typedef {(typeof VERDICTS)[number]} Verdict */

/** @typedef {{ verdict: Verdict, detail: string }} Finding */

const MiB = 2 ** 20;
/** A backlog above this is a queue. A socket and a well-behaved stream together hold less. */
export const NORMAL_BACKLOG = 512 * 1024;
/** Memory growth above this is a queue. A runtime that only waits grows by less. */
export const NORMAL_GROWTH = 24 * MiB;

/** Returns true if far more has been written than delivered. @param {Moment} moment */
export const hasBacklog = ({ offered, delivered, largest }) =>
  offered - delivered > NORMAL_BACKLOG + 2 * largest;

/**
 * Returns whether a program that does not queue spins, waits or blocks.
 * @param {Moment[]} moments The samples taken while its output was full.
 * @returns {Verdict | undefined} Nothing if it only stood in line for a CPU.
 */
export function howItPauses(moments) {
  if (spinningShare(moments)) return "spins";
  if (itemAt(moments, -1).turns > itemAt(moments, 0).turns) return "waits";
  // A program that waits may be seen asleep once, and then stand in line with its timer due.
  return moments.filter(({ running }) => !running).length > 1 ? "blocks" : undefined;
}

/** @param {Recording} recording @returns {Finding | undefined} */
function crash(recording) {
  const { message } = crashOf(recording, []) ?? {};
  return message === undefined ? undefined : { verdict: "crashes", detail: message };
}

/** @param {Recording} recording A run against `stayStalled`. @returns {Finding} */
export function judgeStall(recording) {
  const { history, stalls, cap, end } = recording;
  const [filling, full] = stalls;
  const { from: stalledAt = 0, to: stalledUntil = 0 } = full ?? filling ?? {};
  const moments = history.filter(({ time }) => time >= stalledAt && time <= stalledUntil);
  const [from, last] = [moments[0], moments.at(-1)];
  const hasGrown = from && last && (hasBacklog(last) || last.memory - from.memory > NORMAL_GROWTH);
  if (from && last && (cap || (full && hasGrown))) {
    // The growth is measured up to its peak, because the program may reach the memory cap or its
    // own end long before the stall is over.
    const first = history.find(({ offered }) => offered > 0) ?? from;
    const top =
      history.find((moment) => moment.offered === last.offered && moment.memory >= last.memory) ??
      last;
    const rate = (top.memory - first.memory) / MiB / (top.time - first.time);
    const detail =
      rate >= 1 && Number.isFinite(rate)
        ? `${figure(rate)} MiB/s`
        : size(last.offered - last.delivered);
    return { verdict: "queues", detail };
  }
  if (!full || !from || !last) return crash(recording) ?? { verdict: "never fills", detail: "" };
  if (end && end.time <= stalledUntil) return crash(recording) ?? { verdict: "exits", detail: "" };

  // The program needs a moment to find the output full, so judge by the second half.
  return { verdict: howItPauses(moments.slice(moments.length >> 1)) ?? "not seen", detail: "" };
}

/** @param {Recording} recording A run against `leave`. @returns {Finding} */
export function judgeLeave(recording) {
  const { leftAt, cap, end, errors } = recording;
  const crashed = crash(recording);
  if (crashed) return crashed;
  if (leftAt === undefined)
    return { verdict: cap ? "runs out of memory first" : "ends first", detail: "" };
  if (!end) return { verdict: "never notices", detail: cap ? "ate memory up to the cap" : "" };
  return errors.bytes > 0
    ? { verdict: "exits with a message", detail: errorLine(`${errors.start}`) }
    : { verdict: "dies quietly", detail: "" };
}

/** @param {Recording} recording A run against `readLate`.
 * @param {number} written The bytes that the program wrote. @returns {Finding} */
export function judgeExit(recording, written) {
  const { cap, end, output } = recording;
  if (!end) return { verdict: cap ? "runs out of memory first" : "hangs", detail: "" };
  const lost = written - output.bytes;
  return (
    crash(recording) ??
    (lost > 0 ? { verdict: "loses", detail: size(lost) } : { verdict: "all delivered", detail: "" })
  );
}
