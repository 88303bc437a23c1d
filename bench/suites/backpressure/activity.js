// These functions say what a watched program is doing at this moment. They start no process.
import { itemAt } from "../../base/lists.js";
import { hasBacklog, howItPauses, NORMAL_GROWTH } from "./verdicts.js";

/** @import { Moment, Session } from "../../probe/session.js" */
/** @import { Verdict } from "./verdicts.js" */

/**
 * One run of a program under --watch.
 * @typedef {object} Watched
 * @property {Session} session
 * @property {Moment[]} full The samples taken since the stalled reader's pipe filled.
 * @property {boolean} isSlowed True while the program is run in slow motion.
 * @property {boolean} isOver True once the program has ended or has been stopped.
 * @property {Verdict | undefined} [seen] What the program did when it last met a full pipe.
 * @property {string | undefined} [crash] The error message, if the program crashed.
 */

/**
 * The first samples of a full pipe are ignored, because the program may not have tried to write yet.
 * The samples that are judged must be enough to tell a spin from a moment's work.
 */
const SAMPLES = { settling: 2, judged: 6 };

/**
 * In slow motion, a program's memory grows by about this many bytes a second, so that it takes over a
 * minute to reach the cap. The limits on a pause, in seconds, keep the figures on the screen moving.
 */
export const SLOW_MOTION = { growth: 3 * 2 ** 20, shortestPause: 0.2, longestPause: 4 };

/**
 * Returns true if a program in slow motion may run again.
 * @param {Moment} before The sample from before its last burst of running.
 * @param {Moment} now
 */
export function hasPausedEnough(before, now) {
  const { growth, shortestPause, longestPause } = SLOW_MOTION;
  const owed = (now.memory - before.memory) / growth;
  return now.time - before.time >= Math.min(Math.max(owed, shortestPause), longestPause);
}

/**
 * Returns what the program does about a full pipe, or undefined if that does not show yet.
 * @param {Moment} now
 * @param {Moment[]} full The samples since the stalled reader's pipe filled. It is empty if there is room.
 * @returns {Verdict | undefined}
 */
export function verdictSoFar(now, full) {
  if (hasBacklog(now)) return "queues";
  if (full.length < SAMPLES.settling + SAMPLES.judged) return undefined;
  const late = full.slice(-SAMPLES.judged);
  // A program that still writes may be filling the pipe's last page, or starting a queue.
  if (now.offered > itemAt(late, 0).offered) return undefined;
  const pause = howItPauses(late);
  // A queue that the program keeps for itself shows only as memory. A spin uses memory too, for the
  // errors that it throws away, so growth counts only in a program that waits.
  const grows = now.memory - itemAt(full, 0).memory > NORMAL_GROWTH;
  return grows && pause === "waits" ? "queues" : pause;
}

/**
 * Returns true if the program queues its writes although its reader has left. Nothing is delivered
 * then, so only memory tells a queue from writes that are dropped.
 * @param {Moment} now
 * @param {Moment} atLeaving
 */
export const queuesForNobody = (now, atLeaving) =>
  hasBacklog(now) && (hasBacklog(atLeaving) || now.memory - atLeaving.memory > NORMAL_GROWTH);

/** Brings `full` and `seen` up to date with the session's latest sample. @param {Watched} watched */
export function takeSample(watched) {
  const { session } = watched;
  if (session.leftAt !== undefined) return;
  if (session.stalled && session.isFull) watched.full.push(session.now);
  else watched.full = [];
  watched.seen = verdictSoFar(session.now, watched.full) ?? watched.seen;
}

/** @param {Watched} watched @returns {string} The word for the display's row "program". */
export function activityOf({ session, full, crash, isOver, seen }) {
  const { child, leftAt, now, history, end } = session;
  if (child.capped) return "at memory cap";
  if (end) return `${crash ? "crashed" : "ended"}: ${end.signal ?? end.status}`;
  if (leftAt !== undefined) {
    const atLeaving = history.findLast(({ time }) => time <= leftAt) ?? now;
    return queuesForNobody(now, atLeaving) ? "queues" : "runs on";
  }
  if (isOver) return seen ?? "stopped";
  return verdictSoFar(now, full) ?? (full.length > 0 ? "pipe is full" : "writes");
}
