// What a watched program is doing at this moment. Nothing here starts a process.
import { itemAt } from "../../base/lists.js";
import { hasBacklog, howItPauses, NORMAL_GROWTH } from "./verdicts.js";

/** @import { Moment } from "../../probe/session.js" */
/** @import { Verdict } from "./verdicts.js" */

/** Samples of a full pipe: those in which the program has yet to find it so, and enough to tell a spin. */
const SAMPLES = { settling: 2, judged: 6 };

/**
 * @param {Moment} now
 * @param {Moment[]} full The samples since the stalled reader's pipe filled; none if it has room.
 * @returns {Verdict | undefined} How it meets a full pipe, if that shows yet.
 */
export function verdictSoFar(now, full) {
  if (hasBacklog(now)) return "queues";
  if (full.length < SAMPLES.settling + SAMPLES.judged) return undefined;
  const late = full.slice(-SAMPLES.judged);
  // Small writes still fit the pipe's last page, and a queue takes time to become a backlog.
  if (now.offered > itemAt(late, 0).offered) return undefined;
  const pause = howItPauses(late);
  // A queue of its own shows only as memory. The errors that a spin throws away take memory too.
  const grows = now.memory - itemAt(full, 0).memory > NORMAL_GROWTH;
  return grows && pause === "waits" ? "queues" : pause;
}

/**
 * With no reader nothing is delivered, so only memory tells a queue from writes that are dropped.
 * @param {Moment} now
 * @param {Moment} atLeaving
 */
export const queuesForNobody = (now, atLeaving) =>
  hasBacklog(now) && (hasBacklog(atLeaving) || now.memory - atLeaving.memory > NORMAL_GROWTH);
