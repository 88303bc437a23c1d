// Draws a chart as SVG, with Observable Plot.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { size } from "../base/numbers.js";
import { cleanText, fit } from "../base/text.js";
import { barChart } from "./bar-chart.js";
import { colourOf, GREY } from "./colours.js";

/** @import { Chart, Lines, Sparkline } from "./document.js" */

/** A chart is narrow, so that its text is still readable when a phone scales it down. */
export const CHART_WIDTH = 480;
const FONT = 13;
const LEGEND_ROW = 19;
const TOP = 30;

/** @param {string[]} series */
function colours(series) {
  const domain = [...new Set(series)];
  return { domain, range: domain.map((name) => colourOf(name, domain)) };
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
    marginTop: TOP,
    marginBottom: 44,
    x: {
      label: x,
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 38,
      ticks: 5,
      ...(logX && { type: "log", base: 4, tickFormat: size }),
    },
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
      Plot.text([fit(cleanText(title), 62)], {
        frameAnchor: "top-left",
        dx: 2 - marginLeft,
        dy: 4 - TOP,
        fontWeight: "bold",
      }),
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
          dy: i * LEGEND_ROW,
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

/** @param {Chart} chart @returns {Plot.PlotOptions} */
function optionsFor(chart) {
  if (chart.kind === "bars") return barChart(chart, CHART_WIDTH);
  return chart.kind === "lines" ? lines(chart) : sparkline(chart);
}

/**
 * Draws the chart's text and lines in currentColor, so that it suits any background.
 * @param {Chart} chart
 * @param {number} [fontSize] A font that is narrower than the system's can be larger.
 * @returns {{ svg: string, height: number }}
 */
export function drawChart(chart, fontSize = FONT) {
  const options = optionsFor(chart);
  const { document } = parseHTML("<html></html>");
  const plot = Plot.plot({ document, width: CHART_WIDTH, ...options });
  plot.querySelector("style")?.remove();
  plot.setAttribute("font-size", `${fontSize}`);
  plot.setAttribute("role", "img");
  const description = document.createElement("desc");
  description.textContent = cleanText(chart.title);
  plot.prepend(description);
  // XML does not have the entity &nbsp;.
  return { svg: plot.outerHTML.replaceAll("&nbsp;", "&#160;"), height: Number(options.height) };
}
