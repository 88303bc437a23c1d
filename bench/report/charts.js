import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { size } from "../base/numbers.js";
import { cleanText, fit } from "../base/text.js";

/** @import { Bars, Chart, Lines, Sparkline } from "./document.js" */

/** Narrow, so that the text is still readable when a phone scales the chart down. */
export const CHART_WIDTH = 480;
const FONT = 13;
/** A generous width for one character: there is no browser here to measure text. */
const LETTER = 7;
const ROW = 19;
const TOP = 30;

/** Mid-tones that colour-blind readers can tell apart, on white and on black. */
const PALETTE = ["#3b8fd4", "#e69f00", "#1aa67d", "#cc79a7", "#d55e00", "#8f7ee0"];
const GREY = "#8a9099";

/** These keep their colours from chart to chart. */
const USUAL = ["node", "deno", "bun"];
const TIMELINE = ["offered", "delivered", "memory"];

/** @param {string} name "" is grey. @param {string[]} series All in the chart. */
export function colourOf(name, series) {
  if (TIMELINE.includes(name)) return PALETTE[[4, 0, 5][TIMELINE.indexOf(name)] ?? 0];
  const index = [...new Set([...USUAL, ...series.filter(Boolean)])].indexOf(name);
  return index < 0 ? GREY : PALETTE[index % PALETTE.length];
}

/** @param {string[]} series */
function colours(series) {
  const domain = [...new Set(series)];
  return { domain, range: domain.map((name) => colourOf(name, domain)) };
}

/** @param {string} title @param {number} marginLeft */
const titleMark = (title, marginLeft, top = TOP) =>
  Plot.text([fit(cleanText(title), 62)], {
    frameAnchor: "top-left",
    dx: 2 - marginLeft,
    dy: 4 - top,
    fontWeight: "bold",
  });

/** @param {Bars} chart @returns {Plot.PlotOptions} */
function bars({ title, subtitle, axis, log, bars: source }) {
  const rows = source.map((bar, row) => ({ ...bar, row, label: fit(cleanText(bar.label), 34) }));
  const values = rows
    .flatMap(({ value, range, mark }) => [value, ...(range ?? []), mark])
    .filter((value) => value !== undefined);
  const least = log ? 10 ** Math.floor(Math.log10(Math.min(...values, 1)) - 0.1) : 0;
  const most = Math.max(...values, log ? 1 : 1e-9);
  const marginLeft = 14 + LETTER * Math.max(...rows.map(({ label }) => label.length), 1);
  const top = subtitle ? TOP + 14 : TOP;
  const measured = rows.filter(({ value }) => value !== undefined);
  /** @param {(typeof rows)[number]} row */
  const endOf = ({ value, range, mark }) =>
    Math.max(value ?? least, range?.[1] ?? least, mark ?? least);
  // Only a long bar's text needs room beyond the axis.
  const room = CHART_WIDTH - marginLeft;
  const marginRight = Math.max(
    14,
    ...measured.map((row) => {
      const text = 10 + LETTER * Math.min(row.text.length, 30);
      return log ? text : room - ((room - text) * most) / endOf(row);
    }),
  );
  const labelled = { y: "row", textAnchor: /** @type {const} */ ("start"), dx: 6 };
  return {
    marginTop: top,
    height: top + 44 + ROW * rows.length,
    marginLeft,
    marginRight,
    x: {
      label: axis,
      domain: [least, most],
      grid: true,
      ticks: 3,
      ...(log && { type: "log", tickFormat: "~g" }),
    },
    y: {
      type: "band",
      label: null,
      domain: rows.map(({ row }) => row),
      tickSize: 0,
      tickFormat: (row) => rows[row]?.label,
      padding: 0.2,
    },
    color: colours(rows.map(({ series }) => series)),
    marks: [
      titleMark(title, marginLeft, top),
      Plot.text([fit(cleanText(subtitle ?? ""), 70)], {
        frameAnchor: "top-left",
        dx: 2 - marginLeft,
        dy: 22 - top,
        fontSize: 12,
        fillOpacity: 0.75,
      }),
      Plot.barX(measured, { y: "row", x1: least, x2: "value", fill: "series" }),
      Plot.ruleY(
        rows.filter(({ range }) => range),
        { y: "row", x1: (d) => d.range[0], x2: (d) => d.range[1] },
      ),
      Plot.dot(
        rows.filter(({ mark }) => mark),
        { y: "row", x: "mark", symbol: "diamond", r: 3, fill: "currentColor" },
      ),
      Plot.text(rows, {
        ...labelled,
        x: endOf,
        text: (d) => fit(cleanText(d.text), 30),
      }),
    ],
  };
}

