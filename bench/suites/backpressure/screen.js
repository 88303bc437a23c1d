// This file draws the picture of --watch as text that fits a terminal of a given size.
import stringWidth from "string-width";
import { size } from "../../base/numbers.js";
import { cleanText, fit, wrapLines } from "../../base/text.js";
import { DERIVED, gaugesOf } from "./lane.js";

/** @import { View } from "./lane.js" */

/**
 * @typedef {object} Screen
 * @property {string} title
 * @property {{ runtime: string, view: View }[]} lanes
 * @property {string[]} notes The most important comes first.
 * @property {string[]} prompts Ways to say what the keys do, from the longest to the shortest.
 */

/** The picture gains nothing from more columns than this. */
const WIDEST = 79;
const LONGEST_NAME = 10;
/** These are the shares of the width for the program, the queue and the pipe. The reader has the rest. */
const SHARES = [0.26, 0.3, 0.25];
const HEADINGS = ["program", "queue", "pipe", "reader"];
const LEGEND = `${DERIVED} Derived, not measured. The queue has a log scale.`;

/** @param {string} text @param {number} width */
function pad(text, width) {
  const cut = fit(text, width);
  return cut + " ".repeat(Math.max(width - stringWidth(cut), 0));
}

/** @param {number} level From 0 to 1. @param {number} width @param {string} mark */
function gauge(level, width, mark) {
  const room = Math.max(width, 1);
  // A gauge looks empty or full only if it is.
  const marks = level < 1 ? Math.min(Math.ceil(level * room), room - 1) : room;
  return mark.repeat(marks).padEnd(room, "·");
}

/**
 * Returns the lines of one lane, from the most to the least needed.
 * @param {View} view
 * @param {number[]} widths Each includes the arrow that follows.
 */
function drawLane(view, [program = 0, queue = 0, pipe = 0]) {
  const { frame, state, doing, isTurning, lost, reader, flows } = view;
  const { queueLevel, queueText, pipeLevel, pipeText, pipeDetail } = gaugesOf(view);
  const [written, sent, read] = flows.map((isFlowing) => (isFlowing ? " → " : "   "));
  const hasEnded = state === "ended";
  const picture = [
    pad(hasEnded ? state : `${state}${DERIVED}`, program - 3) + written,
    gauge(queueLevel, queue - 3, lost ? "x" : "█") + sent,
    `[${gauge(pipeLevel, pipe - 5, "█")}]${read}`,
    reader === "stalled" ? "STALLED" : reader,
  ];
  const loop = `loop ${isTurning ? "turning" : "stopped"}`;
  const figures = [
    pad(hasEnded ? doing.replace(/^at the |, .*/, "") : loop, program - 1),
    pad(queueText, queue - 1),
    pad(frame.isFull ? `${pipeDetail} ${pipeText}`.trim() : pipeText, pipe - 1),
    size(frame.delivered),
  ];
  const memory = `${size(frame.memory)} of memory`;
  return [picture.join(""), figures.join(" "), hasEnded ? "" : `${doing}; ${memory}`];
}

/**
 * Returns the screen's lines. Where there is too little room, the least needed are left out.
 * @param {Screen} screen
 * @param {{ columns: number, rows: number }} room
 */
export function drawScreen({ title, lanes, notes, prompts }, { columns, rows }) {
  // Some terminals wrap as soon as the last column is written.
  const width = Math.max(Math.min(columns - 1, WIDEST), 1);
  const names = lanes.map(({ runtime }) => cleanText(runtime));
  const indent = Math.min(Math.max(0, ...names.map((name) => stringWidth(name))), LONGEST_NAME) + 1;
  const widths = SHARES.map((share) => Math.max(Math.floor(share * (width - indent)), 6));
  const headings = HEADINGS.map((text, i) => pad(text, widths[i] ?? text.length)).join("");
  const prompt = prompts.find((text) => text.length <= width) ?? prompts.at(-1);
  const top = [cleanText(title), ...(lanes.length > 0 ? [" ".repeat(indent) + headings] : [])];
  const bottom = prompt ? wrapLines(prompt, width) : [];

  let left = rows - top.length - bottom.length;
  /** @param {number} lines @returns {boolean} True if there was room, which is then taken. */
  function reserve(lines) {
    if (lines > left) return false;
    left -= lines;
    return true;
  }
  left -= lanes.length;
  const hasFigures = reserve(lanes.length);
  const legend = lanes.length > 0 && reserve(1) ? [LEGEND] : [];
  const wrapped = notes.map((note) => wrapLines(note, width));
  const shownNotes = wrapped.filter((lines) => reserve(lines.length)).flat();
  const hasDetails = hasFigures && reserve(lanes.length);
  const gap = hasDetails && reserve(lanes.length) ? [""] : [];

  const height = 1 + Number(hasFigures) + Number(hasDetails);
  const body = lanes.flatMap(({ view }, i) => [
    ...drawLane(view, widths)
      .slice(0, height)
      .map((line, row) => `${pad(row === 0 ? `${names[i]}` : "", indent - 1)} ${line}`),
    ...gap,
  ]);
  return [...top, ...body, ...legend, ...shownNotes, ...bottom]
    .slice(0, Math.max(rows, 1))
    .map((line) => fit(line.trimEnd(), width));
}
