// Draws a table, and the bars in its rows, within the 80 columns of a terminal.
import stringWidth from "string-width";
import { itemAt } from "../base/lists.js";
import { cleanText, fit, wrapLines } from "../base/text.js";
import { terminalColourOf } from "./colours.js";

/** @import { Row, RowBar, Table } from "./document.js" */

/** @typedef {(code: number, text: string) => string} Paint Applies an ANSI style, if colour is on. */

export const WIDTH = 80;
const GAP = 2;
const INDENT = "  ";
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
 * whisker goes on to the high end. An interval narrower than one character is not drawn.
 * @param {RowBar} bar
 * @param {number} width
 */
function drawWithInterval({ share, range }, width) {
  const [low = 0, high = 0] = range?.map((end) => Math.min(end, 1) * width) ?? [];
  if (high - low < 1) return drawBar(share, width);
  return "█"
    .repeat(Math.round(low))
    .padEnd(Math.round(share * width), "▒")
    .padEnd(Math.round(high), "─");
}

/**
 * Narrows the widest column until the table fits. The bars share whatever room is left.
 * @param {Table} table
 * @param {number} barCount How many bars a row can have.
 */
function layOut({ columns, rows, indent }, barCount) {
  const cells = rows.flatMap((row) => ("cells" in row ? [row.cells] : []));
  const widths = columns.map(({ title }, i) =>
    Math.max(
      ...[...title.split(" "), ...cells.map((row) => row[i] ?? "")].map((text) =>
        stringWidth(cleanText(text)),
      ),
      1,
    ),
  );
  if (barCount > 0) widths[0] = Math.min(itemAt(widths, 0), LONGEST_NAME);
  const room = WIDTH + GAP - (indent ? INDENT.length : 0);
  const spare = () => room - widths.reduce((sum, width) => sum + width + GAP, 0);
  for (const [i, { title }] of columns.entries()) {
    const extra = Math.min(stringWidth(title), LONGEST_TITLE) - itemAt(widths, i);
    if (extra > 0 && extra <= spare()) widths[i] = itemAt(widths, i) + extra;
  }
  while (spare() < 0) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = widest - 1;
  }
  const barWidth = Math.min(Math.floor(spare() / barCount) - GAP, BAR.most);
  return { widths, barWidth: barCount > 0 && barWidth >= BAR.least ? barWidth : 0 };
}

/** @typedef {{ lines: string[], width: number, right?: boolean }} Box A cell or a bar, ready to print. */

/** @param {Box[]} boxes @returns {string[]} The lines that they make side by side. */
function join(boxes) {
  const height = Math.max(1, ...boxes.map(({ lines }) => lines.length));
  return Array.from({ length: height }, (_, y) =>
    boxes
      .map(({ lines, width, right }) => {
        const text = lines[y] ?? "";
        const space = " ".repeat(Math.max(width - stringWidth(text), 0));
        return right ? space + text : text + space;
      })
      .join(" ".repeat(GAP)),
  );
}

/** @param {Box[]} boxes @returns {number} The column at which the next box would start. */
const widthOf = (boxes) => boxes.reduce((sum, { width }) => sum + width + GAP, 0);

/** @param {Table} table @param {Paint} paint */
export function drawTable(table, paint) {
  const { columns, rows } = table;
  const margin = table.indent ? INDENT : "";
  const placeOf = (/** @type {RowBar} */ { after = columns.length - 1 }) => after;
  const barPlaces = new Set(
    rows.flatMap((row) => (("bars" in row && row.bars) || []).map(placeOf)),
  );
  const { widths, barWidth } = layOut(table, barPlaces.size);

  /** @param {Exclude<Row, { group: string }>} row @returns {Box[]} */
  const boxesOf = ({ cells, bars = [], tones = [] }) =>
    cells.flatMap((cell, i) => {
      const [width, tone] = [widths[i] ?? WIDTH, tones[i]];
      const lines = wrapLines(cell, width).map((line) => (tone ? paint(TONES[tone], line) : line));
      const box = { lines, width, right: columns[i]?.align === "right" };
      if (barWidth === 0 || !barPlaces.has(i)) return [box];
      const drawn = bars
        .filter((bar) => placeOf(bar) === i)
        .map((bar) => paint(terminalColourOf(bar.series ?? ""), drawWithInterval(bar, barWidth)));
      return [box, { lines: drawn, width: barWidth }];
    });
  /** @param {Box[]} boxes */
  const print = (boxes) =>
    join(boxes)
      .map((line) => (margin + line).trimEnd())
      .join("\n");

  const titles = columns.map(({ title }) => title);
  const above = columns.reduce((line, { above: text }, i) => {
    const start = margin.length + widthOf(boxesOf({ cells: titles.slice(0, i) }));
    if (!text) return line;
    return fit(line, start - 1).padEnd(start) + fit(cleanText(text), WIDTH - start);
  }, "");
  const body = rows.map((row) => {
    if ("group" in row) return paint(2, wrapLines(row.group, WIDTH).join("\n"));
    const boxes = boxesOf(row);
    if (row.note === undefined) return print(boxes);
    const width = WIDTH - margin.length - widthOf(boxes);
    return print([...boxes, { lines: wrapLines(row.note, width), width }]);
  });
  const header = [...(above ? [above] : []), print(boxesOf({ cells: titles }))];
  return [...header.map((text) => paint(1, text)), ...body].join("\n");
}
