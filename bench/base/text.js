import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

/**
 * Removes control characters. Names and error messages come from users and their programs, and none
 * of them may move a cursor, break a row, or make an XML file invalid.
 * @param {string} text
 */
export const cleanText = (text) =>
  stripVTControlCharacters(text).replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\ufffe\uffff]/gu, " ");

/** @param {string} text */
export const escapeMarkup = (text) =>
  cleanText(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** @param {string} text @param {number} width @returns {string[]} Its lines. A long word is split. */
export const wrapLines = (text, width) =>
  wrapAnsi(cleanText(text), width, { hard: true }).split("\n");

/** @param {string} text @param {number} width @returns {string} Cut short with "…" if it is wider. */
export function fit(text, width) {
  if (stringWidth(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (characters.length > 0 && stringWidth(characters.join("")) >= width) characters.pop();
  return `${characters.join("")}…`;
}
