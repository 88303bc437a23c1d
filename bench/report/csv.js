import { csvFormat } from "d3-dsv";

/**
 * A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text.
 * @param {unknown} value
 */
const inert = (value) =>
  typeof value === "string" && /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;

/** @param {import("./document.js").Document} document */
export function toCsv({ records }) {
  const rows = records.map((record) =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, inert(value)])),
  );
  return `${csvFormat(rows)}\n`;
}
