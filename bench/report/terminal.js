// Renders a document as text for a terminal.
import { cleanText, wrapLines } from "../base/text.js";
import { heading, list, paragraph } from "./document.js";
import { drawTable, WIDTH } from "./terminal-table.js";

/** @import { Block, Document } from "./document.js" */
/** @import { Paint } from "./terminal-table.js" */

/** @param {string} text */
const wrap = (text, width = WIDTH) => wrapLines(text, width).join("\n");

/** @param {Block} block @param {Paint} paint @returns {string | never[]} */
function drawBlock(block, paint) {
  switch (block.kind) {
    case "heading":
      return paint(1, wrap(`== ${block.text}`));
    case "text":
      return wrap(block.text);
    case "code":
      return cleanText(block.text);
    case "warning":
      return paint(33, wrap(`Warning: ${block.text}`));
    case "list":
      if (block.bare) return block.items.map((item) => wrap(item)).join("\n");
      return block.items.map((item) => `- ${wrapLines(item, WIDTH - 2).join("\n  ")}`).join("\n");
    case "table":
      return drawTable(block, paint);
    default:
      return [];
  }
}

/** @param {Block} block @returns {Block} */
const runTogether = (block) => (block.kind === "list" ? paragraph(block.items.join(" ")) : block);

/**
 * @param {Document} document
 * @param {{ colour: boolean, full?: boolean }} style
 */
export function toTerminal({ title, verdict = [], blocks, brief }, { colour, full }) {
  const short = full ? undefined : brief;
  /** @type {Paint} */
  const paint = (code, text) => (colour ? `\x1b[${code}m${text}\x1b[0m` : text);
  const ending = verdict.length > 0 ? [heading("Verdict"), list(verdict)] : [];
  const shown = short?.blocks ?? [...blocks, ...ending];
  /** @param {Block[]} own @param {string} separator */
  const draw = (own, separator) =>
    [paint(1, wrap(title)), ...own.flatMap((block) => drawBlock(block, paint))].join(separator);

  let text = draw(shown, short?.tight ? "\n" : "\n\n");
  const isTooLong = () => text.split("\n").length > (short?.mostLines ?? Infinity);
  // A report that is too long first loses its blank lines, and then has its lists run together.
  if (isTooLong()) text = draw(shown, "\n");
  if (isTooLong()) text = draw(shown.map(runTogether), "\n");
  return `${text}\n`;
}
