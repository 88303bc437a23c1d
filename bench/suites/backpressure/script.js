// This is the reader that needs no keys. It stalls, then reads, and then leaves.
import {
  FILL_TIMEOUT,
  hasFilled,
  hasReacted,
  LEAVE_TIMEOUT,
  TIME_TO_JUDGE,
} from "./experiments.js";
import { waitFor } from "./take.js";

/** @import { Watched } from "./activity.js" */
/** @import { Take } from "./take.js" */

/** A lesson that queues is slowed so that it grows by this much in all, which is far below the cap. */
const GROWTH_IN_ALL = 120 * 2 ** 20;
/** A viewer gets this many seconds to see that a program runs on after its reader has left. */
const AFTER_LEAVING = 1.5;

/**
 * @param {Take} take Its reader must have been stalled from the start.
 * @param {{ seconds: number, endless: boolean }} script The reader stalls for `seconds` once every
 *   pipe is full, and reads for as long. Only an endless lesson is slowed down, because another
 *   program might then not reach its end in time.
 * @param {() => boolean} [isCut] The script ends at once when this returns true.
 */
export async function followScript(take, { seconds, endless }, isCut = () => false) {
  /** @param {(watched: Watched) => unknown} test @param {number} most */
  const untilEvery = (test, most) =>
    waitFor(() => isCut() || take.every((watched) => watched.isOver || test(watched)), most);
  const never = () => false;

  if (endless) take.growth = GROWTH_IN_ALL / (2 * seconds + AFTER_LEAVING);
  await untilEvery(({ session }) => session.end || hasFilled(session), FILL_TIMEOUT);
  await untilEvery(never, seconds);
  await untilEvery(({ session, seen }) => seen || !session.isFull, TIME_TO_JUDGE);
  if (isCut()) return;
  take.hasStalledFully = true;

  take.reader = "read";
  await untilEvery(never, seconds);
  // A program that has ended loses nothing more, so what it left in the pipe is always read.
  await untilEvery(({ session }) => !session.end, FILL_TIMEOUT);
  if (isCut()) return;

  take.reader = "close";
  await untilEvery(never, Math.max(Math.min(seconds, AFTER_LEAVING), LEAVE_TIMEOUT.usual));
  const before = new Map([...take.lanes.values()].map(({ session }) => [session, session.now]));
  await untilEvery(
    ({ session }) => hasReacted(session.now, before.get(session) ?? session.now),
    LEAVE_TIMEOUT.most,
  );
}
