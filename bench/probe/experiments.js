// The three experiments. Each verdict comes from what the program did, never from its name.

import { errorLine } from "../errors.js";
import { MEMORY_CAP } from "../harness/limits.js";
import { figure, size } from "../report/text.js";
import { Session } from "./session.js";

const MiB = 2 ** 20;
/** Seconds allowed for start-up and for filling the output: Deno's console.log can need over one. */
export const FILL_TIMEOUT = 5;
/** Seconds for a program that has noticed its reader's leaving to end. */
const LEAVE_TIMEOUT = 0.6;
/** A program silent for this long, with a reader waiting, has hung. */
const SILENCE = 2;
/** Past either of these a program counts as endless. The second also bounds the disk. */
const ENDLESS = { seconds: 6, bytes: 128 * MiB };
/** More than a pipe, a terminal and a well-behaved stream hold between them. */
const NORMAL_BACKLOG = 256 * 1024;
/** More than a runtime's heap grows by while it only waits. */
const NORMAL_GROWTH = 24 * MiB;
const TIMELINE_POINTS = 60;

/** @typedef {{ verdict: import("./verdicts.js").Verdict, detail: string, code?: "EPIPE" | "EAGAIN" | undefined }} Finding */
/** @typedef {import("./session.js").Moment} Moment */
/** @typedef {import("./session.js").Subject} Subject */

/** @param {Moment} moment */
const hasBacklog = ({ offered, delivered, largest }) =>
  offered - delivered > NORMAL_BACKLOG + 2 * largest;

/**
 * A program that queues may never come back to a pipe that it once found full.
 * @param {Session} session
 */
const untilFull = (session) =>
  session.spend("stall", FILL_TIMEOUT, () => session.output.isFull() || hasBacklog(session.now));

/** @param {string} stderr */
const isCrashReport = (stderr) => /^\s+at |^Bun v\d|^error: Uncaught/m.test(stderr);

/** @param {Session} session @returns {Finding | undefined} */
function crash({ child }) {
  const { ended, capped, stderr, exitDescription } = child;
  if (!ended || capped || ended.status === 0) return undefined;
  const detail = errorLine(stderr) || exitDescription;
  const code = /EPIPE|broken pipe/i.test(detail)
    ? "EPIPE"
    : /EAGAIN/.test(detail)
      ? "EAGAIN"
      : undefined;
  return { verdict: "crashes", detail, code };
}

/**
 * @param {Session} session
 * @param {Moment} from When the output became full.
 * @returns {Finding}
 */
function judgeStall(session, from) {
  const { now, history, child } = session;
  const backlog = now.offered - now.delivered;
  const grown = now.memory - from.memory;
  if (child.capped || hasBacklog(now) || grown > NORMAL_GROWTH) {
    // A queue can reach the cap, or the program its end, before the stall has lasted long.
    const first = history.find((moment) => moment.offered > 0) ?? from;
    const last =
      history.find((moment) => moment.offered === now.offered && moment.memory >= now.memory) ??
      now;
    const rate = (last.memory - first.memory) / MiB / (last.time - first.time);
    return {
      verdict: "queues",
      detail: rate >= 1 && Number.isFinite(rate) ? `${figure(rate)} MiB/s` : size(backlog),
    };
  }
  if (child.ended) return crash(session) ?? { verdict: "exits", detail: "" };

  // The program needs a moment to find the output full, so judge by the second half.
  const half = history.findLast((moment) => moment.time <= (from.time + now.time) / 2) ?? from;
  // Wanting a CPU counts, not getting one: the machine may be busy.
  const late = history.filter(({ time }) => time >= half.time);
  if (late.filter(({ running }) => running).length >= late.length * 0.9) {
    return { verdict: "spins", detail: "" };
  }
  return { verdict: now.turns > half.turns ? "waits" : "blocks", detail: "" };
}

/**
 * The reader reads, stalls, and reads again.
 * @param {Session} session
 * @param {{ before: number, stall: number, after: number }} seconds
 */
