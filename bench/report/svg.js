// Renders a document as one SVG picture, with the answer, the charts, a key and the conditions.
import { escapeMarkup, wrapLines } from "../base/text.js";
import { CHART_WIDTH, drawChart } from "./charts.js";
import { colourOf } from "./colours.js";
import { isChart } from "./document.js";

/** @import { Chart, Document, Grid } from "./document.js" */

const MARGIN = 16;
/** The picture is drawn at the width that suits a phone, and shown at this many times that. */
const ZOOM = 1.5;
const STYLE = `svg{color:#1c2128;font-family:system-ui,sans-serif}.page{fill:#fff}
@media(prefers-color-scheme:dark){svg{color:#e6e9ed}.page{fill:#14181d}}`;

/** @param {Document} document @param {{ full?: boolean }} [style] */
export function toSvg(
  { title, verdict = [], key = [], conditions = [], lead, brief, blocks: all },
  { full } = {},
) {
  const blocks = lead && brief && !full ? [...brief.blocks, lead] : all;
  /** @type {string[]} */
  const parts = [];
  let y = MARGIN;

  /** @param {string} text @param {number} size @param {string} [attributes] */
  function write(text, size, attributes = "") {
    // There is no browser here to measure text, so this assumes the average letter of a wide font.
    const columns = Math.floor(CHART_WIDTH / (size * (attributes.includes("bold") ? 0.64 : 0.56)));
    for (const line of wrapLines(text, columns)) {
      y += 1.35 * size;
      parts.push(
        `<text x="${MARGIN}" y="${y.toFixed(1)}" font-size="${size}" fill="currentColor"${attributes}>${escapeMarkup(line)}</text>`,
      );
    }
    y += 0.45 * size;
  }

  /** @param {Chart} chart @param {number} x */
  function place(chart, x) {
    const { svg, height } = drawChart(chart);
    parts.push(`<g transform="translate(${x},${y.toFixed(1)})">${svg}</g>`);
    return height;
  }

  /** @param {Grid} grid */
  function placeGrid({ columns, rows }) {
    const width = CHART_WIDTH / columns.length;
    for (const { title: api, cells } of rows) {
      write(api, 12, ' font-weight="bold"');
      const top = y;
      let bottom = y;
      for (const [i, cell] of cells.entries()) {
        if (!cell) continue;
        const x = MARGIN + i * width;
        y = top + 16;
        parts.push(
          `<text x="${x}" y="${y - 5}" font-size="10" fill="currentColor">${escapeMarkup(`${columns[i]}: ${cell.caption}`)}</text>`,
        );
        for (const chart of cell.charts) y += place(chart, x) + 2;
        bottom = y;
      }
      y = bottom + 6;
    }
  }

  write(title, 19, ' font-weight="bold"');
  for (const sentence of verdict) write(sentence, 12);
  for (const block of blocks) {
    if (block.kind === "warning") write(`Warning: ${block.inChart}`, 11, ' font-style="italic"');
  }
  const charts = blocks.filter(isChart);
  for (const block of blocks) {
    if (isChart(block)) {
      y += MARGIN / 2;
      y += place(block, MARGIN);
    } else if (block.kind === "grid") {
      write(block.key, 11);
      placeGrid(block);
    }
  }

  const bars = charts.flatMap((chart) => (chart.kind === "bars" ? chart.bars : []));
  const series = [...new Set(bars.map((bar) => bar.series))];
  if (series.some(Boolean)) {
    y += 18;
    const swatches = series.map(
      (name) =>
        `<tspan fill="${colourOf(name, series)}">■</tspan> ${escapeMarkup(name || "other programs")}&#160;&#160;&#160;`,
    );
    parts.push(
      `<text x="${MARGIN}" y="${y.toFixed(1)}" font-size="12" fill="currentColor">${swatches.join("")}</text>`,
    );
    y += 4;
  }
  for (const sentence of key) write(sentence, 11);
  for (const line of conditions) write(line, 10, ' opacity=".75"');

  const [width, height] = [CHART_WIDTH + 2 * MARGIN, Math.ceil(y + MARGIN)];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width * ZOOM}" height="${height * ZOOM}" viewBox="0 0 ${width} ${height}">
<title>${escapeMarkup(title)}</title><style>${STYLE}</style><rect class="page" width="100%" height="100%"/>
${parts.join("\n")}
</svg>
`;
}
