// A document is what a benchmark has to say, in no particular format. Every string in it is plain
// text, which each renderer escapes for itself.

/** @import { Statement } from "./sentences.js" */

/** @typedef {"good" | "doubtful" | "bad"} Tone The colour of a cell. Its text must say the same. */

/**
 * `above` is a heading for this column and those that follow it. Only a terminal shows it.
 * @typedef {{ title: string, align?: "right", above?: string }} Column
 */

/**
 * A bar that a terminal draws in a row, if there is room.
 * @typedef {object} RowBar
 * @property {number} share Its length, from 0 to 1.
 * @property {[number, number] | undefined} [range] Its 95% interval, on the same scale.
 * @property {string} [series] The runtime that gives it its colour.
 * @property {number} [after] The index of the cell that it follows. By default it ends the row.
 */

/**
 * A row's `note` stands in place of the cells that the row lacks. A row with `group` is a heading.
 * @typedef {{ cells: string[], bars?: RowBar[], note?: string, tones?: (Tone | undefined)[] } | { group: string }} Row
 * @typedef {{ kind: "table", columns: Column[], rows: Row[], indent?: boolean }} Table
 */

/**
 * @typedef {object} Bar
 * @property {string} label
 * @property {string} series The runtime that gives it its colour. Another program has "".
 * @property {string} text Its figure, or the reason why it has none.
 * @property {string} [group] The heading that it stands under.
 * @property {number} [panel] The index of its panel, in a chart that has panels.
 * @property {number | undefined} [value]
 * @property {[number, number] | undefined} [range] Its 95% interval, which is drawn as a whisker.
 * @property {number | undefined} [mark] A value to compare it with, which is drawn as a diamond.
 */

/**
 * @typedef {object} Bars
 * @property {"bars"} kind
 * @property {string} title
 * @property {string} caption Says what the figures are.
 * @property {{ title: string, note?: string | undefined }[]} [panels] The headings of columns of
 *   bars. Bars with the same group and label then share a row.
 * @property {boolean} [log] All panels share one log scale. Otherwise each has its own linear one.
 * @property {Bar[]} bars
 */

/**
 * @typedef {{ series: string, x: number, y: number, ringed?: boolean }} Point
 * @typedef {{ kind: "lines", title: string, x: string, y: string, logX?: boolean,
 *   points: Point[] }} Lines
 */

/**
 * A sparkline is a small chart with no text. It stands in a grid, whose `key` gives the scales.
 * @typedef {{ kind: "sparkline", title: string, x: number, y: [number, number], log?: boolean,
 *   shade?: [number, number] | undefined, points: Point[] }} Sparkline
 * @typedef {{ kind: "grid", key: string, columns: string[], rows: { title: string,
 *   cells: ({ caption: string, charts: Sparkline[] } | undefined)[] }[] }} Grid
 */

/** @typedef {Bars | Lines | Sparkline} Chart */

/**
 * A terminal leaves out charts and appendices.
 * @typedef {Table | Bars | Lines | Grid | { kind: "heading" | "text" | "code", text: string }
 *   | { kind: "warning", text: string, inChart: string }
 *   | { kind: "list", items: string[] } | { kind: "appendix", title: string, items: string[] }} Block
 */

/**
 * @typedef {object} Document
 * @property {string} title
 * @property {string[]} [verdict] The answer. It opens a page, and ends the terminal's output.
 * @property {Statement[]} [statements] The claims that the answer makes, as data.
 * @property {string[]} [key] Sentences that a reader needs in order to understand the answer's chart.
 * @property {string[]} [conditions] The machine, the versions and the settings, for an SVG picture.
 * @property {string} [footnote] The conditions in one line.
 * @property {string[]} [warnings] The warnings that change what the answer means.
 * @property {Bars | undefined} [lead] The chart of the answer.
 * @property {Block[]} blocks The full report.
 * @property {{ blocks: Block[], tight?: boolean, mostLines?: number }} [brief] All that a terminal
 *   shows without --full. It has no blank lines if it is `tight`, and is packed closer if it would
 *   be longer than `mostLines`.
 * @property {(title: string) => Promise<string>} [page] Draws a page of its own, which --html writes
 *   in place of the report.
 * @property {Record<string, string | number | boolean | undefined>[]} records The rows of the CSV file.
 */

/** @param {string} text @returns {Block} */
export const heading = (text) => ({ kind: "heading", text });
/** @param {string} text @returns {Block} */
export const paragraph = (text) => ({ kind: "text", text });
/**
 * @param {string} text
 * @param {string} [inChart] The wording for a picture, which has no table to refer to.
 * @returns {Block}
 */
export const warning = (text, inChart = text) => ({ kind: "warning", text, inChart });
/** @param {string} text One line, which is never wrapped. @returns {Block} */
export const code = (text) => ({ kind: "code", text });
/** @param {string[]} items @returns {Block} */
export const list = (items) => ({ kind: "list", items });

/**
 * @param {string[]} titles
 * @param {number} words How many columns, from the left, hold words. The rest hold numbers.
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
