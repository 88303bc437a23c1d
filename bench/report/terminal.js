import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { itemAt } from "../base/lists.js";
import { cleanText } from "../base/text.js";
import { heading, list } from "./document.js";

/** @import { Document, Table } from "./document.js" */

const WIDTH = 80;
const GAP = 2;
const LONGEST_TITLE = 14;
/** A longer one wraps, to leave room for its bar. */
const LONGEST_NAME = 34;
const TONES = { good: 32, doubtful: 33, bad: 31 };
const BAR = { least: 4, most: 24 };

/** @param {string} text @param {number} width */
const wrap = (text, width) => wrapAnsi(cleanText(text), width, { hard: true });

/** @param {number} share @param {number} width */
export function drawBar(share, width) {
  const eighths = Math.max(1, Math.round(Math.min(share, 1) * width * 8));
  return "█".repeat(eighths >> 3) + (" ▏▎▍▌▋▊▉"[eighths % 8] ?? "").trim();
}

/**
 * Narrows the widest column until the table fits; the bars get what is left, if any is.
 * @param {Table} table
 */
function layOut({ columns, rows }) {
  const cells = rows.flatMap((row) => ("cells" in row ? [row.cells] : []));
  const widths = columns.map(({ title }, i) =>
    Math.max(
      ...[...title.split(" "), ...cells.map((row) => row[i] ?? "")].map((text) =>
        stringWidth(cleanText(text)),
      ),
      1,
    ),
  );
  if (rows.some((row) => "bar" in row)) widths[0] = Math.min(itemAt(widths, 0), LONGEST_NAME);
  const spare = () => WIDTH - widths.reduce((sum, width) => sum + width + GAP, 0);
  // A title gets a line of its own width if there is room, and wraps if there is not.
  for (const [i, { title }] of columns.entries()) {
    const extra = Math.min(stringWidth(title), LONGEST_TITLE) - itemAt(widths, i);
    if (extra > 0 && extra <= spare()) widths[i] = itemAt(widths, i) + extra;
  }
  while (spare() < -GAP) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = widest - 1;
  }
  return { widths, barWidth: spare() >= BAR.least ? Math.min(spare(), BAR.most) : 0 };
}

/**
 * @param {Table} source
 * @param {(code: number, text: string) => string} paint
 */
function drawTable(source, paint) {
  const { widths, barWidth } = layOut(source);
  /** @param {string[]} cells @param {number[]} colWidths @param {string} [extra] Already drawn.
   * @param {(keyof typeof TONES | undefined)[]} [tones] */
  function line(cells, colWidths, extra, tones = []) {
    const columns = cells.map((cell, i) => wrap(cell, colWidths[i] ?? WIDTH).split("\n"));
    if (extra) columns.push(extra.split("\n"));
    const height = Math.max(...columns.map((lines) => lines.length));
    return Array.from({ length: height }, (_, y) =>
      columns
        .map((lines, i) => {
          const tone = tones[i];
          const text = tone && lines[y] ? paint(TONES[tone], lines[y]) : (lines[y] ?? "");
          const space = " ".repeat(Math.max((colWidths[i] ?? 0) - stringWidth(text), 0));
          return i < cells.length && source.columns[i]?.align ? space + text : text + space;
        })
        .join(" ".repeat(GAP))
        .trimEnd(),
    ).join("\n");
  }
  const rows = source.rows.map((row) => {
    if ("group" in row) return paint(2, wrap(row.group, WIDTH));
    if (row.note === undefined) {
      const bar =
        row.bar === undefined || barWidth === 0 ? undefined : paint(36, drawBar(row.bar, barWidth));
      return line(row.cells, bar ? [...widths, barWidth] : widths, bar, row.tones);
    }
    const before = widths.slice(0, row.cells.length);
    const room = before.reduce((left, width) => left - width - GAP, WIDTH);
    return line(row.cells, [...before, room], wrap(row.note, room));
  });
  return [
    paint(
      1,
      line(
        source.columns.map(({ title }) => title),
        widths,
      ),
    ),
    ...rows,
  ].join("\n");
}

/**
 * @param {Document} document
 * @param {{ colour: boolean, full?: boolean }} style
 */
export function toTerminal({ title, verdict = [], blocks, brief }, { colour, full }) {
  const short = full ? undefined : brief;
  /** @param {number} code @param {string} text */
  const paint = (code, text) => (colour ? `\x1b[${code}m${text}\x1b[0m` : text);
  const ending = verdict.length > 0 ? [heading("Verdict"), list(verdict)] : [];
  const parts = (short?.blocks ?? [...blocks, ...ending]).flatMap((block) => {
    switch (block.kind) {
      case "heading":
        return paint(1, wrap(`== ${block.text}`, WIDTH));
      case "text":
        return wrap(block.text, WIDTH);
      case "code":
        return cleanText(block.text);
      case "warning":
        return paint(33, wrap(`Warning: ${block.text}`, WIDTH));
      case "list":
        return block.items
          .map((item) => `- ${wrap(item, WIDTH - 2).replaceAll("\n", "\n  ")}`)
          .join("\n");
      case "table":
        return drawTable(block, paint);
      default:
        return [];
    }
  });
  return `${[paint(1, wrap(title, WIDTH)), ...parts].join(short?.tight ? "\n" : "\n\n")}\n`;
}
