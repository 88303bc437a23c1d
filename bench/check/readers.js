// What the reader does in a check. The judges say what the recordings mean.

import { itemAt } from "../base/lists.js";
import { KEPT_BYTES } from "../probe/capture.js";
import { Session } from "../probe/session.js";
import { hasHadEnoughCpu, isBusy, memoryLimit, PIPE_BYTES, recent } from "./profile.js";

/** @import { Subject } from "../probe/session.js" */
/** @import { Profile } from "./profile.js" */

/** @typedef {Pick<Subject, "argv" | "env" | "memoryCap"> & { stdin?: string | undefined }} Command */
/** @typedef {Pick<Subject, "destination" | "watched">} Route */

/** A command is given this many times its reference's time: hosts' speeds wander, and a pipe costs more than a file. */
const SLACK = { stall: 1.15, wait: 1.5, starved: 8 };
/** Seconds on top, for what does not scale: a timer before an exit, a retry's sleep, a slow start. */
const MARGIN = { stall: 0.4, wait: 2.5, growing: 5, start: 10, crawling: 30 };
/** Growth by this much in this long is a queue, and not a heap settling. */
const GROWTH = { bytes: 2 ** 19, seconds: 0.3 };
/** Seconds for which an endless writer is stalled, so that a queue shows, and then read. */
const ENDLESS = { stall: 1.5, read: 2 };
/** Seconds for which a busy command is stalled at least, so that a spin has lasted. */
const SPIN_STALL = 1.3;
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
 * @param {{ seconds: number, toStart?: number, bytes?: number } & Partial<Route>} limits
 */
export const recordReference = (
  command,
  { seconds, toStart = 3 * seconds, bytes = OUTPUT_CAP, ...route },
) =>
  Session.record({ ...command, destination: "file", ...route }, async (session) => {
    // One that has not begun to print is given longer: it may be reading, or fetching.
    await session.read(toStart, () => session.delivered > 0);
    await session.read(
      Math.max(seconds - session.now.time, seconds / 2),
      () => session.delivered > bytes,
    );
    // What it left running is not what keeps it from ending.
    if (session.child.ended)
      await session.read(seconds + MARGIN.wait, () => session.delivered > bytes);
  });

/** @param {number} seconds What the reference needed. */
export const allowanceFor = (seconds) => SLACK.wait * seconds + MARGIN.wait;

/**
 * Whether a command has had its time. One that is waiting for a CPU, with work still to do, has not.
 * @param {Session} session
 * @param {Profile} profile
 * @param {number} since
 * @param {number} seconds What the reference needed.
 */
export function isOverdue({ now, history }, profile, since, seconds) {
  const late = (now.time - since) / allowanceFor(seconds);
  if (late < 1) return false;
  return (
    !isBusy(history) || (hasHadEnoughCpu(profile, history) ?? late > 2) || late > SLACK.starved
  );
}

/**
 * Takes one byte, which frees no room, so that waits count from when the output began.
 * @param {Session} session
 * @param {Profile} profile
 */
const awaitOutput = (session, profile) =>
  session.read(
    SLACK.starved * profile.startUp + MARGIN.start,
    () => session.delivered > 0 || isOverdue(session, profile, 0, 2 * profile.startUp),
    1,
  );

/**
 * Stalls for as long as the command would need to finish, and longer while it is busy or growing.
 * @param {Session} session
 * @param {Profile} profile
 * @param {{ expected: number, least: number }} seconds
 */
function stallPast(session, profile, { expected, least }) {
  const from = session.now.time;
  const shortest = Math.max(SLACK.stall * expected + MARGIN.stall, least);
  const busyLimit = Math.max(SLACK.wait * expected + SPIN_STALL, least);
  return session.stall(2 * busyLimit + MARGIN.growing, () => {
    const { now, history } = session;
    const elapsed = now.time - from;
    if (!profile.ends && now.memory > 1.5 * memoryLimit(profile, history)) return true;
    if (elapsed < shortest) return false;
    if (now.memory - itemAt(recent(history, GROWTH.seconds), 0).memory > GROWTH.bytes) return false;
    return !isBusy(history) || (elapsed > busyLimit && hasHadEnoughCpu(profile, history) !== false);
  });
}

/**
 * @param {Session} session
 * @param {Profile} profile
 * @returns {(goal: number, perStep?: number) => Promise<boolean>} Reads to there, unless the command is stuck.
 */
