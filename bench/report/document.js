// What a benchmark has to say, in no particular format. Every string in it is plain text.

/** @typedef {"good" | "doubtful" | "bad"} Tone Colours a cell, whose text must say the same. */
/** @typedef {{ title: string, align?: "right" }} Column */
/**
 * A row's `note` stands in place of the cells that it lacks. `bar` is from 0 to 1.
 * @typedef {{ cells: string[], bar?: number, note?: string, tones?: (Tone | undefined)[] } | { group: string }} Row
 * @typedef {{ kind: "table", columns: Column[], rows: Row[] }} Table
 */
/**
 * `range` draws a whisker, and `mark` a diamond to compare with.
 * @typedef {{ label: string, series: string, text: string, value?: number | undefined,
 *   range?: [number, number] | undefined, mark?: number | undefined }} Bar
 * @typedef {{ kind: "bars", title: string, subtitle?: string, axis: string, log?: boolean, bars: Bar[] }} Bars
 */
/**
 * @typedef {{ series: string, x: number, y: number, ringed?: boolean }} Point
 * @typedef {{ kind: "lines", title: string, x: string, y: string, logX?: boolean,
 *   points: Point[] }} Lines
 */
/**
 * A small chart with no text, for a grid whose `key` gives the scales.
 * @typedef {{ kind: "sparkline", title: string, x: number, y: [number, number], log?: boolean,
 *   shade?: [number, number] | undefined, points: Point[] }} Sparkline
 * @typedef {{ kind: "grid", key: string, columns: string[], rows: { title: string,
 *   cells: ({ caption: string, charts: Sparkline[] } | undefined)[] }[] }} Grid
 */
/** @typedef {Bars | Lines | Sparkline} Chart */
/**
 * An `appendix` is left out on a terminal.
 * @typedef {Table | Bars | Lines | Grid | { kind: "heading" | "text" | "code", text: string }
 *   | { kind: "warning", text: string, inChart: string }
 *   | { kind: "list", items: string[] } | { kind: "appendix", title: string, items: string[] }} Block
 */
/**
 * @typedef {object} Document
 * @property {string} title
 * @property {string[]} [verdict] The answer. It opens a page, and ends the terminal's output.
 * @property {string[]} [conditions] For a picture, which has no other blocks of text.
 * @property {string} [footnote] The conditions in one line.
 * @property {string[]} [warnings] Those that change what the answer means.
 * @property {Bars | undefined} [lead] The chart of the answer.
 * @property {Block[]} blocks
 * @property {{ blocks: Block[], tight?: boolean }} [brief] All that a terminal shows without --full.
 *   `tight` leaves no blank lines.
 * @property {Record<string, string | number | boolean | undefined>[]} records One for each case.
 */

/** @param {string} text @returns {Block} */
export const heading = (text) => ({ kind: "heading", text });
/** @param {string} text @returns {Block} */
export const paragraph = (text) => ({ kind: "text", text });
/** @param {string} text @param {string} [inChart] Its wording where no table stands beside it. @returns {Block} */
export const warning = (text, inChart = text) => ({ kind: "warning", text, inChart });
/** @param {string} text One line, which is never wrapped. @returns {Block} */
export const code = (text) => ({ kind: "code", text });
/** @param {string[]} items @returns {Block} */
export const list = (items) => ({ kind: "list", items });

/**
 * @param {string[]} titles
 * @param {number} words How many columns, from the left, hold words; the rest hold numbers.
 * @param {Row[]} rows
 * @returns {Table}
 */
export const table = (titles, words, rows) => ({
  kind: "table",
  columns: titles.map((title, i) => (i < words ? { title } : { title, align: "right" })),
  rows,
});

/** @param {Block} block @returns {block is Bars | Lines} */
export const isChart = (block) => block.kind === "bars" || block.kind === "lines";
