// One landscape picture to post or to project: a title, the answer, one chart and the conditions.
import { fileURLToPath } from "node:url";
import * as Plot from "@observablehq/plot";
import { Resvg } from "@resvg/resvg-js";
import wrapAnsi from "wrap-ansi";
import { groupBy } from "../base/lists.js";
import { cleanText, escapeMarkup, fit } from "../base/text.js";
import { CHART_WIDTH, colourOf, drawChart, toMarkup } from "./charts.js";
import { isChart } from "./document.js";
import { properName } from "./lead.js";

/** @import { Bars, Document } from "./document.js" */

/** Laid out so small that a phone shrinks it by less than half, and then rendered larger. */
const [WIDTH, HEIGHT, ZOOM] = [640, 360, 3];
const MARGIN = 18;
const INNER = WIDTH - 2 * MARGIN;
/** PT Sans' average width of a character, with some to spare, as a share of its size. */
const LETTER = 0.44;
/** Beyond this many rows, labels would be too small to read. */
const MOST_ROWS = 15;
/** What an axis' label says of things that the card does not draw. */
const RANGE_OR_UNIT = /^million |, with its .*/;
/** Characters. A longer one is smaller, and may take two lines. */
const LONG_TITLE = 55;
const [INK, FAINT, AMBER] = ["#1c2128", "#59616b", "#9a5b00"];

/** A bare server has no fonts. The system's are only for the letters that these lack. */
const FONTS = ["400Regular/PTSans_400Regular.ttf", "700Bold/PTSans_700Bold.ttf"].map((file) =>
  fileURLToPath(import.meta.resolve(`@expo-google-fonts/pt-sans/${file}`)),
);

/** @param {string} text @param {number} size @param {number} most Lines. */
function linesOf(text, size, most) {
  const columns = Math.floor(INNER / (size * LETTER));
  const lines = wrapAnsi(cleanText(text), columns, { hard: true }).split("\n").filter(Boolean);
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most - 1), fit(lines.slice(most - 1).join(" "), columns)];
}

/**
 * Every bar has its figure beside it, so only a log scale needs an axis. There, a length would
 * mean nothing, so the bars of one label are dots in one row.
 * @param {Bars} chart
 * @param {number} room Its height.
 */
function drawBars({ title, subtitle, axis, log, bars }, room) {
  const groups = groupBy(bars, (bar) => (log ? bar.label : `${bars.indexOf(bar)}`));
  const rows = groups.slice(0, MOST_ROWS).map(([, own], row) => {
    const [longest] = own.toSorted((a, b) => (b.value ?? 0) - (a.value ?? 0));
    const [label, text] = [longest?.label, longest?.text].map((one) =>
      fit(cleanText(one ?? ""), 34),
    );
    return { row, own, value: longest?.value, label: label ?? "", text: text ?? "" };
  });
  const points = rows.flatMap(({ own, row }) =>
    own.flatMap((bar) => (bar.value ? { ...bar, row } : [])),
  );
  const values = points.map(({ value = 0 }) => value);
  const series = [...new Set(bars.map((bar) => bar.series))];
  const below = 16;
  const height = Math.min(room, below + 34 * rows.length);
  const font = Math.min(15, (0.86 * (height - below)) / rows.length);
  const widthOf = (/** @type {string[]} */ texts) =>
    12 + font * 1.2 * LETTER * Math.max(...texts.map(({ length }) => length));
  const least = log ? Math.min(...values, 1) / 1.5 : 0;
  const fill = (/** @type {{ series: string }} */ bar) => colourOf(bar.series, series);
  const cut =
    groups.length > rows.length ? `; the first ${rows.length} of ${groups.length} rows` : "";
  const key = log ? series.filter(Boolean) : [];
  const note = { frameAnchor: /** @type {const} */ ("bottom-left"), dy: below - 4, fontSize: 11 };

  const marginLeft = widthOf(rows.map(({ label }) => label));
  const caption = `${title}: ${axis.replace(RANGE_OR_UNIT, "")}${cut}. ${subtitle ?? ""}`;

  const svg = toMarkup(font, {
    width: INNER,
    height,
    marginTop: 0,
    marginBottom: below,
    marginLeft,
    marginRight: widthOf(rows.map(({ text }) => text)),
    x: { axis: null, domain: [least, Math.max(...values, 1e-9)], ...(log && { type: "log" }) },
    y: {
      type: "band",
      label: null,
      domain: rows.map(({ row }) => row),
      tickSize: 0,
      tickFormat: (row) => rows[row]?.label,
      padding: 0.18,
    },
    color: { type: "identity" },
    marks: [
      Plot.ruleY(log ? rows : [], { y: "row", x1: least, x2: "value", strokeOpacity: 0.2 }),
      log
        ? Plot.dot(points, { y: "row", x: "value", fill, r: 0.42 * font, fillOpacity: 0.85 })
        : Plot.barX(points, { y: "row", x: "value", fill }),
      Plot.text(rows, {
        y: "row",
        x: ({ value }) => value ?? least,
        text: "text",
        textAnchor: "start",
        dx: log ? 9 : 6,
      }),
      Plot.text([fit(cleanText(caption), 120)], { ...note, dx: -marginLeft, fill: FAINT }),
      ...key.map((name, i) =>
        Plot.text([fit(cleanText(properName(name)), 8)], {
          ...note,
          frameAnchor: "bottom-right",
          dx: 44 * (i + 2 - key.length),
          fontWeight: "bold",
          fill: fill({ series: name }),
        }),
      ),
    ],
  });
  return `<g transform="translate(0,${(room - height) / 2})">${svg}</g>`;
}

