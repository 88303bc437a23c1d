// --watch: one lesson live, the runtimes side by side.
import { basename } from "node:path";
import { BadInput } from "../../errors.js";
import { findLessons } from "../../harness/lessons.js";
import { MEMORY_CAP } from "../../harness/limits.js";
import { FILL_TIMEOUT, leave, stallAndResume } from "../../probe/experiments.js";
import { table } from "../../report/document.js";
import { drawBar, toTerminal } from "../../report/terminal.js";
import { size } from "../../report/text.js";

/** A short first read: the lessons that eat memory must live to see the stall. */
const BEFORE = 0.3;
const REDRAW_MS = { terminal: 100, plain: 1000 };

/** @param {string} wanted A number, a name or a path. */
export function findLesson(wanted) {
  const lessons = findLessons();
  const word = basename(wanted).replace(/\.[jt]s$/, "");
  const lesson = lessons.find(
    ({ name }) =>
      name === word || name.slice(3) === word || Number.parseInt(name, 10) === Number(word),
  );
  if (lesson) return lesson;
  throw new BadInput(
    `--watch: there is no lesson '${wanted}'. Choose from: ${lessons.map(({ name }) => name).join(", ")}`,
  );
}

/** @param {import("../../probe/session.js").Session} session */
function column({ child, history, manner, now, output }) {
  const earlier = history.findLast(({ time }) => time < now.time - 0.25) ?? now;
  const offered = Math.max(now.offered, now.delivered);
  let program = now.turns > earlier.turns ? "loop turning" : "loop held up";
  if (child.ended) program = child.capped ? "at memory cap" : "ended";
  return {
    reader: output.gone ? "gone" : manner === "read" ? "reading" : "STALLED",
    program,
    offered: size(offered),
    delivered: size(now.delivered),
    backlog: size(offered - now.delivered),
    memory: size(now.memory),
    "": drawBar(now.memory / MEMORY_CAP.bytes, 16).padEnd(16, "·"),
  };
}

/**
 * @param {string} title
 * @param {string[]} order The runtimes' names, from left to right.
 * @param {number} seconds Of the stall, and of the reading after it.
 */
export function openDisplay(title, order, seconds) {
  const { stdout } = process;
  const live = stdout.isTTY && process.env.TERM !== "dumb";
  /** @type {Map<string, import("../../probe/session.js").Session>} */
  const sessions = new Map();
  let drawn = { at: 0, lines: 0 };

  function draw() {
    const shown = [...sessions].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    const columns = shown.map(([, session]) => column(session));
    const rows = Object.keys(columns[0] ?? {}).map((key) => ({
      cells: [key, ...columns.map((one) => Reflect.get(one, key))],
    }));
    const blocks = [table(["", ...shown.map(([name]) => name)], 1, rows)];
    const frame = `${toTerminal({ title, blocks, records: [] }, { colour: live && !process.env.NO_COLOR })}\n`;
    stdout.write(live && drawn.lines > 0 ? `\x1b[${drawn.lines}F\x1b[J${frame}` : frame);
    drawn = { at: performance.now(), lines: frame.split("\n").length - 1 };
  }

  /** @param {string} name @param {import("../../probe/session.js").Session} session */
  return async (name, session) => {
    sessions.set(name, session);
    session.onStep = () => {
      if (performance.now() - drawn.at > REDRAW_MS[live ? "terminal" : "plain"]) draw();
    };
    // Start-up times differ, and the columns should move in step.
    await session.spend("read", FILL_TIMEOUT, () =>
      [...sessions.values()].every(({ now, child }) => now.delivered > 0 || child.ended),
    );
    const finding = await stallAndResume(session, {
      before: BEFORE,
      stall: seconds,
      after: seconds,
    });
    if (!session.child.ended) await leave(session);
    draw();
    return finding;
  };
}
