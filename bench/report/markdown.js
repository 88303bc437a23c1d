// Renders a document as Markdown, without its charts.
import { markdownTable } from "markdown-table";
import { cleanText } from "../base/text.js";
import { headingOf } from "./document.js";

/** @import { Document, Table } from "./document.js" */

/**
 * Escapes markup, and anything else that could start a block or turn into a link.
 * @param {string} text
 */
const plain = (text) =>
  cleanText(text)
    .trim()
    .replace(/[\\`*_[\]<>|&~$@#]|:(?=\/\/)|(?<=www)\.|^[-+=](?!$)|(?<=^\d+)[.)](?= )/g, "\\$&");

/** @param {string} text */
function fenced(text) {
  const fence = `\`\`\`${text.match(/`+/g)?.join("") ?? ""}`;
  return `${fence}\n${text}\n${fence}`;
}

/** @param {string[]} items */
const bullets = (items) => items.map((item) => `- ${plain(item)}`).join("\n");

/** @param {Table} table */
export function drawTable({ columns, rows }) {
  const body = rows.map((row) =>
    "group" in row
      ? [`**${plain(row.group)}**`]
      : [...row.cells, ...(row.note ? [row.note] : [])].map(plain),
  );
  return markdownTable([columns.map(headingOf).map(plain), ...body], {
    align: columns.map(({ align }) => (align ? "r" : "l")),
    alignDelimiters: false,
  });
}

/** @param {Document} document */
export function toMarkdown({ title, verdict = [], blocks }) {
  const parts = blocks.flatMap((block) => {
    switch (block.kind) {
      case "heading":
        return `## ${plain(block.text)}`;
      case "text":
        return plain(block.text);
      case "code":
        return fenced(cleanText(block.text));
      case "warning":
        return `> **Warning:** ${plain(block.text)}`;
      case "list":
        return bullets(block.items);
      case "appendix":
        return `<details><summary>${block.title}</summary>\n\n${bullets(block.items)}\n\n</details>`;
      case "table":
        return drawTable(block);
      default:
        return [];
    }
  });
  return `${[`# ${plain(title)}`, ...(verdict.length > 0 ? [bullets(verdict)] : []), ...parts].join("\n\n")}\n`;
}
