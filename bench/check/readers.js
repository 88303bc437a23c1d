// What the reader does in a check. check-verdicts.js judges the recordings.

import { itemAt } from "../base/lists.js";
import { KEPT_BYTES } from "../probe/capture.js";
import { Session } from "../probe/session.js";
import { afterLeaving, memoryLimit, PIPE_BYTES, secondsToLeave } from "./profile.js";

/** @import { Destination, Subject } from "../probe/session.js" */
/** @import { Profile } from "./profile.js" */

/** @typedef {Pick<Subject, "argv" | "env" | "stdin" | "memoryCap">} Command */

/** A command is given this many times its reference's time: hosts' speeds wander, and a pipe costs more than a file. */
const SLACK = { least: 1.15, busy: 1.5, stuck: 10 };
/** Seconds on top, for what does not scale: a timer before an exit, and a scheduler's delays. */
const MARGIN = { least: 0.4, busy: 1.3, growing: 4, silent: 5, start: 10, stuck: 30 };
/** Growth by this much in this long is a queue, and not a heap settling. */
const GROWTH = { bytes: 2 ** 19, seconds: 0.3 };
/** Seconds for which an endless writer is stalled, so that a queue shows, and then read. */
const ENDLESS = { stall: 1.5, read: 3 };
/** A reference run is stopped here, and counts as endless. This bounds the disk. */
export const OUTPUT_CAP = 256 * 2 ** 20;
/** The longest wait for a socket to fill before its reader leaves. */
const SOCKET_FILL_SECONDS = 0.5;
/** A slow reader's read size: odd, so that writes are cut at odd places. */
const SLOW_READ = 12_289;
/** Just over a page, so that nearly every write comes up short. */
const SLOWEST_READ = 4099;
/** How much of each end of the output is read slowly: more than a socket holds. */
const SLOW_BYTES = 6 * PIPE_BYTES;

/**
 * @param {Command} command
 * @param {{ seconds: number, toStart?: number, bytes?: number, merged?: boolean }} limits
 */
export const recordReference = (
  command,
  { seconds, toStart = 3 * seconds, bytes = OUTPUT_CAP, merged = false },
) =>
  Session.record({ ...command, destination: "file", merged }, async (session) => {
    // One that has not begun to print is given longer: it may be reading, or fetching.
    await session.read(toStart, () => session.delivered > 0);
    await session.read(
      Math.max(seconds - session.now.time, seconds / 2),
      () => session.delivered > bytes,
    );
  });

/**
 * Takes one byte, which frees no room, so that waits count from when the output began.
 * @param {Session} session
 * @param {Profile} profile
 */
const awaitOutput = (session, { startUp }) =>
  session.read(3 * startUp + MARGIN.start, () => session.delivered > 0, 1);

/**
 * Stalls for as long as the command would need to finish, and longer while it is busy or growing.
 * @param {Session} session
 * @param {Profile} profile
 * @param {{ expected: number, least: number }} seconds
 */
function stallPast(session, profile, { expected, least }) {
  const from = session.now.time;
  const shortest = Math.max(SLACK.least * expected + MARGIN.least, least);
  const busyLimit = Math.max(SLACK.busy * expected + MARGIN.busy, least);
  return session.stall(busyLimit + MARGIN.growing, () => {
    const { now, history } = session;
    const elapsed = now.time - from;
    if (!profile.ends && now.memory > 1.5 * memoryLimit(profile, history)) return true;
    if (elapsed < shortest) return false;
    const recent = history.slice(
      history.findLastIndex(({ time }) => time < now.time - GROWTH.seconds),
    );
    const growing = now.memory - itemAt(recent, 0).memory > GROWTH.bytes;
    const busy = recent.filter(({ running }) => running).length > recent.length / 2;
    return !growing && (!busy || elapsed > busyLimit);
  });
}

/**
 * A reader that is late, then slow, and slow again at the end, where a last write may be left queued.
 * @param {Command} command
 * @param {Profile} profile
 * @param {{ destination: Destination, merged?: boolean, least?: number }} how
 */
export const recordLateReader = (command, profile, { least = 0, ...how }) =>
  Session.record({ ...command, ...how }, async (session) => {
    const { ends, bytes, fillsPipe, writing, lingering, seconds } = profile;
    await awaitOutput(session, profile);
    if (fillsPipe)
      await stallPast(session, profile, {
        expected: writing,
        least: Math.max(least, ends ? 0 : ENDLESS.stall),
      });

    const patience = ends ? 2 * seconds + MARGIN.silent : ENDLESS.read;
    const deadline =
      session.now.time + (ends ? SLACK.stuck * seconds + MARGIN.stuck : ENDLESS.read);
    const gaveUp = () => session.now.time > Math.min(session.lastRead + patience, deadline);
    /** @param {number} goal @param {number} [perStep] */
    const readTo = async (goal, perStep) =>
      session.delivered >= goal ||
      session.read(Infinity, () => session.delivered >= goal || gaveUp(), perStep);

    // The last stall leaves the end of the output with no room in the pipe.
    const lastStall = bytes - PIPE_BYTES - 2 * SLOW_READ;
    const stallsAgain = ends && how.destination === "pipe" && !how.merged && lastStall > 0;
    await readTo(stallsAgain ? Math.min(SLOW_BYTES, lastStall) : SLOW_BYTES, SLOWEST_READ);
    if (!ends) return readTo(Math.min(bytes, KEPT_BYTES));
    await readTo(bytes - SLOW_BYTES - 2 ** 22);
    await readTo(bytes - SLOW_BYTES, 4 * PIPE_BYTES);
    if (stallsAgain) {
      await readTo(lastStall, SLOW_READ);
      if (!session.end && !gaveUp()) await session.stall(SLACK.least * lingering + 0.25);
    }
    await readTo(bytes, SLOW_READ);
    return readTo(2 * bytes + 2 ** 20);
  });

/**
 * A reader like `head`. Lines that all fit the pipe could be written before any reader has had time
 * to leave, so for those it leaves first, like `true`.
 * @param {Command} command
 * @param {Profile} profile
 * @param {"pipe" | "socket"} destination
 */
export function recordLeavingReader(command, profile, destination) {
  const readerGone = !profile.fillsPipe && profile.lines > 1;
  return Session.record({ ...command, destination, readerGone }, async (session) => {
    if (readerGone) return session.stall(2 * profile.startUp + afterLeaving(profile, -1).deadline);
    await awaitOutput(session, profile);
    // A write that is waiting for room in a socket fails in its own way, with ECONNRESET.
    if (destination === "socket" && profile.fillsPipe) {
      const enough =
        session.now.time + Math.min(SLACK.least * profile.writing, SOCKET_FILL_SECONDS) + 0.1;
      await session.stall(
        SOCKET_FILL_SECONDS + 0.5,
        () => session.now.time > enough && !session.now.running,
      );
    }
    session.leave();
    return session.stall(afterLeaving(profile, secondsToLeave(session)).deadline);
  });
}
