// The readers that a command meets in a check: prompt, late and leaving. judge/ says what their recordings mean.

import { itemAt } from "../../base/lists.js";
import { allowanceFor } from "../../probe/reference.js";
import { isBusy, recent } from "../../probe/samples.js";
import { Session } from "../../probe/session.js";
import { enoughOf, hasHadEnoughCpu, memoryLimit, PIPE_BYTES } from "../profile.js";

/** @import { Command } from "../../probe/reference.js" */
/** @import { Route } from "../plan.js" */
/** @import { Profile } from "../profile.js" */

/** A command is given these multiples of its reference's time, because hosts' speeds wander and a pipe costs more than a file. */
const SLACK = { stall: 1.15, wait: 1.5, starved: 8 };
/** These seconds are added for what does not scale, such as a timer before an exit or a slow start. */
const MARGIN = { stall: 0.4, growing: 5, start: 10, crawling: 30 };
/** Growth by this much in this long is a queue, and not a heap settling. */
const GROWTH = { bytes: 2 ** 19, seconds: 0.3 };
/** An endless writer is stalled for long enough that a queue shows, and then read for a while. Both are in seconds. */
const ENDLESS = { stall: 1.5, read: 2 };
/** A busy command is stalled for at least this many seconds, so that a spin has time to show. */
const SPIN_STALL = 1.3;
/** A socket is given at most this long to fill before its reader leaves. */
const SOCKET_FILL_SECONDS = 0.5;
/** A slow reader takes this many bytes at a time. The number is odd, so that writes are cut at odd places. */
const SLOW_READ = 12_289;
/** This is just over a page, so that nearly every write comes up short. */
const SLOWEST_READ = 4099;
/** This much at each end of the output is read slowly. It is more than a socket holds. */
const SLOW_BYTES = 6 * PIPE_BYTES;

/**
 * Returns true if the command has had its time. A command that is waiting for a CPU, with work still to do, has not.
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
 * @returns {(goal: number, perStep?: number) => Promise<boolean>} A function that reads up to the goal, and returns false if the command is stuck.
 */
export function patientReader(session, profile) {
  const { ends, seconds, silence } = profile;
  const deadline =
    session.now.time + (ends ? SLACK.starved * seconds + MARGIN.crawling : ENDLESS.read);
  const start = session.now.time;
  const gaveUp = () =>
    // An endless command that has gone silent is waited for, to see whether it is stuck.
    (session.now.time > deadline && (ends || session.lastRead > deadline - ENDLESS.read / 2)) ||
    (!session.child.ended &&
      isOverdue(session, profile, Math.max(session.lastRead, start), silence));
  return async (goal, perStep) =>
    (session.delivered >= goal ||
      (await session.read(Infinity, () => session.delivered >= goal || gaveUp(), perStep))) &&
    !gaveUp();
}

/**
 * This reader is late and then slow. It is slow again at the end, where a last write may be left queued.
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
 * @param {number} leftAfter The seconds from its first byte until the reader left. It is negative if the reader left first.
 */
function awaitEnd(session, profile, leftAfter) {
  const { ends, writes, writing, startUp } = profile;
  const [next = 0, second = next] = writes.filter((time) => time > leftAfter);
  const needed = (ends ? writing : second) + (leftAfter < 0 ? startUp : 0);
  const from = session.now.time;
  return session.stall(Infinity, () => isOverdue(session, profile, from, needed));
}

/**
 * This reader leaves after one byte, like `head`. Output that fits the pipe could all be written
 * before that, so in that case the reader leaves first, like `true`.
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
