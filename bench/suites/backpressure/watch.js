// --watch: one program live, the runtimes side by side.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { BadInput } from "../../base/errors.js";
import { itemAt } from "../../base/lists.js";
import { size } from "../../base/numbers.js";
import { fit } from "../../base/text.js";
import { isBusy, recent } from "../../check/index.js";
import { crashOf } from "../../probe/symptoms.js";
import { MEMORY_CAP } from "../../process/limits.js";
import { list, paragraph, table } from "../../report/document.js";
import { toTerminal } from "../../report/terminal.js";
import { drawBar } from "../../report/terminal-table.js";
import { describeProgram, findLessons } from "../lessons.js";
import { queuesForNobody, verdictSoFar } from "./activity.js";
import { FILL_TIMEOUT, leave, stallAndResume } from "./experiments.js";
import { judgeStall } from "./verdicts.js";

/** @import { Moment, Recording, Session } from "../../probe/session.js" */
/** @import { Lesson } from "../lessons.js" */
/** @import { Verdict } from "./verdicts.js" */

/** A short first read: the lessons that eat memory must live to see the stall. Others may be short, and get none. */
const BEFORE = 0.3;
const REDRAW_MS = { terminal: 100, plain: 1000 };
/** Seconds without a key after which the run ends: an endless writer must not be left running. */
const KEY_TIMEOUT = 120;
const KEYS = "Take over the reader: s stalls, r resumes, c closes, q quits.";
/** Seconds over which the CPU and the event loop are judged. */
const LATELY = 0.25;
/** Two lines, so that the display fits 24 rows. */
const LONGEST_CRASH = 130;

/** @param {string} wanted A lesson's number or name, or any file. */
export function findProgram(wanted) {
  const lessons = findLessons();
  if (statSync(wanted, { throwIfNoEntry: false })?.isFile())
    return describeProgram(resolve(wanted));
  const word = basename(wanted).replace(/\.[jt]s$/, "");
  const lesson = lessons.find(
    ({ name }) =>
      name === word || name.slice(3) === word || Number.parseInt(name, 10) === Number(word),
  );
  if (lesson) return lesson;
  throw new BadInput(
    `--watch: there is no lesson '${wanted}', and no such file. Choose from: ${lessons.map(({ name }) => name).join(", ")}`,
  );
}

/**
 * @typedef {object} Watched
 * @property {Session} session
 * @property {Moment[]} full The samples since the stalled reader's pipe filled.
 * @property {Verdict | undefined} [seen] How it last met a full pipe.
 * @property {string | undefined} [crash] Its message.
 */

/** @param {Session} session */
function queuesAfterLeaving({ now, history, leftAt }) {
  if (leftAt === undefined) return false;
  return queuesForNobody(now, history.findLast(({ time }) => time <= leftAt) ?? now);
}

/** @param {Watched} watched */
function activityOf({ session, full, crash }) {
  const { child, leftAt, now, end } = session;
  if (child.capped) return "at memory cap";
  if (end) return `${crash ? "crashed" : "ended"}: ${end.signal ?? end.status}`;
  if (leftAt !== undefined) return queuesAfterLeaving(session) ? "queues" : "runs on";
  return verdictSoFar(now, full) ?? (full.length > 0 ? "pipe is full" : "writes");
}

/** @param {Watched} watched */
function column(watched) {
  const { history, stalled, leftAt, now, end } = watched.session;
  const lately = recent(history.length > 0 ? history : [now], LATELY);
  const offered = Math.max(now.offered, now.delivered);
  return {
    reader: leftAt !== undefined ? "gone" : stalled ? "STALLED" : "reading",
    program: activityOf(watched),
    CPU: end ? "-" : isBusy(lately) ? "busy" : "mostly idle",
    "event loop": end ? "-" : now.turns > itemAt(lately, 0).turns ? "turning" : "held up",
    offered: size(offered),
    delivered: size(now.delivered),
    backlog: size(offered - now.delivered),
    memory: size(now.memory),
    "": drawBar(now.memory / MEMORY_CAP.bytes, 16).padEnd(16, "·"),
  };
}

/** @param {Watched} watched @returns {string[]} What would puzzle a viewer. */
function explanations({ session, crash }) {
  const { now, history, leftAt, child } = session;
  const neverTurned = history.every(
    ({ time, turns }) => time < (leftAt ?? 0) || turns === now.turns,
  );
  return [
    now.offered - now.delivered > 2 * now.memory &&
      leftAt === undefined &&
      "the backlog is larger than the memory, because the queue holds the same buffer many times, not copies.",
    queuesAfterLeaving(session) &&
      neverTurned &&
      "it queues for a reader that has gone. Only the event loop could tell it so, and that never gets a turn.",
    child.capped && `stopped at ${size(MEMORY_CAP.bytes)}, before it could fill the machine.`,
    crash !== undefined && fit(`crashed with ${crash}`, LONGEST_CRASH),
  ].filter((text) => text !== false);
}

