import { accessSync, constants, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BadInput, causeOf } from "../errors.js";
import { nonEmpty, one } from "./options.js";

export const EXPORT_OPTIONS = {
  json: one("FILE", nonEmpty, "save the raw samples, for `report`"),
  markdown: one("FILE", nonEmpty, "write the report as Markdown"),
  csv: one("FILE", nonEmpty, "write one row for each case"),
  svg: one("FILE", nonEmpty, "write the charts"),
  html: one("FILE", nonEmpty, "write one self-contained page"),
};

/** @typedef {import("../results/schema.js").Results} Results */
/** @typedef {import("../report/document.js").Document} Document */

/**
 * The raw samples come first: whatever goes wrong later, they are saved. The plotting library
 * loads late, so that it is not in memory during a run.
 * @type {Record<string, (results: Results, document: Document) => Promise<string>>}
 */
const FORMATS = {
  json: async (results) => `${JSON.stringify(results)}\n`,
  markdown: async (_, document) => (await import("../report/markdown.js")).toMarkdown(document),
  csv: async (_, document) => (await import("../report/csv.js")).toCsv(document),
  svg: async (_, document) => (await import("../report/svg.js")).toSvg(document),
  html: async (_, document) => (await import("../report/html.js")).toHtml(document),
};

/** @param {Record<string, unknown>} options */
const requested = (options) =>
  Object.entries(FORMATS).flatMap(([format, render]) => {
    const path = options[format];
    return typeof path === "string" ? [{ format, path, render }] : [];
  });

/**
 * Throws unless the path can be written, and touches nothing.
 * @param {string} path
 * @returns {string} The same for two paths to one file.
 */
function identityIfWritable(path) {
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory() || path.endsWith("/"))
    throw Object.assign(new Error(), { code: "EISDIR" });
  accessSync(status ? path : dirname(path), constants.W_OK);
  if (status) return `${status.dev}:${status.ino}`;
  // access(2) tells root that it may write anywhere, /proc included: only trying tells.
  writeFileSync(path, "", { flag: "a" });
  const created = realpathSync(path);
  rmSync(created);
  return created;
}

/**
 * @param {Record<string, unknown>} options
 * @param {unknown[]} inputs Paths that no export may replace.
 */
export function checkExports(options, inputs) {
  const taken = new Map();
  for (const input of inputs.filter((path) => typeof path === "string")) {
    try {
      const { dev, ino } = statSync(input);
      taken.set(`${dev}:${ino}`, "the input file");
    } catch {
      // Whoever reads the input reports why it cannot be read.
    }
  }
  for (const { format, path } of requested(options)) {
    let identity;
    try {
      identity = identityIfWritable(path);
    } catch (error) {
      throw new BadInput(`--${format}: cannot write ${path}: ${causeOf(error)}`);
    }
    if (taken.has(identity))
      throw new BadInput(`--${format}: ${path} is also ${taken.get(identity)}`);
    taken.set(identity, `the --${format} file`);
  }
}

/**
 * @param {Record<string, unknown>} options
 * @param {Results} results
 * @param {Document} document
 * @returns {Promise<boolean>} False if a file could not be written; the others still are.
 */
export async function writeExports(options, results, document) {
  let written = true;
  for (const { format, path, render } of requested(options)) {
    try {
      writeFileSync(path, await render(results, document));
    } catch (error) {
      console.error(`compare: --${format}: cannot write ${path}: ${causeOf(error)}`);
      written = false;
    }
  }
  return written;
}
