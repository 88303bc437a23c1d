// Describes a table of coloured cells to Plot, for the picture of a report that has no chart.
import * as Plot from "@observablehq/plot";
import { cleanText } from "../base/text.js";
import { widthOf } from "./text-width.js";

/** @import { Table } from "./document.js" */

const FONT = 15;
const ROW = 22;
const PADDING = 8;
const FILLS = { good: "#1aa57b", doubtful: "#e69f00", bad: "#e5484d" };

/** @param {string} text The picture's font has no tick or cross, so colour takes the signs' place. */
const printable = (text) => cleanText(text).replace(/^[✓✗?] /, "");

/**
 * @param {Table} table Its first column names the rows, and the others share the rest of the width.
 * @param {number} width
 * @returns {Plot.PlotOptions | undefined} There is none if a cell's text would not fit.
 */
export function tableChart({ columns, rows }, width) {
  // A column's x is its number, and the names stand at -1. A heading or a note runs on to the right.
  const header = { cells: columns.map(({ title }) => title), tones: [], note: "" };
  const cells = [header, ...rows].flatMap((row, y) => {
    if ("group" in row)
      return { text: row.group, x: -1, y, isBold: true, tone: undefined, runsOn: true };
    return [...row.cells, row.note ?? ""].map((text, i) => {
      const [tone, runsOn] = [row.tones?.[i], i === row.cells.length];
      return { text: printable(text), x: i - 1, y, isBold: y === 0, tone, runsOn };
    });
  });
  const names = cells.filter(({ x, runsOn }) => x < 0 && !runsOn);
  const insetLeft = 2 * PADDING + Math.max(...names.map(({ text }) => widthOf(text, FONT)));
  const count = columns.length - 1;
  const cellWidth = (width - insetLeft) / count;
  const fits = cells.every(({ text, x, runsOn }) => {
    const room = x < 0 ? width : cellWidth * (runsOn ? count - x : 1);
    return !text || widthOf(text, FONT) + PADDING <= room;
  });
  if (!fits) return undefined;

  const words = [true, false].flatMap((isBold) => {
    const own = cells.filter((cell) => cell.text && cell.isBold === isBold);
    const style = { y: "y", text: "text", fontSize: FONT, fontWeight: isBold ? "bold" : "normal" };
    const [left, right] = [own.filter(({ x }) => x < 0), own.filter(({ x }) => x >= 0)];
    return [
      Plot.text(left, { ...style, frameAnchor: "left" }),
      Plot.text(right, { ...style, x: "x", textAnchor: "start", dx: PADDING }),
    ];
  });
  const fills = cells.flatMap((cell) =>
    cell.tone ? { ...cell, end: cell.x + 1, fill: FILLS[cell.tone] } : [],
  );
  return {
    height: (rows.length + 1) * ROW,
    margin: 0,
    axis: null,
    x: { domain: [0, count], insetLeft },
    y: { type: "band", domain: [...Array(rows.length + 1).keys()], padding: 0 },
    color: { type: "identity" },
    marks: [
      Plot.barX(fills, { x1: "x", x2: "end", y: "y", fill: "fill", fillOpacity: 0.25, inset: 1 }),
      ...words,
    ],
  };
}