/** @param {Lines} chart @returns {Plot.PlotOptions} */
function lines({ title, x, y, logX, points }) {
  const names = [...new Set(points.map(({ series }) => series))];
  const marginLeft = 48;
  const place = { x: "x", y: "y", stroke: "series" };
  return {
    height: 230,
    marginLeft,
    marginRight: 96,
    x: { label: x, ticks: 5, ...(logX && { type: "log", base: 4, tickFormat: size }) },
    y: {
      label: y,
      labelAnchor: "center",
      labelArrow: "none",
      grid: true,
      zero: true,
      ticks: 4,
      tickFormat: String,
    },
    color: colours(names),
    marks: [
      titleMark(title, marginLeft),
      // The first line is the wider, so that it still shows where a later one lies on it.
      Plot.line(points, { ...place, strokeWidth: (d) => (d.series === names[0] ? 4 : 2) }),
      Plot.dot(
        points.filter(({ ringed }) => ringed),
        { ...place, r: 7, strokeWidth: 2 },
      ),
      // Plot's own legend is HTML, which an SVG file cannot hold.
      ...names.map((name, i) =>
        Plot.text([name], {
          frameAnchor: "top-right",
          textAnchor: "start",
          dx: 12,
          dy: i * ROW,
          text: () => fit(cleanText(name), 11),
          fill: () => name,
          fontWeight: "bold",
        }),
      ),
    ],
  };
}

/** @param {Sparkline} chart @returns {Plot.PlotOptions} */
function sparkline({ x, y, log, shade, points }) {
  return {
    width: CHART_WIDTH / 3 - 8,
    height: 44,
    margin: 2,
    marginTop: 2,
    marginBottom: 2,
    x: { axis: null, domain: [0, x] },
    y: { axis: null, domain: y, clamp: true, ...(log && { type: "log" }) },
    color: colours(points.map(({ series }) => series)),
    marks: [
      shade &&
        Plot.rect([shade], { x1: (d) => d[0], x2: (d) => d[1], fill: GREY, fillOpacity: 0.25 }),
      Plot.frame({ strokeOpacity: 0.25 }),
      // Offered bytes are the wider line, so that they still show where the delivered lie on them.
      Plot.line(points, {
        x: "x",
        y: "y",
        stroke: "series",
        strokeWidth: (d) => (d.series === "offered" ? 4 : 1.5),
      }),
    ],
  };
}

/** @param {number} fontSize @param {Plot.PlotOptions} options */
export function toMarkup(fontSize, options, description = "") {
  const plot = Plot.plot({ document: parseHTML("<html></html>").document, ...options });
  plot.querySelector("style")?.remove();
  plot.setAttribute("font-size", `${fontSize}`);
  plot.setAttribute("role", "img");
  const label = plot.ownerDocument.createElement("desc");
  label.textContent = cleanText(description);
  plot.prepend(label);
  // XML has no such entity.
  return plot.outerHTML.replaceAll("&nbsp;", "&#160;");
}

/**
 * @param {Chart} chart
 * @returns {{ svg: string, height: number }} Drawn in currentColor, to suit any background.
 */
export function drawChart(chart) {
  const options =
    chart.kind === "bars" ? bars(chart) : chart.kind === "lines" ? lines(chart) : sparkline(chart);
  const svg = toMarkup(
    FONT,
    {
      width: CHART_WIDTH,
      marginTop: TOP,
      marginBottom: 44,
      ...options,
      x: { labelAnchor: "center", labelArrow: "none", labelOffset: 38, ...options.x },
    },
    chart.title,
  );
  return { svg, height: Number(options.height) };
}
