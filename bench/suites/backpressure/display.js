// This file keeps the picture of --watch up to date on stdout.
import { fit } from "../../base/text.js";
import { errorOf, puzzlesOf, viewsOf } from "./lane.js";
import { drawScreen } from "./screen.js";

/** @import { Keys } from "./keys.js" */
/** @import { Take } from "./take.js" */

/** A terminal is redrawn in place. Any other output gets each frame below the last, so it gets fewer. */
const REDRAW_MS = { terminal: 100, plain: 1000 };
/** A crash message is cut to about two lines, so that it leaves room for the picture. */
const LONGEST_CRASH = 130;
/** The report that follows the last picture takes this many rows, and must not push it out of view. */
const REPORT_ROWS = 3;

const PROMPTS = {
  unstarted: [
    "Nothing is running yet. Press s to start with a reader that is stalled, or r to start with one that reads. Press q to quit.",
  ],
  running: [
    "Keys: s stalls the reader, r resumes it, c closes it, n starts anew, q quits.",
    "Keys: s stall, r resume, c close, n anew, q quit.",
  ],
  unread: ["Every program has ended. Press r to read the pipe, n to start anew, or q to quit."],
  ended: ["Every program has ended. Press n to start anew, or q to quit."],
};

export const isLive = () => Boolean(process.stdout.isTTY) && process.env.TERM !== "dumb";

export class Display {
  /** @type {Take | undefined} */
  take;
  /** How many lines of the last picture the next one must replace. */
  #height = 0;
  #timer;
  #title;
  #order;
  #keys;

  /**
   * @param {string} title
   * @param {string[]} order The runtimes' names, from top to bottom.
   * @param {Keys} keys
   */
  constructor(title, order, keys) {
    this.#title = title;
    this.#order = order;
    this.#keys = keys;
    process.stdout.on("error", () => {});
    // A terminal that is resized wraps its lines anew, so the last picture's height is not known.
    process.stdout.on("resize", this.#clear);
    this.#timer = setInterval(() => this.#draw(), REDRAW_MS[isLive() ? "terminal" : "plain"]);
  }

  #clear = () => {
    if (isLive()) process.stdout.write("\x1b[H\x1b[J");
    this.#height = 0;
  };

  #prompts() {
    const { isListening, reader } = this.#keys;
    if (!isListening) return [];
    if (reader === "unstarted") return PROMPTS.unstarted;
    if (reader === "script" || !this.take?.every(({ session }) => session.end))
      return PROMPTS.running;
    return this.take.every(({ isOver }) => isOver) ? PROMPTS.ended : PROMPTS.unread;
  }

  /** @param {string[]} [summaries] These are given only for the last picture. */
  #draw(summaries) {
    const lanes = this.#order.flatMap((runtime) => {
      const replay = this.take?.lanes.get(runtime)?.replay;
      const view = replay && viewsOf(replay).at(-1);
      return view ? { runtime, view, crash: errorOf(replay.ending) } : [];
    });
    const crashes = lanes.flatMap(({ runtime, crash }) =>
      crash ? fit(`${runtime}: crashed with ${crash}`, LONGEST_CRASH) : [],
    );
    const puzzles = [...new Set(lanes.flatMap(({ view }) => puzzlesOf(view)))].map((puzzle) => {
      const puzzling = lanes.filter(({ view }) => puzzlesOf(view).includes(puzzle));
      return `${puzzling.map(({ runtime }) => runtime).join(", ")}: ${puzzle}`;
    });
    const { columns, rows } = process.stdout;
    const lines = drawScreen(
      {
        title: this.#title,
        lanes,
        notes: [...(summaries ?? []), ...crashes, ...puzzles],
        prompts: summaries ? [] : this.#prompts(),
      },
      // The cursor needs a row of its own, or the top of the picture would scroll away.
      { columns: columns || 80, rows: (rows || Infinity) - 1 - (summaries ? REPORT_ROWS : 0) },
    );
    const erase = isLive() && this.#height > 0 ? `\x1b[${this.#height}F\x1b[J` : "";
    process.stdout.write(`${erase}${lines.join("\n")}\n${isLive() ? "" : "\n"}`);
    this.#height = lines.length;
  }

  /** @param {string[] | undefined} summaries What each runtime did. Without them, no last picture is drawn. */
  close(summaries) {
    clearInterval(this.#timer);
    process.stdout.off("resize", this.#clear);
    if (summaries) this.#draw(summaries);
  }
}