export function patientReader(session, profile) {
  const { ends, seconds, silence } = profile;
  const deadline =
    session.now.time + (ends ? SLACK.starved * seconds + MARGIN.crawling : ENDLESS.read);
  const start = session.now.time;
  const gaveUp = () =>
    // An endless one that has gone silent is waited for, to see whether it is stuck.
    (session.now.time > deadline && (ends || session.lastRead > deadline - ENDLESS.read / 2)) ||
    (!session.child.ended &&
      isOverdue(session, profile, Math.max(session.lastRead, start), silence));
  return async (goal, perStep) =>
    (session.delivered >= goal ||
      (await session.read(Infinity, () => session.delivered >= goal || gaveUp(), perStep))) &&
    !gaveUp();
}

/** @param {Profile} profile @returns {number} Bytes past which no more needs to be read. */
export const enoughOf = ({ ends, bytes }) =>
  ends ? 2 * bytes + 2 ** 20 : Math.min(bytes, KEPT_BYTES);

/**
 * A reader that is late, then slow, and slow again at the end, where a last write may be left queued.
 * @param {Command} command
 * @param {Profile} profile
 * @param {Route & { least?: number }} how
 */
export function recordLateReader(command, profile, { least = 0, ...route }) {
  const { ends, bytes, fillsPipe, writing, lingering, startUp } = profile;
  const nearlyFull = profile.needsFiller && route.destination !== "socket";
  return Session.record({ ...command, ...route, nearlyFull }, async (session) => {
    // The filler hides the first byte, so the stall must cover the start-up too.
    if (!nearlyFull) await awaitOutput(session, profile);
    const expected = writing + (nearlyFull ? startUp : 0);
    if (fillsPipe)
      await stallPast(session, profile, {
        expected,
        least: Math.max(least, ends ? 0 : ENDLESS.stall),
      });

    const readTo = patientReader(session, profile);
    // The last stall leaves the end of the output with no room in the pipe.
    const lastStall = bytes - PIPE_BYTES - 2 * SLOW_READ;
    const stallsAgain =
      ends && route.destination === "pipe" && route.watched !== "both" && lastStall > 0;
    await readTo(Math.min(SLOW_BYTES, stallsAgain ? lastStall : enoughOf(profile)), SLOWEST_READ);
    if (!ends) return readTo(enoughOf(profile));
    await readTo(bytes - SLOW_BYTES - 2 ** 22);
    await readTo(bytes - SLOW_BYTES, 4 * PIPE_BYTES);
    if (stallsAgain && (await readTo(lastStall, SLOW_READ)) && !session.end) {
      await session.stall(SLACK.stall * lingering + MARGIN.stall / 2);
    }
    await readTo(bytes, SLOW_READ);
    return readTo(enoughOf(profile));
  });
}

/**
 * After its writes have begun to fail, a command that ends may still finish its work. An endless
 * one may learn of a failure only at the write after it.
 * @param {Session} session
 * @param {Profile} profile
 * @param {number} leftAfter Seconds from its first byte; negative if before that.
 */
function awaitEnd(session, profile, leftAfter) {
  const { ends, writes, writing, startUp } = profile;
  const [next = 0, second = next] = writes.filter((time) => time > leftAfter);
  const needed = (ends ? writing : second) + (leftAfter < 0 ? startUp : 0);
  const from = session.now.time;
  return session.stall(Infinity, () => isOverdue(session, profile, from, needed));
}

/**
 * A reader like `head`. Output that all fits the pipe could be written before any reader has had time
 * to leave, so for that it leaves first, like `true`.
 * @param {Command} command
 * @param {Profile} profile
 * @param {Route} route
 */
export function recordLeavingReader(command, profile, route) {
  const readerGone = profile.bytes <= PIPE_BYTES;
  return Session.record({ ...command, ...route, readerGone }, async (session) => {
    if (readerGone) return awaitEnd(session, profile, -1);
    await awaitOutput(session, profile);
    const first = session.now.time;
    // A write that is waiting for room in a socket fails in its own way, with ECONNRESET.
    if (route.destination === "socket") {
      const enough = first + Math.min(SLACK.stall * profile.writing, SOCKET_FILL_SECONDS) + 0.1;
      await session.stall(
        2 * SOCKET_FILL_SECONDS,
        () => session.now.time > enough && !session.now.running,
      );
    }
    session.leave();
    return awaitEnd(session, profile, session.now.time - first);
  });
}

/** @param {Command} command @param {Profile} profile */
export const recordFullDisk = (command, profile) =>
  Session.record({ ...command, destination: "full disk", readerGone: true }, (session) =>
    awaitEnd(session, profile, -1),
  );
