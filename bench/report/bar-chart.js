// Lays out a bar chart. Every bar has its figure beside it, so the chart has no axis, and all
// positions are worked out here in pixels.
import * as Plot from "@observablehq/plot";
import stringWidth from "string-width";
import { groupBy } from "../base/lists.js";
import { cleanText, fit, wrapLines } from "../base/text.js";
import { colourOf } from "./colours.js";

/** @import { Bar, Bars } from "./document.js" */

/** The width of one character. It is generous, because there is no browser here to measure text. */
const LETTER = 7;
/** A figure is mostly digits, which are this many times as wide as the average character. */
const DIGIT_WIDTH = 1.15;
const ROW = 20;
/** The space above a heading, and between a bar and the text on either side of it. */
const GAP = 6;
/** A label is cut short beyond this share of the chart's width, to leave room for the bars. */
const WIDEST_LABEL = 0.42;
/** A whisker is cut off at this many times the longest bar, or it would shrink every bar. */
const LONGEST_WHISKER = 1.5;

/** @param {string} text @param {number} width In pixels. */
const fitted = (text, width) => fit(cleanText(text), Math.max(Math.floor(width / LETTER), 1));
/** @param {string} text */
const widthOf = (text) => LETTER * stringWidth(cleanText(text));

/**
 * Returns the function that turns a value into a length. The scale is as large as it can be while
 * each bar's text still fits after it.
 * @param {Bar[]} bars All the bars that share the scale.
 * @param {number} width
 * @param {boolean | undefined} log
 */
function scaleFor(bars, width, log) {
  const values = bars.flatMap(({ value }) => value || []);
  const least = Math.min(...values) / 4;
  const cutOff = LONGEST_WHISKER * Math.max(...values);
  /** @param {number} value */
  const extentOf = (value) =>
    log ? Math.max(Math.log(Math.min(value, cutOff) / least), 0) : Math.min(value, cutOff);
  const factors = bars
    .filter(({ value }) => value)
    .map(
      (bar) =>
        Math.max(width - 2 * GAP - DIGIT_WIDTH * widthOf(bar.text), width / 4) /
        extentOf(endOf(bar)),
    );
  return (/** @type {number} */ value) => Math.min(...factors) * extentOf(value);
}

/** @param {Bar} bar @returns {number} The largest value that is drawn for it. */
const endOf = ({ value = 0, range, mark = 0 }) => Math.max(value, range?.[1] ?? 0, mark);

/**
 * Places the lines of the chart, from the top down.
 * @param {Bars} chart
 * @param {number} width
 * @param {number} left Where the first panel starts.
 * @param {number} panelWidth
 */
function arrange({ title, caption, panels, bars }, width, left, panelWidth) {
  /** @type {{ x: number, y: number, text: string }[]} */
  const headings = [];
  /** @type {typeof headings} */
  const notes = [];
  /** @type {{ y: number, label: string, bars: Bar[] }[]} */
  const rows = [];
  let bottom = 0;
  function nextLine() {
    bottom += ROW;
    return bottom - ROW / 2;
  }

  if (title) headings.push({ x: 0, y: nextLine(), text: fitted(title, 0.9 * width) });
  if (panels) {
    const top = bottom;
    const columns = Math.floor((0.9 * panelWidth) / LETTER);
    const bottoms = panels.map((panel, i) => {
      const x = left + i * panelWidth;
      bottom = top;
      for (const text of wrapLines(panel.title, columns)) headings.push({ x, y: nextLine(), text });
      if (panel.note) notes.push({ x, y: nextLine(), text: fitted(panel.note, panelWidth) });
      return bottom;
    });
    bottom = Math.max(top, ...bottoms);
  }
  for (const [group, members] of groupBy(bars, (bar) => bar.group ?? "")) {
    if (group) {
      bottom += GAP;
      headings.push({ x: 0, y: nextLine(), text: fitted(group, 0.9 * width) });
    }
    for (const [, own] of groupBy(members, (bar) => (panels ? bar.label : `${bars.indexOf(bar)}`)))
      rows.push({ y: nextLine(), label: own[0]?.label ?? "", bars: own });
  }
  bottom += GAP;
  const whiskers = bars.some(({ range }) => range)
    ? ` Whiskers${bars.some(({ text }) => text.includes("±")) ? " and ±" : ""} show 95% intervals.`
    : "";
  for (const text of wrapLines(caption + whiskers, Math.floor(width / LETTER)))
    notes.push({ x: 0, y: nextLine(), text });
  return { headings, rows, notes, height: bottom };
}

/** @param {Bars} chart @param {number} width @returns {Plot.PlotOptions} */
export function barChart(chart, width) {
  const { panels = [{ title: "" }], log, bars } = chart;
  const labelWidth = Math.min(
    Math.max(0, ...bars.map(({ label }) => widthOf(label))),
    WIDEST_LABEL * width,
  );
  const left = labelWidth + 3 * GAP;
  const panelWidth = (width - left) / panels.length;
  const { headings, rows, notes, height } = arrange(chart, width, left, panelWidth);
  const scales = panels.map((_, i) =>
    scaleFor(log ? bars : bars.filter(({ panel = 0 }) => panel === i), panelWidth, log),
  );
  const series = bars.map((bar) => bar.series);

  const placed = rows.flatMap((row) =>
    row.bars.map((bar) => {
      const { panel = 0 } = bar;
      const start = left + panel * panelWidth;
      const at = (/** @type {number} */ value) => start + (scales[panel]?.(value) ?? 0);
      const x = bar.value ? at(endOf(bar)) + GAP : start;
      // A text may run on through the panels in which its row has no bar.
      const later = row.bars.map((other) => other.panel ?? 0).filter((other) => other > panel);
      const room = left + Math.min(...later, panels.length) * panelWidth - x;
      return { ...bar, y: row.y, start, at, x, text: fitted(bar.text, room) };
    }),
  );
  const text = /** @type {const} */ ({ x: "x", y: "y", text: "text", textAnchor: "start" });
  return {
    height,
    marginTop: 0,
    marginBottom: 0,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    color: { type: "identity" },
    marks: [
      Plot.text(headings, { ...text, fontWeight: "bold" }),
      Plot.text(notes, { ...text, fillOpacity: 0.75 }),
      Plot.text(rows, {
        x: () => left - GAP,
        y: "y",
        text: ({ label }) => fitted(label, labelWidth),
        textAnchor: "end",
      }),
      Plot.rect(
        placed.filter(({ value }) => value),
        {
          x1: "start",
          // A bar is never so short that it looks missing.
          x2: (bar) => Math.max(bar.at(bar.value), bar.start + 1),
          y1: (bar) => bar.y - 0.4 * ROW,
          y2: (bar) => bar.y + 0.4 * ROW,
          fill: (bar) => colourOf(bar.series, series),
        },
      ),
      Plot.ruleY(
        placed.filter(({ range }) => range),
        {
          y: "y",
          x1: (bar) => bar.at(bar.range[0]),
          x2: (bar) => bar.at(bar.range[1]),
          marker: "tick",
        },
      ),
      Plot.dot(
        placed.filter(({ mark }) => mark),
        {
          x: (bar) => bar.at(bar.mark),
          y: "y",
          symbol: "diamond",
          r: 4,
          fill: "white",
          stroke: "black",
          strokeWidth: 1,
        },
      ),
      Plot.text(placed, text),
    ],
  };
}
