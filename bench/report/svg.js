// Lays a document out as one picture: its finding, a few charts, and a footer.
import { escapeMarkup } from "../base/text.js";
import { drawCharts, drawTable } from "./charts.js";
import { isChart } from "./document.js";
import { FONT_STYLE, linesWithin } from "./text-width.js";

/** @import { Block, Chart, Document } from "./document.js" */

/** The picture is laid out only twice as wide as a phone, so that its text can be read on one. */
const WIDTH = 760;
const MARGIN = 24;
const INNER = WIDTH - 2 * MARGIN;
/** More bars than this in one chart would make a poster. With --full, there is no limit. */
const MOST_BARS = 48;
/** The picture gives this many sentences of the answer. The first is its heading. */
const MOST_SENTENCES = 3;
const [BOLD, QUIET] = ['font-weight="bold"', 'fill-opacity=".7"'];
const STYLE = `svg{color:#1c2128;${FONT_STYLE}}.page{fill:#fff}.warning{fill:#9a5b00}
@media(prefers-color-scheme:dark){svg{color:#e6e9ed}.page{fill:#14181d}.warning{fill:#e3b341}}`;

/** @param {Chart} chart @returns {Chart} */
function shortened(chart) {
  if (chart.kind !== "bars" || chart.bars.length <= MOST_BARS) return chart;
  const caption = `${chart.caption}; only the first ${MOST_BARS} of ${chart.bars.length} bars`;
  return { ...chart, bars: chart.bars.slice(0, MOST_BARS), caption };
}

/** @param {Block} block @returns {string[]} What it says, for a report that has nothing to draw. */
function inWords(block) {
  if (block.kind === "list") return block.items;
  if (block.kind === "heading") return [block.text];
  if (block.kind !== "table") return [];
  return block.rows.map((row) => {
    if ("group" in row) return row.group;
    const [name, ...cells] = row.cells.map((cell, i) =>
      i > 0 && cell ? `${block.columns[i]?.title} ${cell}` : cell,
    );
    return `${name}: ${[...cells, row.note].filter(Boolean).join(", ")}`;
  });
}

/** @param {Document} document @param {{ full?: boolean }} [style] */
export function toSvg(document, { full } = {}) {
  const { title, verdict = [], warnings = [], key = [], conditions = [], lead, blocks } = document;
  const { sentences = verdict.slice(0, MOST_SENTENCES), footer = document.footnote ?? "" } =
    document.picture ?? {};
  const [finding, ...details] = full ? verdict : sentences;
  const charts = full || !lead ? blocks.filter(isChart) : lead.map(shortened);
  /** @type {string[]} */
  const parts = [];
  let y = MARGIN - 8;

  /** @param {string} text @param {number} size @param {string} [attributes] @param {number} [gap] */
  function write(text, size, attributes = "", gap = 0) {
    y += gap;
    for (const line of linesWithin(text, size * (attributes === BOLD ? 1.04 : 1), INNER)) {
      y += 1.2 * size;
      parts.push(
        `<text y="${y.toFixed(1)}" font-size="${size}" ${attributes}>${escapeMarkup(line)}</text>`,
      );
    }
    if (text) y += size / 4;
  }

  /** @param {{ svg: string, height: number }} drawn @param {number} gap The space above it. */
  function place({ svg, height }, gap) {
    parts.push(`<g transform="translate(0,${(y + gap).toFixed(1)})">${svg}</g>`);
    y += gap + height;
  }

  if (finding) write(title, 15, QUIET);
  write(finding ?? title, 27, BOLD);
  write(details.join(" "), 18);
  for (const text of warnings) write(text, 15, 'class="warning"');
  if (!finding && charts.length === 0) {
    const brief = document.brief?.blocks ?? [];
    // The report ends with a heading and the conditions, which a picture has in its footer.
    const end = blocks.findIndex((block) => block.kind === "list" && block.items === conditions);
    const body = end > 0 ? blocks.slice(0, end - 1) : blocks;
    for (const block of full || brief.flatMap(inWords).length === 0 ? body : brief) {
      const table = block.kind === "table" && drawTable(block, INNER);
      if (table) place(table, 4);
      else if (block.kind === "heading") write(block.text, 20, BOLD, 12);
      else for (const text of inWords(block)) write(text, 17);
    }
  }
  for (const drawn of drawCharts(charts, INNER, full ? 1 : 2)) place(drawn, 18);
  y += 10;
  const hasWhiskers = charts.some(
    (chart) => "bars" in chart && chart.bars.some((bar) => bar.range),
  );
  const whiskers = hasWhiskers ? "Whiskers: 95% intervals. " : "";
  for (const text of full ? [...key, whiskers, ...conditions] : [whiskers + footer])
    write(text, 13, QUIET);

  const height = Math.ceil(y + MARGIN - 6);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">
<title>${escapeMarkup(title)}</title><style>${STYLE}</style><rect class="page" width="100%" height="100%"/>
<g transform="translate(${MARGIN},0)" fill="currentColor">${parts.join("\n")}</g>
</svg>
`;
}