export async function stallAndResume(session, { before, stall, after }) {
  if (before > 0) {
    await session.spend("read", FILL_TIMEOUT, () => session.now.delivered > 0);
    await session.spend("read", before);
  }
  const begun = session.now.time;
  const filled = await untilFull(session);
  const from = session.now;
  if (filled) await session.spend("stall", stall);
  /** @type {Finding} */
  const finding =
    filled || session.child.capped
      ? judgeStall(session, from)
      : (crash(session) ?? { verdict: "never fills", detail: "" });
  /** @type {[number, number]} */
  const stalled = [begun, session.now.time];
  if (after > 0) await session.spend("read", after);

  const stride = Math.ceil(session.history.length / TIMELINE_POINTS);
  const timeline = session.history
    .filter((moment, i) => i % stride === 0 || moment === session.now)
    // An API that cannot queue is not counted: it has offered what has arrived.
    .map(
      ({ time, offered, delivered, memory }) =>
        /** @type {[number, number, number, number]} */ ([
          Number(time.toFixed(3)),
          Math.max(offered, delivered),
          delivered,
          memory,
        ]),
    );
  return { ...finding, timeline, stalled };
}

/**
 * The reader goes away while the program has more to say.
 * @param {Session} session
 * @returns {Promise<Finding>}
 */
export async function leave(session) {
  const { child } = session;
  const filled = await untilFull(session);
  if (child.capped) return { verdict: "runs out of memory first", detail: "" };
  if (child.ended) return crash(session) ?? { verdict: "ends first", detail: "" };
  const said = child.stderr.length;
  session.output.leave();
  // A program too slow to fill the output may be a while in coming to its next write.
  await session.spend("stall", filled ? LEAVE_TIMEOUT : SILENCE);

  const { ended, capped, stderr } = session.child;
  if (!ended || capped) {
    return { verdict: "never notices", detail: capped ? `ate ${size(MEMORY_CAP.bytes)}` : "" };
  }
  const finalStderr = stderr.slice(said);
  if (isCrashReport(finalStderr) || (ended.signal && ended.signal !== "SIGPIPE")) {
    return crash(session) ?? { verdict: "crashes", detail: errorLine(stderr) };
  }
  return finalStderr
    ? { verdict: "exits with a message", detail: errorLine(stderr) }
    : { verdict: "dies quietly", detail: "" };
}

/**
 * Reads to the program's end.
 * @param {Session} session
 * @returns {Promise<Finding | undefined>} Why there was no end.
 */
async function readToEnd(session) {
  let heard = session.now;
  const silent = await session.spend("read", ENDLESS.seconds, () => {
    if (session.now.delivered > heard.delivered) heard = session.now;
    return session.now.time - heard.time > SILENCE || session.now.delivered > ENDLESS.bytes;
  });
  const { ended, capped } = session.child;
  if (capped) return { verdict: "runs out of memory first", detail: "" };
  if (!ended)
    return {
      verdict: silent && session.now.delivered <= ENDLESS.bytes ? "hangs" : "never ends",
      detail: "",
    };
  session.step(true);
  return undefined;
}

/**
 * The reader is late: it starts only after the output has been full for a while.
 * @param {Session} session
 * @param {number} lateness Seconds.
 * @param {number} known Bytes that the program is known to write, or 0.
 * @returns {Promise<Finding>}
 */
export async function exitEarly(session, lateness, known) {
  if (session.destination !== "file" && (await untilFull(session)))
    await session.spend("stall", lateness);
  const endless = await readToEnd(session);
  if (endless) return endless;
  const lost = Math.max(known, session.now.offered) - session.now.delivered;
  // An error status can be deliberate, as grep's is; a stack trace is not.
  const crashed = session.child.ended?.signal || isCrashReport(session.child.stderr);
  if (crashed) return crash(session) ?? { verdict: "crashes", detail: "" };
  return lost > 0
    ? { verdict: "loses", detail: size(lost) }
    : { verdict: "all delivered", detail: "" };
}

/**
 * How much a program writes when nothing holds it up.
 * @param {Subject} subject
 * @returns {Promise<number>} 0 if it does not end, or does not write the same amount twice.
 */
export async function usualLength(subject) {
  const measure = () =>
    Session.run({ ...subject, destination: "file" }, async (session) =>
      (await readToEnd(session)) ? 0 : session.now.delivered,
    );
  const first = await measure();
  return first > 0 && first === (await measure()) ? first : 0;
}