/** @returns {{ pressed: "script" | "s" | "r" | "c" | "q", at: number } | undefined} Kept up to date. */
function listenForKeys() {
  const { stdin } = process;
  if (!stdin.isTTY) return undefined;
  /** @type {NonNullable<ReturnType<typeof listenForKeys>>} */
  const keys = { pressed: "script", at: performance.now() };
  stdin.setRawMode(true).unref();
  stdin.on("data", (bytes) => {
    // Raw mode delivers Ctrl-C as a key.
    if (bytes.includes("\x03")) process.kill(process.pid, "SIGINT");
    const key = /** @type {const} */ (["s", "r", "c", "q"]).find((letter) =>
      `${bytes}`.toLowerCase().endsWith(letter),
    );
    if (key) Object.assign(keys, { pressed: key, at: performance.now() });
  });
  return keys;
}

/** @param {Session} session @param {NonNullable<ReturnType<typeof listenForKeys>>} keys */
async function followKeys(session, keys) {
  while (!session.end && keys.pressed !== "q" && performance.now() - keys.at < KEY_TIMEOUT * 1000) {
    const key = keys.pressed;
    if (key === "c") session.leave();
    await session[key === "r" ? "read" : "stall"](KEY_TIMEOUT, () => keys.pressed !== key);
  }
}

/**
 * @param {Lesson} program
 * @param {string[]} order The runtimes' names, from left to right.
 * @param {number} seconds Of the stall, and of the reading after it.
 */
export function openDisplay({ name, endless }, order, seconds) {
  const { stdout } = process;
  stdout.on("error", () => {});
  const live = stdout.isTTY && process.env.TERM !== "dumb";
  const keys = live ? listenForKeys() : undefined;
  const isTakenOver = () => keys !== undefined && keys.pressed !== "script";
  /** @type {Map<string, Watched>} */
  const all = new Map();
  /** @type {Map<string, Set<string>>} The runtimes of which each has been true. */
  const notes = new Map();
  let unfinished = 0;
  let drawn = { at: 0, lines: 0 };

  function draw() {
    const shown = [...all].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    const columns = shown.map(([, watched]) => column(watched));
    const rows = Object.keys(columns[0] ?? {}).map((key) => ({
      cells: [key, ...columns.map((cells) => Reflect.get(cells, key))],
    }));
    for (const [runtime, watched] of shown) {
      for (const note of explanations(watched))
        notes.set(note, (notes.get(note) ?? new Set()).add(runtime));
    }
    const said = [...notes].map(
      ([note, runtimes]) => `${order.filter((one) => runtimes.has(one)).join(", ")}: ${note}`,
    );
    const blocks = [
      table(["", ...shown.map(([runtime]) => runtime)], 1, rows),
      ...(said.length > 0 ? [list(said)] : []),
      ...(keys && unfinished > 0 ? [paragraph(KEYS)] : []),
    ];
    const title = `${name}: the reader reads, stalls, resumes and leaves`;
    const frame = `${toTerminal({ title, blocks, records: [] }, { colour: live && !process.env.NO_COLOR })}\n`;
    stdout.write(live && drawn.lines > 0 ? `\x1b[${drawn.lines}F\x1b[J${frame}` : frame);
    drawn = { at: performance.now(), lines: frame.split("\n").length - 1 };
  }

  /** @param {string} runtime @param {Session} session */
  async function follow(runtime, session) {
    /** @type {Watched} */
    const watched = { session, full: [] };
    all.set(runtime, watched);
    unfinished++;
    session.onSample = () => {
      const { now, stalled, leftAt } = session;
      if (leftAt === undefined) {
        if (stalled && session.isFull) watched.full.push(now);
        else watched.full = [];
        watched.seen = verdictSoFar(now, watched.full) ?? watched.seen;
      }
      if (performance.now() - drawn.at > REDRAW_MS[live ? "terminal" : "plain"]) draw();
    };
    session.cutShort = isTakenOver;
    // Start-up times differ, and the columns should move in step.
    const allReady = () =>
      [...all.values()].every(({ session }) => session.delivered > 0 || session.end);
    await session.read(FILL_TIMEOUT, allReady, endless ? undefined : 1);
    await stallAndResume(session, { before: endless ? BEFORE : 0, stall: seconds, after: seconds });
    if (!session.end && !isTakenOver()) await leave(session);
    if (keys && isTakenOver()) {
      session.cutShort = undefined;
      await followKeys(session, keys);
    }
  }

  /** @param {string} runtime @param {Recording} recording */
  function conclude(runtime, recording) {
    const watched = all.get(runtime);
    if (watched) watched.crash = crashOf(recording, [])?.message;
    unfinished--;
    if (live || unfinished === 0) draw();
    const finding = judgeStall(recording);
    // A key may have cut short the stall that it is judged by, and a spin's garbage passes for a queue.
    if (!isTakenOver() && (recording.cap || watched?.seen !== "spins")) return finding;
    const verdict = watched?.seen ?? "not seen";
    return verdict === finding.verdict ? finding : { ...finding, verdict, detail: "" };
  }

  return (/** @type {string} */ runtime) => ({
    follow: (/** @type {Session} */ session) => follow(runtime, session),
    conclude: (/** @type {Recording} */ recording) => conclude(runtime, recording),
  });
}
