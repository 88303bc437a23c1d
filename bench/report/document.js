// A document is what a benchmark has to say, in no particular format. Every string in it is plain
// text, which each renderer escapes for itself.

/** @import { Statement } from "./sentences.js" */

/** @typedef {"good" | "doubtful" | "bad"} Tone The colour of a cell. Its text must say the same. */

/**
 * `below` is a second line of the heading, such as a version.
 * @typedef {{ title: string, align?: "right", below?: string }} Column
 */

/**
 * A bar that a terminal draws at the end of a row, if there is room.
 * @typedef {object} RowBar
 * @property {number} share Its length, from 0 to 1.
 * @property {[number, number] | undefined} [range] Its 95% interval, on the same scale.
 * @property {string} [series] The runtime that gives it its colour.
 */

/**
 * A row's `note` stands in place of the cells that the row lacks. A row with `group` is a heading.
 * @typedef {{ cells: string[], bar?: RowBar, note?: string, tones?: (Tone | undefined)[] } | { group: string }} Row
 * @typedef {{ kind: "table", columns: Column[], rows: Row[], dense?: boolean }} Table A terminal
 *   narrows the gaps of a `dense` table before it wraps a cell.
 */

/**
 * @typedef {object} Bar
 * @property {string} label
 * @property {string} series The runtime that gives it its colour. Another program has "".
 * @property {string} text Its figure, or the reason why it has none.
 * @property {boolean} [isWinner] Its label and its figure are then bold.
 * @property {string} [group] The heading that it stands under.
 * @property {number | undefined} [value]
 * @property {[number, number] | undefined} [range] Its 95% interval, which is drawn as a whisker.
 * @property {number | undefined} [mark] A value to compare it with, which is drawn as a diamond.
 */

/**
 * @typedef {object} Bars
 * @property {"bars"} kind
 * @property {string} title
 * @property {string} caption Says what the figures are.
 * @property {[number, number]} [domain] The least and the greatest value of a scale that several
 *   charts share. By default, the scale runs from 0 to the longest bar.
 * @property {boolean} [log] True for a log scale, which needs a `domain`.
 * @property {number} [reference] A ratio at which a line is drawn across the bars.
 * @property {Bar[]} bars
 */

/**
 * @typedef {{ series: string, x: number, y: number, ringed?: boolean }} Point
 * @typedef {{ kind: "lines", title: string, x: string, y: string, logX?: boolean,
 *   points: Point[] }} Lines
 */

/** @typedef {Bars | Lines} Chart */

/**
 * A terminal leaves out charts and appendices, and the bullets of a `bare` list.
 * @typedef {Table | Chart | { kind: "heading" | "text" | "code" | "warning", text: string }
 *   | { kind: "list", items: string[], bare?: boolean } | { kind: "appendix", title: string, items: string[] }} Block
 */

/**
 * @typedef {object} Document
 * @property {string} title
 * @property {string[]} [verdict] The answer. It opens a page, and ends the terminal's output.
 * @property {Statement[]} [statements] The claims that the answer makes, as data.
 * @property {string[]} [key] Sentences that a reader needs in order to understand the charts.
 * @property {string[]} [conditions] The machine, the versions and the settings, for a full picture.
 * @property {string} [footnote] The conditions in one line.
 * @property {string[]} [warnings] The warnings that change what the answer means.
 * @property {Bars[] | undefined} [lead] The charts of the answer.
 * @property {{ sentences?: string[], footer?: string }} [picture] What a picture says in place of the
 *   start of the answer, and in place of the footnote. Its first sentence is its heading.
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
/** @param {string} text @returns {Block} */
export const warning = (text) => ({ kind: "warning", text });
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

/** @param {Column} column @returns {string} Its whole heading, on one line. */
export const headingOf = ({ title, below = "" }) => `${title} ${below}`.trim();

/** @param {Block} block @returns {block is Chart} */
export const isChart = (block) => block.kind === "bars" || block.kind === "lines";
