// Draws a table, and the bars in its rows, within the 80 columns of a terminal.
import stringWidth from "string-width";
import { itemAt } from "../base/lists.js";
import { cleanText, wrapLines } from "../base/text.js";
import { terminalColourOf } from "./colours.js";

/** @import { Row, RowBar, Table } from "./document.js" */

/** @typedef {(code: number, text: string) => string} Paint Applies an ANSI style, if colour is on. */

export const WIDTH = 80;
const GAP = 2;
/** A column's title wraps beyond this width, unless the cells below it are wider. */
const LONGEST_TITLE = 14;
/** A longer name wraps, to leave room for its bar. */
const LONGEST_NAME = 34;
const TONES = { good: 32, doubtful: 33, bad: 31 };
const BAR = { least: 4, most: 24 };

/** This sentence explains the intervals in a short report's table. */
export const INTERVAL_KEY = "Ranges and ▒─ show 95% intervals.";

/** @param {number} share From 0 to 1. @param {number} width */
export function drawBar(share, width) {
  const eighths = Math.max(1, Math.round(Math.min(share, 1) * width * 8));
  return "█".repeat(eighths >> 3) + (" ▏▎▍▌▋▊▉"[eighths % 8] ?? "").trim();
}

/**
 * Draws a bar that is solid up to the low end of its interval, and shaded from there to its mean. A
 * whisker goes on to the high end, and ends in an arrow if it is cut off. An interval narrower than
 * one character is not drawn.
 * @param {RowBar} bar
 * @param {number} width
 */
function drawWithInterval({ share, range }, width) {
  const [low = 0, high = 0] = range?.map((end) => Math.min(end, 1) * width) ?? [];
  if (high - low < 1) return drawBar(share, width);
  const drawn = "█"
    .repeat(Math.round(low))
    .padEnd(Math.round(share * width), "▒")
    .padEnd(Math.round(high), "─");
  return range && range[1] > 1 ? `${drawn.slice(0, -1)}→` : drawn;
}

/** @param {Table} table @returns {number[]} The least width of each column that wraps no cell. */
const leastWidths = ({ columns, rows }) =>
  columns.map(({ title, below = "" }, i) => {
    const cells = rows.map((row) => ("cells" in row && row.cells[i]) || "");
    return Math.max(
      ...[...title.split(" "), below, ...cells].map((text) => stringWidth(cleanText(text))),
      1,
    );
  });

/** @param {number[]} widths @param {number} gap @returns {number} The width of those columns. */
const totalOf = (widths, gap) => widths.reduce((sum, width) => sum + width + gap, -gap);

/** @param {Table} table A dense one. @returns {boolean} True if each of its rows fits on a line. */
export const fitsTerminal = (table) => totalOf(leastWidths(table), 1) <= WIDTH;

/**
 * Narrows the widest column until the table fits. The bars get whatever room is left.
 * @param {Table} table
 */
function layOut(table) {
  const widths = leastWidths(table);
  const hasBars = table.rows.some((row) => "bar" in row);
  if (hasBars) widths[0] = Math.min(itemAt(widths, 0), LONGEST_NAME);
  const gap = table.dense && totalOf(widths, GAP) > WIDTH ? 1 : GAP;
  const spare = () => WIDTH - totalOf(widths, gap);
  for (const [i, { title }] of table.columns.entries()) {
    const extra =
      Math.min(stringWidth(title), i === 0 ? LONGEST_NAME : LONGEST_TITLE) - itemAt(widths, i);
    if (extra > 0 && extra <= spare()) widths[i] = itemAt(widths, i) + extra;
  }
  while (spare() < 0 && Math.max(...widths) > 1) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = widest - 1;
  }
  const barWidth = Math.min(spare() - gap, BAR.most);
  return { widths, gap, barWidth: barWidth >= BAR.least ? barWidth : 0 };
}

/** @typedef {{ lines: string[], width: number, right?: boolean }} Box A cell or a bar, ready to print. */

/** @param {Box[]} boxes @param {number} gap @returns {string} The lines that they make side by side. */
function join(boxes, gap) {
  const height = Math.max(1, ...boxes.map(({ lines }) => lines.length));
  return Array.from({ length: height }, (_, y) =>
    boxes
      .map(({ lines, width, right }) => {
        const text = lines[y] ?? "";
        const space = " ".repeat(Math.max(width - stringWidth(text), 0));
        return right ? space + text : text + space;
      })
      .join(" ".repeat(gap))
      .trimEnd(),
  ).join("\n");
}

/** @param {Table} table @param {Paint} paint */
export function drawTable(table, paint) {
  const { columns, rows } = table;
  const { widths, gap, barWidth } = layOut(table);

  /** @param {Exclude<Row, { group: string }>} row */
  function drawRow({ cells, tones = [], bar, note }) {
    /** @type {Box[]} */
    const boxes = cells.map((cell, i) => {
      const [width, tone] = [widths[i] ?? WIDTH, tones[i]];
      // Wrapping would strip the indent of a cell that fits.
      const text = cleanText(cell);
      const lines = (stringWidth(text) > width ? wrapLines(text, width) : [text]).map((line) =>
        tone ? paint(TONES[tone], line) : line,
      );
      return { lines, width, right: columns[i]?.align === "right" };
    });
    const width = WIDTH - totalOf(widths.slice(0, cells.length), gap) - gap;
    if (note !== undefined) boxes.push({ lines: wrapLines(note, width), width });
    else if (bar && barWidth > 0) {
      const drawn = paint(terminalColourOf(bar.series ?? ""), drawWithInterval(bar, barWidth));
      boxes.push({ lines: [drawn], width });
    }
    return join(boxes, gap);
  }

  // A title that wraps grows upwards, so that every title stands right above its column.
  const titles = columns.map(({ title }, i) => wrapLines(title, itemAt(widths, i)));
  const height = Math.max(...titles.map(({ length }) => length));
  const header = [
    ...Array.from({ length: height }, (_, y) => titles.map((lines) => lines.at(y - height) ?? "")),
    columns.map(({ below = "" }) => below),
  ]
    .filter((cells, i) => i === 0 || cells.some(Boolean))
    .map((cells) => paint(1, drawRow({ cells })));
  const body = rows.map((row) =>
    "group" in row ? paint(2, wrapLines(row.group, WIDTH).join("\n")) : drawRow(row),
  );
  return [...header, ...body].join("\n");
}