/** @param {string} warning Its first sentence says what happened, and the rest is for whoever ran it. */
const withoutAdvice = (warning) => warning.replace(/(?<=\.) [A-Z].*/, "");

/** @param {Document} document */
function cardSvg({ title, verdict = [], lead, footnote = "", warnings = [], brief, blocks }) {
  const chart = lead ?? blocks.find(isChart);
  const findings = brief?.blocks.flatMap((block) => (block.kind === "list" ? block.items : []));
  const answer = verdict.length > 0 ? verdict : (findings ?? []);
  if (!chart && !brief && answer.length === 0)
    throw new Error("this report has no one answer or chart; try --svg");
  /** @type {string[]} */
  const parts = [];
  /** @param {string[]} lines @param {number} size @param {number} top @param {string} attributes */
  function write(lines, size, top, attributes) {
    for (const [i, line] of lines.entries()) {
      const y = top + size * (1 + 1.22 * i);
      parts.push(`<text y="${y}" font-size="${size}" ${attributes}>${escapeMarkup(line)}</text>`);
    }
    return top + 1.22 * size * lines.length + 4;
  }

  const titleSize = title.length > LONG_TITLE ? 17 : 22;
  let top = write(
    linesOf(title, 1.1 * titleSize, 2),
    titleSize,
    8,
    `font-weight="bold" fill="${INK}"`,
  );
  const [said, room] = [answer.join(" "), chart ? 4 : 13];
  // An answer that needs more lines gets a smaller size, and with it the room for one more.
  const [saidSize, most] =
    linesOf(said, 16, Infinity).length > room ? [13.5, room + 1] : [16, room];
  top = write(linesOf(said, saidSize, most), saidSize, top, `fill="${INK}"`) + 4;
  const warned = linesOf(warnings.map(withoutAdvice).join(" "), 11.5, 3);
  const bottom = HEIGHT - 24 - 14 * warned.length;
  write(warned, 11.5, bottom, `fill="${AMBER}"`);
  const size = Math.max(9, Math.min(11.5, INNER / (LETTER * (footnote.length + 1))));
  write(linesOf(footnote, size, 1), size, HEIGHT - 23, `fill="${FAINT}"`);

  if (chart?.kind === "bars") {
    parts.push(`<g transform="translate(0,${top})">${drawBars(chart, bottom - top - 2)}</g>`);
  } else if (chart) {
    const { svg, height } = drawChart(chart);
    const scale = Math.min((bottom - top) / height, INNER / CHART_WIDTH);
    parts.push(`<g transform="translate(0,${top}) scale(${scale})">${svg}</g>`);
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" color="${INK}">
<g transform="translate(${MARGIN},0)">${parts.join("\n").replace(/font-family="[^"]*"/g, "")}</g></svg>`;
}

/** @param {Document} document */
export const toPng = (document) =>
  new Resvg(cardSvg(document), {
    background: "white",
    fitTo: { mode: "zoom", value: ZOOM },
    font: { fontFiles: FONTS, defaultFontFamily: "PT Sans" },
    logLevel: "off",
  })
    .render()
    .asPng();
