// These are the readers of the API matrix. verdicts.js judges what they record.
import { hasBacklog } from "./verdicts.js";

/** @import { Moment, Session } from "../../probe/session.js" */

/** A program gets this many seconds to start and fill its output. Deno's console.log can need over one. */
export const FILL_TIMEOUT = 10;
/** A program gets this many seconds to end after its reader has left. */
export const LEAVE_TIMEOUT = { usual: 0.6, most: 3 };
/** On a busy machine, a stall is stretched by up to this many seconds to see what a program does. */
export const TIME_TO_JUDGE = 5;
/** A program that has reacted to a full output is asleep in this many samples, or has used more CPU time than a crash needs. */
const REACTION = { samples: 3, cpuSeconds: 0.2 };
/** The reader gets this many seconds to read the exit experiment's megabyte. */
const END_TIMEOUT = 10;

/** A program that queues may never write to the pipe again, so a backlog counts too. @param {Session} session */
export const hasFilled = (session) => session.isFull || hasBacklog(session.now);

/** @param {Session} session */
const untilFull = (session) => session.stall(FILL_TIMEOUT, () => hasFilled(session));

/**
 * Returns true if a stall has shown what the program does. On a busy machine, one that is still
 * waiting for a CPU may be in the middle of a crash.
 * @param {Moment[]} moments The samples since its output filled.
 */
export function hasShownEnough(moments) {
  const [first, last] = [moments[0], moments.at(-1)];
  if (!first || !last) return false;
  const latest = moments.slice(-REACTION.samples);
  const isAsleep = latest.length === REACTION.samples && latest.every(({ running }) => !running);
  return isAsleep || hasBacklog(last) || (last.cpu ?? 0) - (first.cpu ?? 0) > REACTION.cpuSeconds;
}

/**
 * Never reads. The recording has two stalls: the first lasts until the output is full, and the second
 * for `seconds`, or longer if it has not shown enough by then.
 * @param {Session} session
 * @param {number} seconds
 */
export async function stayStalled(session, seconds) {
  if (!(await untilFull(session))) return;
  const [{ time }, from] = [session.now, session.history.length];
  await session.stall(
    seconds + TIME_TO_JUDGE,
    () => session.now.time - time >= seconds && hasShownEnough(session.history.slice(from)),
  );
}

/**
 * Returns true if a program whose reader has left is writing on or is asleep. Otherwise it may be
 * printing a stack trace, for which a busy machine can need longer.
 * @param {Moment} now
 * @param {Moment} before
 */
export const hasReacted = (now, before) => now.offered > before.offered || !now.running;

/** Closes the reader while the program still has more to write. @param {Session} session */
export async function leave(session) {
  await untilFull(session);
  if (session.end) return;
  session.leave();
  await session.stall(LEAVE_TIMEOUT.usual);
  const before = session.now;
  await session.stall(LEAVE_TIMEOUT.most, () => hasReacted(session.now, before));
}

/** Leaves the output full for `lateness` seconds, and then reads it all.
 * @param {Session} session @param {number} lateness */
export async function readLate(session, lateness) {
  if (lateness > 0 && (await untilFull(session))) {
    await session.stall(lateness);
    await session.stall(LEAVE_TIMEOUT.most, () => !session.now.running);
  }
  await session.read(END_TIMEOUT);
}
