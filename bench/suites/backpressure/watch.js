// --watch: one program live, the runtimes side by side.
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { BadInput } from "../../base/errors.js";
import { size } from "../../base/numbers.js";
import { MEMORY_CAP } from "../../process/limits.js";
import { list, paragraph, table } from "../../report/document.js";
import { drawBar, toTerminal } from "../../report/terminal.js";
import { describeProgram, findLessons } from "../lessons.js";
import { FILL_TIMEOUT, leave, stallAndResume } from "./experiments.js";

/** @import { Session } from "../../probe/session.js" */
/** @import { Lesson } from "../lessons.js" */

/** A short first read: the lessons that eat memory must live to see the stall. Others may be short, and get none. */
const BEFORE = 0.3;
const REDRAW_MS = { terminal: 100, plain: 1000 };
/** Seconds without a key after which the run ends: an endless writer must not be left running. */
const KEY_TIMEOUT = 120;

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

/** @param {Session} session */
function column({ child, history, stalled, leftAt, now, end }) {
  const earlier = history.findLast(({ time }) => time < now.time - 0.25) ?? now;
  const offered = Math.max(now.offered, now.delivered);
  let program = now.turns > earlier.turns ? "loop turning" : "loop held up";
  if (end) program = child.capped ? "at memory cap" : `ended: ${end.signal ?? end.status}`;
  return {
    reader: leftAt !== undefined ? "gone" : stalled ? "STALLED" : "reading",
    program,
    offered: size(offered),
    delivered: size(now.delivered),
    backlog: size(offered - now.delivered),
    memory: size(now.memory),
    "": drawBar(now.memory / MEMORY_CAP.bytes, 16).padEnd(16, "·"),
  };
}

/** @param {string} name @param {Session} session @returns {string[]} What would puzzle a viewer. */
function explanations(name, { now, history, leftAt }) {
  const atLeaving = history.find(({ time }) => time >= (leftAt ?? Infinity)) ?? now;
  return [
    now.offered - now.delivered > 2 * now.memory &&
      leftAt === undefined &&
      `${name}: the backlog is larger than the memory, because the queue holds the same buffer many times, not copies.`,
    now.memory - atLeaving.memory > 16 * 2 ** 20 &&
      `${name}: memory climbs with the reader gone. A write has failed, but the loop never yields, so the error is never delivered and later writes queue behind it.`,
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
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {Set<string>} */
  const notes = new Set();
  let drawn = { at: 0, lines: 0 };

  function draw() {
    const shown = [...sessions].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    const columns = shown.map(([, session]) => column(session));
    const rows = Object.keys(columns[0] ?? {}).map((key) => ({
      cells: [key, ...columns.map((cells) => Reflect.get(cells, key))],
    }));
    for (const note of shown.flatMap((pair) => explanations(...pair))) notes.add(note);
    const blocks = [
      table(["", ...shown.map(([runtime]) => runtime)], 1, rows),
      ...(notes.size > 0 ? [list([...notes])] : []),
      ...(keys ? [paragraph("Take over the reader: s stalls, r resumes, c closes, q quits.")] : []),
    ];
    const title = `${name}: the reader reads, stalls, resumes and leaves`;
    const frame = `${toTerminal({ title, blocks, records: [] }, { colour: live && !process.env.NO_COLOR })}\n`;
    stdout.write(live && drawn.lines > 0 ? `\x1b[${drawn.lines}F\x1b[J${frame}` : frame);
    drawn = { at: performance.now(), lines: frame.split("\n").length - 1 };
  }

  /** @param {string} runtime @param {Session} session */
  return async (runtime, session) => {
    sessions.set(runtime, session);
    session.onSample = () => {
      if (performance.now() - drawn.at > REDRAW_MS[live ? "terminal" : "plain"]) draw();
    };
    session.cutShort = () => keys !== undefined && keys.pressed !== "script";
    // Start-up times differ, and the columns should move in step.
    const allReady = () =>
      [...sessions.values()].every(({ delivered, end }) => delivered > 0 || end);
    await session.read(FILL_TIMEOUT, allReady, endless ? undefined : 1);
    await stallAndResume(session, { before: endless ? BEFORE : 0, stall: seconds, after: seconds });
    if (!session.end && !session.cutShort()) await leave(session);
    if (keys && session.cutShort()) {
      session.cutShort = undefined;
      await followKeys(session, keys);
    }
    draw();
  };
}
