// This file draws the screen of --watch, with one column for each runtime.
import { itemAt } from "../../base/lists.js";
import { size } from "../../base/numbers.js";
import { fit } from "../../base/text.js";
import { isBusy, recent } from "../../check/index.js";
import { MEMORY_CAP } from "../../process/limits.js";
import { list, paragraph, table } from "../../report/document.js";
import { toTerminal } from "../../report/terminal.js";
import { drawBar } from "../../report/terminal-table.js";
import { activityOf, SLOW_MOTION } from "./activity.js";

/** @import { Watched } from "./activity.js" */
/** @import { Keys } from "./keys.js" */

/** A terminal is redrawn in place. Any other output gets each frame below the last, so it gets fewer. */
const REDRAW_MS = { terminal: 100, plain: 1000 };
/** The CPU and the event loop are judged over this many seconds, plus a pause in slow motion. */
const LATELY = 0.25;
/** A crash message is cut to two lines, so that the display fits a terminal of 24 rows. */
const LONGEST_CRASH = 130;

const PROMPTS = {
  unstarted:
    "Nothing is running yet. Press r to start with a reader that reads, or s to start with one that is stalled. Press q to quit.",
  running: "Keys: s stalls the reader, r resumes it, c closes it, n starts anew, q quits.",
  ended: "Every program has ended. Press n to start anew, or q to quit.",
};
const SLOWED = "the program is slowed down, so that you can watch memory grow.";

/** @param {Watched} watched */
function column(watched) {
  const { history, stalled, leftAt, now, end, child } = watched.session;
  const seconds = LATELY + (watched.isSlowed ? SLOW_MOTION.longestPause : 0);
  const lately = recent(history.length > 0 ? history : [now], seconds);
  // The longer time of slow motion can reach back to turns from before the program's first write.
  const since =
    (watched.isSlowed && lately.find(({ offered }) => offered > 0)) || itemAt(lately, 0);
  const offered = Math.max(now.offered, now.delivered);
  /** @param {string} text */
  const whileAlive = (text) => (end || child.capped || watched.isOver ? "-" : text);
  return {
    reader: leftAt === undefined ? whileAlive(stalled ? "STALLED" : "reading") : "gone",
    program: activityOf(watched),
    CPU: whileAlive(watched.isSlowed ? "slowed down" : isBusy(lately) ? "busy" : "mostly idle"),
    "event loop": whileAlive(now.turns > since.turns ? "turning" : "held up"),
    offered: size(offered),
    delivered: size(now.delivered),
    backlog: size(offered - now.delivered),
    memory: size(now.memory),
    "": drawBar(now.memory / MEMORY_CAP.bytes, 16).padEnd(16, "·"),
  };
}

/** @param {Watched} watched @returns {string[]} Notes on whatever would puzzle a viewer. */
function explanations(watched) {
  const { session, crash, isOver } = watched;
  const { now, history, leftAt, child, end } = session;
  const backlog = now.offered - now.delivered;
  const hasReader = leftAt === undefined;
  const queuesWithoutTurns =
    activityOf(watched) === "queues" &&
    history.every(
      ({ time, offered, turns }) => offered === 0 || time < (leftAt ?? 0) || turns === now.turns,
    );
  return [
    hasReader &&
      queuesWithoutTurns &&
      !session.stalled &&
      "the program queues though its reader reads. The pipe was full for a moment, and only the event loop can empty the queue.",
    hasReader &&
      backlog > 2 * now.memory &&
      "the backlog is larger than the memory, because the queue holds the same buffer many times, not copies.",
    !hasReader &&
      queuesWithoutTurns &&
      "the program queues for a reader that has gone. It could learn that only from the event loop, which never gets a turn.",
    child.capped && `stopped at ${size(MEMORY_CAP.bytes)}, before it could fill the machine.`,
    hasReader &&
      Boolean(isOver && end && !child.capped) &&
      backlog > 0 &&
      "the program ended with a backlog, so those bytes are lost.",
    crash !== undefined && fit(`crashed with ${crash}`, LONGEST_CRASH),
  ].filter((text) => text !== false);
}

