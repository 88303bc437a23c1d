// Renders a document's records as CSV.
import { csvFormat } from "d3-dsv";

/** @import { Document } from "./document.js" */

/**
 * A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text.
 * @param {unknown} value
 */
const inert = (value) =>
  typeof value === "string" && /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;

/** @param {Document} document */
export function toCsv({ records }) {
  const rows = records.map((record) =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, inert(value)])),
  );
  return `${csvFormat(rows)}\n`;
}
