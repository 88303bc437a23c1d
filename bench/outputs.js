import { accessSync, constants, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BadInput, causeOf } from "./errors.js";

/** @typedef {import("./results.js").Results} Results */
/** @typedef {import("./report/document.js").Document} Document */

/**
 * The raw samples come first: whatever goes wrong later, they are saved. The plotting library
 * loads late, so that it is not in memory during a run.
 * @type {Record<string, (results: Results, document: Document) => Promise<string>>}
 */
const FORMATS = {
  json: async (results) => `${JSON.stringify(results)}\n`,
  markdown: async (_, document) => (await import("./report/markdown.js")).toMarkdown(document),
  csv: async (_, document) => (await import("./report/csv.js")).toCsv(document),
  svg: async (_, document) => (await import("./report/svg.js")).toSvg(document),
  html: async (_, document) => (await import("./report/html.js")).toHtml(document),
};

/** @param {import("./options.js").Options} options */
const requested = (options) =>
  Object.entries(FORMATS).flatMap(([format, render]) => {
    const path = Reflect.get(options, format);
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
 * @param {import("./options.js").Options} options
 * @param {string | undefined} input A file that no output may replace.
 */
export function checkOutputs(options, input) {
  const taken = new Map();
  try {
    const { dev, ino } = statSync(String(input));
    if (input) taken.set(`${dev}:${ino}`, "the input file");
  } catch {
    // Whoever reads the input reports why it cannot be read.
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
 * @param {import("./options.js").Options} options
 * @param {Results} results
 * @param {Document} document
 * @returns {Promise<boolean>} False if a file could not be written; the others still are.
 */
export async function writeOutputs(options, results, document) {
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
