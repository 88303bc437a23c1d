// Describes bar charts to Plot. Charts that stand side by side are the facets of one plot. Every
// bar has its figure beside it, so there is no axis, and each chart has a scale of its own.
import * as Plot from "@observablehq/plot";
import { colourOf } from "./colours.js";
import { linesWithin, widthOf } from "./text-width.js";

/** @import { Bar, Bars } from "./document.js" */

export const FONT = 17;
const SMALL_FONT = 14;
const ROW = 23;
/** The space between a bar and the text on either side of it, and between two charts. */
const GAP = { text: 7, charts: 28 };
/** If the bars would get less than this share of the width, their labels stand above them. */
const LEAST_FOR_BARS = 0.2;
/** A whisker is cut off at this many times the longest bar, or it would shrink every bar. */
const LONGEST_WHISKER = 1.3;

/**
 * Gives each bar its lengths as shares of the chart's width.
 * @param {Bars} chart
 */
function measure({ bars, domain, log, reference = 0 }) {
  const longest = Math.max(reference, domain?.[1] ?? 0, ...bars.map(({ value = 0 }) => value));
  const ends = bars.map(({ range, mark = 0 }) => Math.max(range?.[1] ?? 0, mark));
  const limit = LONGEST_WHISKER * longest;
  const most = (domain ? limit : Math.min(Math.max(longest, ...ends), limit)) || 1;
  const { apply } = Plot.scale({
    x: {
      type: log ? "log" : "linear",
      domain: [domain?.[0] ?? 0, most],
      range: [0, 1],
      clamp: true,
    },
  });
  /** @param {number | undefined} value @returns {number | undefined} */
  const share = (value) => (value ? apply(value) : undefined);
  return {
    reference: share(reference),
    bars: bars.map((bar, i) => ({
      ...bar,
      length: share(bar.value),
      low: share(bar.range?.[0]),
      high: share(bar.range?.[1]),
      diamond: share(bar.mark),
      isCut: (bar.range?.[1] ?? 0) > most,
      end: bar.value ? share(Math.max(bar.value, ends[i] ?? 0, reference)) : 0,
    })),
  };
}

/**
 * Lists what stands on each line of a chart, from the top down.
 * @param {Bars} chart
 * @param {number} width
 * @param {boolean} labelsAbove
 */
function linesOf(chart, width, labelsAbove) {
  /** @param {string} text @param {"heading" | "note" | "label"} style */
  const words = (text, style) =>
    linesWithin(text, { heading: 1.07 * FONT, note: SMALL_FONT, label: FONT }[style], width).map(
      (line) => ({
        [style]: line,
      }),
    );
  const { bars, reference } = measure(chart);
  return [
    ...words(chart.title, "heading"),
    ...words(chart.caption, "note"),
    ...(reference ? [{ reference, referenceLabel: `${chart.reference}x` }] : []),
    ...bars.flatMap(({ label, ...bar }, i) => [
      ...(bar.group === bars[i - 1]?.group ? [] : words(bar.group ?? "", "heading")),
      ...(labelsAbove ? words(label, bar.isWinner ? "heading" : "label") : []),
      { ...bar, reference, ...(!labelsAbove && { label }) },
    ]),
  ];
}

/**
 * Shares the width of a chart among its labels, its bars and their figures.
 * @param {Bar[]} bars
 * @param {number} width The width of a whole row of charts.
 * @param {number} facets How many charts the row has room for.
 */
export function columnsOf(bars, width, facets) {
  const facetWidth = (width + GAP.charts) / facets - GAP.charts;
  /** @param {string[]} texts */
  const roomFor = (texts) => Math.max(0, ...texts.map((text) => widthOf(text, FONT))) + GAP.text;
  const labelWidth = roomFor(bars.map(({ label }) => label));
  const insetRight = roomFor(bars.flatMap(({ value, text }) => (value ? text : [])));
  const labelsAbove = facetWidth - labelWidth - insetRight < LEAST_FOR_BARS * facetWidth;
  return { facetWidth, labelWidth, insetRight, labelsAbove };
}

/**
 * @param {Bars[]} charts
 * @param {number} width The width of them all together.
 * @param {number} facets How many charts there is room for.
 * @param {Bar[]} all Every bar in the picture, so that its charts line up and share their colours.
 * @returns {Plot.PlotOptions}
 */
export function barCharts(charts, width, facets, all) {
  const { facetWidth, labelWidth, insetRight, labelsAbove } = columnsOf(all, width, facets);
  const insetLeft = labelsAbove ? 0 : labelWidth;
  const lines = charts.flatMap((chart, facet) =>
    linesOf(chart, facetWidth, labelsAbove).map((line, y) => ({ ...line, facet, y })),
  );
  const rows = Math.max(...lines.map(({ y }) => y + 1));
  const series = all.map((bar) => bar.series);
  const place = { fx: "facet", y: "y" };
  const atLeft = /** @type {const} */ ({ ...place, frameAnchor: "left" });
  /** @param {string} field */
  const having = (field) => lines.filter((line) => Object(line)[field]);
  /** @param {string} text The field to write. @param {Plot.TextOptions} options */
  const writeOnBars = (text, options) =>
    [false, true].map((isBold) =>
      Plot.text(
        having(text).filter((line) => Boolean(Object(line).isWinner) === isBold),
        { ...options, text, ...(isBold && { fontWeight: "bold" }) },
      ),
    );
  return {
    height: rows * ROW,
    margin: 0,
    axis: null,
    fx: {
      domain: [...Array(facets).keys()],
      paddingInner: facets > 1 ? GAP.charts / (facetWidth + GAP.charts) : 0,
      paddingOuter: 0,
      round: false,
    },
    x: { domain: [0, 1], insetLeft, insetRight },
    y: { type: "band", domain: [...Array(rows).keys()], padding: 0 },
    color: { type: "identity" },
    marks: [
      Plot.text(having("heading"), { ...atLeft, text: "heading", fontWeight: "bold" }),
      Plot.text(having("note"), {
        ...atLeft,
        text: "note",
        dy: -3,
        fillOpacity: 0.7,
        fontSize: SMALL_FONT,
      }),
      writeOnBars("label", atLeft),
      Plot.barX(having("value"), {
        ...place,
        // A bar is never so short that it looks missing.
        x: ({ length }) => Math.max(length, 0.008),
        fill: (bar) => colourOf(bar.series, series),
        insetTop: 2.5,
        insetBottom: 2.5,
        rx: 2,
      }),
      Plot.ruleY(having("range"), {
        ...place,
        x1: "low",
        x2: "high",
        strokeOpacity: 0.55,
        strokeWidth: 1.2,
      }),
      Plot.dot(having("isCut"), {
        ...place,
        x: "high",
        symbol: "triangle",
        rotate: 90,
        dx: -4,
        r: 3,
        fill: "currentColor",
        ariaDescription: "An arrow ends a whisker that goes on beyond the chart.",
      }),
      Plot.dot(having("mark"), {
        ...place,
        x: "diamond",
        symbol: "diamond",
        r: 4,
        fill: "white",
        stroke: "black",
        strokeWidth: 1,
      }),
      Plot.tickX(having("text"), { ...place, x: "reference", strokeDasharray: "3 2" }),
      Plot.text(having("referenceLabel"), { ...place, x: "reference", text: "referenceLabel" }),
      writeOnBars("text", { ...place, x: "end", textAnchor: "start", dx: GAP.text }),
    ],
  };
}
