// These are the readers of the API matrix and of --watch. verdicts.js judges what they record.
import { hasBacklog } from "./verdicts.js";

/** @import { Session } from "../../probe/session.js" */

/** A program gets this many seconds to start and fill its output. Deno's console.log can need over one. */
export const FILL_TIMEOUT = 10;
/** A program gets this many seconds to end after its reader has left. */
const LEAVE_TIMEOUT = { usual: 0.6, most: 3 };
/** The reader gets this many seconds to read the exit experiment's megabyte. */
const END_TIMEOUT = 10;

/**
 * Stalls until the output is full. A backlog counts too, because a program that queues may never
 * write to the pipe again.
 * @param {Session} session
 */
const untilFull = (session) =>
  session.stall(FILL_TIMEOUT, () => session.isFull || hasBacklog(session.now));

/**
 * Reads, stalls, and reads again. The recording has two stalls: the first lasts until the output is
 * full, and the second for `stall` seconds.
 * @param {Session} session
 * @param {{ before: number, stall: number, after: number }} seconds
 */
export async function stallAndResume(session, { before, stall, after }) {
  if (before > 0) {
    await session.read(FILL_TIMEOUT, () => session.delivered > 0);
    await session.read(before);
  }
  if (await untilFull(session)) await session.stall(stall);
  if (after > 0) await session.read(after);
}

/** Closes the reader while the program still has more to write. @param {Session} session */
export async function leave(session) {
  await untilFull(session);
  if (session.end) return;
  session.leave();
  await session.stall(LEAVE_TIMEOUT.usual);
  // A busy machine can need longer to print a stack trace. The wait ends if the program writes on.
  const { offered } = session.now;
  await session.stall(
    LEAVE_TIMEOUT.most,
    () => session.now.offered > offered || !session.now.running,
  );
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
