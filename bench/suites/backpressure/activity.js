// These functions say what a watched program is doing at this moment. They start no process.
import { itemAt } from "../../base/lists.js";
import { hasBacklog, howItPauses, NORMAL_GROWTH } from "./verdicts.js";

/** @import { Moment, Session } from "../../probe/session.js" */
/** @import { Replay } from "./schema.js" */
/** @import { Verdict } from "./verdicts.js" */

/**
 * One run of a program under --watch.
 * @typedef {object} Watched
 * @property {Session} session
 * @property {Replay} replay
 * @property {Moment[]} full The samples taken since the stalled reader's pipe filled.
 * @property {boolean} isWriting False if its event loop has turned since its last write.
 * @property {boolean} isSlowed True while the program is run in slow motion.
 * @property {boolean} isOver True once nothing more can happen in this run.
 * @property {Verdict | undefined} [seen] What the program did when it last met a full pipe.
 */

/**
 * The first samples of a full pipe are ignored, because the program may not have tried to write yet.
 * The samples that are judged must be enough to tell a spin from a moment's work.
 */
const SAMPLES = { settling: 2, judged: 6 };

/** These limits on a pause in slow motion, in seconds, keep the figures on the screen moving. */
const PAUSE = { shortest: 0.2, longest: 4 };

/**
 * Returns true if a program in slow motion may run again.
 * @param {Moment} before The sample from before its last burst of running.
 * @param {Moment} now
 * @param {number} growth The bytes by which its memory should grow in a second.
 */
export function hasPausedEnough(before, now, growth) {
  const owed = (now.memory - before.memory) / growth;
  return now.time - before.time >= Math.min(Math.max(owed, PAUSE.shortest), PAUSE.longest);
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

/** Brings `isWriting`, `full` and `seen` up to date with the latest sample. @param {Watched} watched */
export function takeSample(watched) {
  const { session } = watched;
  const { now, history } = session;
  const before = history.at(-2) ?? now;
  if (now.offered > before.offered) watched.isWriting = true;
  else if (now.turns > before.turns) watched.isWriting = false;
  if (session.leftAt !== undefined) return;
  if (session.stalled && session.isFull) watched.full.push(now);
  else watched.full = [];
  watched.seen = verdictSoFar(now, watched.full) ?? watched.seen;
}

/** Returns true if the program is adding to a queue, and so to its memory. @param {Watched} watched */
export function isQueueGrowing({ session: { now, history, leftAt }, full, isWriting }) {
  // A long queue that is only being emptied does no harm.
  if (hasBacklog(now) && !isWriting) return false;
  if (leftAt === undefined) return verdictSoFar(now, full) === "queues";
  return queuesForNobody(now, history.findLast(({ time }) => time <= leftAt) ?? now);
}
