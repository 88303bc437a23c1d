import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";

/**
 * Names and error messages come from users and their programs: none may move a cursor, break a
 * row, or make an XML file invalid.
 * @param {string} text
 */
export const cleanText = (text) =>
  stripVTControlCharacters(text).replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\ufffe\uffff]/gu, " ");

/** @param {string} text */
export const escapeMarkup = (text) =>
  cleanText(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** @param {string} text @param {number} width */
export function fit(text, width) {
  if (stringWidth(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (characters.length > 0 && stringWidth(characters.join("")) >= width) characters.pop();
  return `${characters.join("")}…`;
}

/** @param {number | undefined} value Three significant digits at most: no run repeats more. */
export function figure(value) {
  if (value === undefined || !Number.isFinite(value)) return "-";
  const digits = value < 1 ? 2 : 3;
  return value.toLocaleString("en-US", {
    minimumSignificantDigits: digits,
    maximumSignificantDigits: digits,
  });
}

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${Number((bytes / 1024 ** power).toPrecision(4).slice(0, 4))} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
}

/** @param {import("../results/statistics.js").Ratio | undefined} ratio */
export const times = (ratio) => (ratio ? `${ratio.tie ? "tie " : ""}${figure(ratio.value)}x` : "-");

/** @param {import("../results/statistics.js").Ratio | undefined} ratio */
export const interval = (ratio) => ratio?.interval?.map(figure).join("-") ?? "-";

/** @param {string} word */
const quote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string[]} argv */
export const shellWords = (argv) => argv.map(quote).join(" ");
