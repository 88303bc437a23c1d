// What the reader does in the API matrix and under --watch. api-verdicts.js judges the recordings.
import { hasBacklog } from "./verdicts.js";

/** @import { Session } from "../../probe/session.js" */

/** Seconds allowed for start-up and for filling the output: Deno's console.log can need over one. */
export const FILL_TIMEOUT = 10;
/** Seconds for a program that has noticed its reader's leaving to end. */
const LEAVE_TIMEOUT = { usual: 0.6, most: 3 };
/** Seconds to read a megabyte to its end. */
const END_TIMEOUT = 10;

/**
 * A program that queues may never come back to a pipe that it once found full.
 * @param {Session} session
 */
const untilFull = (session) =>
  session.stall(FILL_TIMEOUT, () => session.isFull || hasBacklog(session.now));

/**
 * The reader reads, stalls, and reads again. The second of its stalls starts with the output full.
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

/** @param {Session} session The reader goes away while the program has more to say. */
export async function leave(session) {
  await untilFull(session);
  if (session.end) return;
  session.leave();
  await session.stall(LEAVE_TIMEOUT.usual);
  // On a busy machine, printing a stack trace can take longer. One that writes on is not waited for.
  const { offered } = session.now;
  await session.stall(
    LEAVE_TIMEOUT.most,
    () => session.now.offered > offered || !session.now.running,
  );
}

/** @param {Session} session @param {number} lateness Seconds for which the output stays full. */
export async function readLate(session, lateness) {
  if (lateness > 0 && (await untilFull(session))) {
    await session.stall(lateness);
    await session.stall(LEAVE_TIMEOUT.most, () => !session.now.running);
  }
  await session.read(END_TIMEOUT);
}
