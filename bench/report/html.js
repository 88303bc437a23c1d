// Renders a document as one self-contained HTML page, which has no script.
import { escapeMarkup } from "../base/text.js";
import { drawChart } from "./charts.js";
import { list } from "./document.js";

/** @import { Block, Document, Grid, Table } from "./document.js" */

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
svg { display: block; width: 100%; max-width: 40rem; height: auto; margin: 1.2rem 0 }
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
.grid { table-layout: fixed }
.grid td { min-width: 0; vertical-align: top }
.grid svg { margin: .2rem 0 }
details li { font: .8rem/1.5 ui-monospace, monospace }
@media (max-width: 30rem) {
  body { padding: .5rem }
  table { font-size: .75rem }
  th, td { padding: .25rem .2rem }
  td.right { white-space: normal }
  td:first-child { min-width: 6.5em; overflow-wrap: anywhere }
}`;

/** @param {string} tag @param {string} text @param {string} [attributes] */
const element = (tag, text, attributes = "") =>
  `<${tag}${attributes}>${escapeMarkup(text)}</${tag}>`;

/** @param {string[]} items */
const bullets = (items) => `<ul>${items.map((item) => element("li", item)).join("")}</ul>`;

/** @param {Table} table */
function drawTable({ columns, rows }) {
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
  const all = [
    line(
      "th",
      columns.map(({ title }) => title),
    ),
    ...body,
  ];
  return `<div class="scroll"><table>${all.map((row) => `<tr>${row}</tr>`).join("\n")}</table></div>`;
}

/** @param {Grid} grid */
function drawGrid({ key, columns, rows }) {
  const body = rows.map(({ title, cells }) => {
    const drawn = cells.map((cell, i) => {
      const charts = cell?.charts.map((chart) => drawChart(chart).svg) ?? [];
      return `<td>${cell ? escapeMarkup(`${columns[i]}: ${cell.caption}`) : ""}${charts.join("")}</td>`;
    });
    return `<tr>${element("th", title, ` colspan="${columns.length}"`)}</tr><tr>${drawn.join("")}</tr>`;
  });
  return `${element("p", key)}<table class="grid">${body.join("\n")}</table>`;
}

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
    case "grid":
      return drawGrid(block);
    default:
      return drawChart(block).svg;
  }
}

/** @param {Document} document */
export const toHtml = ({ title, verdict = [], lead, key = [], brief, blocks }) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${element("title", title)}
<style>${STYLE}</style>
${element("h1", title)}
${verdict.length > 0 ? `<div class="verdict">${bullets(verdict)}</div>` : ""}
${[...(lead && brief ? [lead, list(key)] : []), ...blocks.filter((block) => !brief || block !== lead)].map(drawBlock).join("\n")}
</html>
`;
