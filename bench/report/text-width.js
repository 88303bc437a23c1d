// Fits text into a picture. There is no browser here to measure text, so its width is estimated.
import stringWidth from "string-width";
import { cleanText, wrapLines } from "../base/text.js";

/**
 * The estimates are for PT Sans. `font-size-adjust` makes any other font about as wide, where a
 * browser lacks that one.
 */
export const FONT_STYLE =
  "font-family:'PT Sans',Arial,sans-serif;font-size-adjust:ch-width .545;font-variant:normal";

/** @param {string} letter @returns {number} Its width, as a share of the font's size. */
function shareOf(letter) {
  if (/[ijlrtfI.,:;'|()/ -]/.test(letter)) return 0.31;
  if (/[mw%@]|\p{Lu}/u.test(letter)) return /[mwMW%@]/.test(letter) ? 0.88 : 0.66;
  return 0.55 * stringWidth(letter);
}

/** @param {string} text @param {number} size The size of the font. Bold needs about 7% more. */
export const widthOf = (text, size) =>
  size * [...cleanText(text)].reduce((sum, letter) => sum + shareOf(letter), 0);

/** @param {string} text @param {number} size @param {number} width @returns {string[]} Its lines. */
export function linesWithin(text, size, width) {
  if (!text) return [];
  for (let columns = Math.ceil(width / (0.4 * size)); ; columns--) {
    const lines = wrapLines(text, columns);
    if (columns <= 2 || lines.every((line) => widthOf(line, size) <= width)) return lines;
  }
}
