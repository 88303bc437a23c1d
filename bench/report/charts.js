// Draws charts as SVG, with Observable Plot.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { size } from "../base/numbers.js";
import { cleanText, fit } from "../base/text.js";
import { barCharts, columnsOf, FONT } from "./bar-chart.js";
import { colourOf } from "./colours.js";
import { tableChart } from "./table-chart.js";

/** @import { Chart, Lines, Table } from "./document.js" */

const LEGEND_ROW = 21;
const TOP = 36;

/** @param {Lines} chart @returns {Plot.PlotOptions} */
function lines({ title, x, y, logX, points }) {
  const names = [...new Set(points.map(({ series }) => series))];
  const marginLeft = 54;
  const place = { x: "x", y: "y", stroke: "series" };
  return {
    height: 230,
    marginLeft,
    marginRight: 70,
    marginTop: TOP,
    marginBottom: 48,
    x: {
      label: x,
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 44,
      ticks: 3,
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
    color: { domain: names, range: names.map((name) => colourOf(name, names)) },
    marks: [
      Plot.text([fit(cleanText(title), 40)], {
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
          text: () => fit(cleanText(name), 7),
          fill: () => name,
          fontWeight: "bold",
        }),
      ),
    ],
  };
}

/**
 * Draws text and lines in currentColor, so that they suit any background.
 * @param {Plot.PlotOptions} options
 * @param {{ title: string }[]} charts
 */
function render(options, charts) {
  const { document } = parseHTML("<html></html>");
  const plot = Plot.plot({ document, ...options });
  plot.querySelector("style")?.remove();
  plot.removeAttribute("font-family");
  plot.setAttribute("font-size", `${FONT}`);
  plot.setAttribute("role", "img");
  const description = document.createElement("desc");
  description.textContent = cleanText(charts.map(({ title }) => title).join("; "));
  plot.prepend(description);
  // XML does not have the entity &nbsp;.
  return { svg: plot.outerHTML.replaceAll("&nbsp;", "&#160;"), height: Number(options.height) };
}

/** @param {Table} table @param {number} width @returns Nothing, if the table is too wide. */
export function drawTable(table, width) {
  const options = tableChart(table, width);
  return options && render({ width, ...options }, table.columns);
}

/**
 * @param {Chart[]} charts
 * @param {number} width
 * @param {number} mostAbreast How many bar charts may stand side by side, if their labels fit.
 * @returns {{ svg: string, height: number }[]} One picture for each row of charts.
 */
export function drawCharts(charts, width, mostAbreast) {
  const barsOnly = charts.filter((chart) => chart.kind === "bars");
  const all = barsOnly.flatMap(({ bars }) => bars);
  const abreast = columnsOf(all, width, mostAbreast).labelsAbove ? 1 : mostAbreast;
  return charts.flatMap((chart) => {
    if (chart.kind === "lines") return render({ width, ...lines(chart) }, [chart]);
    const index = barsOnly.indexOf(chart);
    if (index % abreast > 0) return [];
    const row = barsOnly.slice(index, index + abreast);
    // A chart that is left over takes the whole row, unless it shares its scale with the others.
    const facets = chart.domain ? Math.min(abreast, barsOnly.length) : row.length;
    return render({ width, ...barCharts(row, width, facets, all) }, row);
  });
}
