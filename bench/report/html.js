// Renders a document as one self-contained HTML page, which has no script.
import { escapeMarkup } from "../base/text.js";
import { drawCharts } from "./charts.js";
import { headingOf, list } from "./document.js";
import { FONT_STYLE } from "./text-width.js";

/** @import { Block, Chart, Document, Table } from "./document.js" */

/** A chart is laid out as wide as a phone, so that its labels are as large as the text there. */
const CHART_WIDTH = 380;

const STYLE = `
:root { color-scheme: light dark; --text: #1c2128; --page: #fff; --line: #d8dde3; --tint: #f3f5f7; --warn: #fff4d6;
  --good: #dff3e4; --bad: #fde0de }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6e9ed; --page: #14181d; --line: #343b44; --tint: #1e242b; --warn: #3d3212;
    --good: #17361f; --bad: #4a1f1c }
}
body { margin: 0 auto; padding: 1rem; max-width: 56rem; font: 16px/1.5 system-ui, sans-serif;
  color: var(--text); background: var(--page); overflow-wrap: break-word }
h1 { font-size: 1.6rem; line-height: 1.2 }
h2 { font-size: 1.2rem; margin-top: 2.2rem }
svg { display: block; width: 100%; max-width: 26rem; height: auto; margin: 1.2rem 0; ${FONT_STYLE} }
.charts { display: flex; flex-wrap: wrap; align-items: start; gap: 0 3rem }
.scroll { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-size: .875rem; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .5rem; border-bottom: 1px solid var(--line); text-align: left }
td:first-child { min-width: 7.5em }
th[colspan] { background: var(--tint) }
.right { text-align: right }
td.right { white-space: nowrap }
.warning { padding: .6rem .8rem; border-radius: .4rem; background: var(--warn) }
pre { padding: .6rem .8rem; border-radius: .4rem; background: var(--tint); white-space: pre-wrap; font-size: .85rem }
.verdict { padding: .1rem .8rem .1rem 0; border-radius: .4rem; background: var(--tint) }
.good { background: var(--good) }
.doubtful { background: var(--warn) }
.bad { background: var(--bad) }
details li { font: .8rem/1.5 ui-monospace, monospace }
@media (max-width: 30rem) {
  body { padding: .5rem }
  table { font-size: .75rem }
  th, td { padding: .25rem .2rem }
  td.right { white-space: normal }
  .dense { font-size: .7rem }
  .dense th { font-weight: normal }
  .dense td:first-child { min-width: 5.5em }
  td:first-child { min-width: 6.5em; overflow-wrap: anywhere }
}`;

/** @param {string} tag @param {string} text @param {string} [attributes] */
const element = (tag, text, attributes = "") =>
  `<${tag}${attributes}>${escapeMarkup(text)}</${tag}>`;

/** @param {string[]} items */
const bullets = (items) => `<ul>${items.map((item) => element("li", item)).join("")}</ul>`;

/** @param {Table} table */
function drawTable({ columns, rows, dense }) {
  /** @param {string} tag @param {string[]} cells @param {(string | undefined)[]} [tones] */
  const line = (tag, cells, tones = []) =>
    cells
      .map((cell, i) => {
        const style = tones[i] ?? columns[i]?.align;
        // On a phone, a name such as process.stdout.write may break after a dot or a slash.
        const text = escapeMarkup(cell).replace(/(?<=[a-z][./])(?=\w)/g, "<wbr>");
        return `<${tag}${style ? ` class="${style}"` : ""}>${text}</${tag}>`;
      })
      .join("");
  const body = rows.map((row) => {
    if ("group" in row) return element("th", row.group, ` colspan="${columns.length}"`);
    const span = ` colspan="${columns.length - row.cells.length}"`;
    return line("td", row.cells, row.tones) + (row.note ? element("td", row.note, span) : "");
  });
  const all = [line("th", columns.map(headingOf)), ...body];
  return `<div class="scroll"><table${dense ? ' class="dense"' : ""}>${all.map((row) => `<tr>${row}</tr>`).join("\n")}</table></div>`;
}

/** @param {Chart[]} charts */
const drawAll = (charts) =>
  `<div class="charts">${drawCharts(charts, CHART_WIDTH, 1)
    .map(({ svg }) => svg)
    .join("\n")}</div>`;

/** @param {Block} block */
function drawBlock(block) {
  switch (block.kind) {
    case "heading":
      return element("h2", block.text);
    case "text":
      return element("p", block.text);
    case "code":
      return element("pre", block.text);
    case "warning":
      return element("p", `Warning: ${block.text}`, ' class="warning"');
    case "list":
      return bullets(block.items);
    case "appendix":
      return `<details>${element("summary", block.title)}${bullets(block.items)}</details>`;
    case "table":
      return drawTable(block);
    default:
      return drawAll([block]);
  }
}

/** @param {Document} document */
export const toHtml = ({ title, verdict = [], lead = [], key = [], blocks }) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${element("title", title)}
<style>${STYLE}</style>
${element("h1", title)}
${verdict.length > 0 ? `<div class="verdict">${bullets(verdict)}</div>` : ""}
${drawAll(lead)}
${[list(key), ...blocks.filter((block) => !lead.some((chart) => chart === block))].map(drawBlock).join("\n")}
</html>
`;