export const isLive = () => Boolean(process.stdout.isTTY) && process.env.TERM !== "dumb";

export class Display {
  /** @type {Map<string, Watched>} The latest run on each runtime, by the runtime's name. */
  columns = new Map();
  /** @type {Map<string, Set<string>>} Each note, and the runtimes of which it has been true. */
  #notes = new Map();
  #drawn = { at: 0, lines: 0 };
  #title;
  #order;
  #keys;

  /**
   * @param {string} title
   * @param {string[]} order The runtimes' names, from left to right.
   * @param {Keys} keys
   */
  constructor(title, order, keys) {
    this.#title = title;
    this.#order = order;
    this.#keys = keys;
    process.stdout.on("error", () => {});
  }

  /** Gives a runtime's column to a new run. @param {string} runtime @param {Watched} watched */
  show(runtime, watched) {
    this.columns.set(runtime, watched);
    for (const runtimes of this.#notes.values()) runtimes.delete(runtime);
  }

  get isOver() {
    return [...this.columns.values()].every(({ isOver }) => isOver);
  }

  #prompt() {
    const { isListening, hasQuit, reader } = this.#keys;
    if (!isListening || hasQuit) return undefined;
    if (reader === "unstarted") return PROMPTS.unstarted;
    if (!this.isOver) return PROMPTS.running;
    return reader === "script" ? undefined : PROMPTS.ended;
  }

  /** A note stays once it has been true, so that it does not flicker. */
  #updateNotes() {
    for (const [runtime, watched] of this.columns) {
      this.#notes.get(SLOWED)?.delete(runtime);
      for (const note of [...explanations(watched), ...(watched.isSlowed ? [SLOWED] : [])])
        this.#notes.set(note, (this.#notes.get(note) ?? new Set()).add(runtime));
    }
    return [...this.#notes]
      .filter(([, runtimes]) => runtimes.size > 0)
      .map(
        ([note, runtimes]) =>
          `${this.#order.filter((one) => runtimes.has(one)).join(", ")}: ${note}`,
      );
  }

  /** @param {string[]} notes */
  #frame(notes) {
    const runtimes = this.#order.filter((runtime) => this.columns.has(runtime));
    const columns = runtimes.map((name) => column(/** @type {Watched} */ (this.columns.get(name))));
    const rows = Object.keys(columns[0] ?? {}).map((key) => ({
      cells: [key, ...columns.map((cells) => Reflect.get(cells, key))],
    }));
    const prompt = this.#prompt();
    const blocks = [
      ...(rows.length > 0 ? [table(["", ...runtimes], 1, rows)] : []),
      ...(notes.length > 0 ? [list(notes)] : []),
      ...(prompt ? [paragraph(prompt)] : []),
    ];
    const colour = isLive() && !process.env.NO_COLOR;
    return `${toTerminal({ title: this.#title, blocks, records: [] }, { colour })}\n`;
  }

  draw() {
    const notes = this.#updateNotes();
    const heightOf = (/** @type {string} */ text) => text.split("\n").length - 1;
    let frame = this.#frame(notes);
    // A frame that is taller than the terminal cannot be redrawn in place, so the oldest notes go.
    while (heightOf(frame) >= (process.stdout.rows || Infinity) && notes.shift())
      frame = this.#frame(notes);
    const { lines } = this.#drawn;
    process.stdout.write(isLive() && lines > 0 ? `\x1b[${lines}F\x1b[J${frame}` : frame);
    this.#drawn = { at: performance.now(), lines: heightOf(frame) };
  }

  drawIfDue() {
    if (performance.now() - this.#drawn.at > REDRAW_MS[isLive() ? "terminal" : "plain"])
      this.draw();
  }
}
