import {
  accessSync,
  constants,
  fstatSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { isatty } from "node:tty";
import { BadInput, causeOf } from "../base/errors.js";
import { toTerminal } from "../report/terminal.js";
import { print } from "./print.js";

/** @import { Document } from "../report/document.js" */
/** @import { Results } from "../results/schema.js" */

/**
 * The exports are written in this order. JSON is first, so that the raw samples are saved whatever
 * goes wrong later. The plotting library loads late, so that it is not in memory during a run.
 * @type {Record<string, (results: Results | undefined, document: Document, style?: { full: boolean
 *   }) => Promise<string | Uint8Array>>}
 */
export const FORMATS = {
  json: async (results) => `${JSON.stringify(results)}\n`,
  markdown: async (_, document) => (await import("../report/markdown.js")).toMarkdown(document),
  csv: async (_, document) => (await import("../report/csv.js")).toCsv(document),
  svg: async (_, document, style) => (await import("../report/svg.js")).toSvg(document, style),
  png: async (_, document, style) => (await import("../report/png.js")).toPng(document, style),
  html: async (_, document) =>
    document.page?.(document.title) ?? (await import("../report/html.js")).toHtml(document),
};

/** @param {string} path */
function isStdout(path) {
  if (["-", "/dev/stdout", "/dev/fd/1"].includes(path)) return true;
  try {
    const [file, ours] = [statSync(path), fstatSync(1)];
    return file.dev === ours.dev && file.ino === ours.ino;
  } catch {
    return false;
  }
}

/** @param {Record<string, unknown>} options */
const requested = (options) =>
  Object.entries(FORMATS).flatMap(([format, render]) => {
    const path = options[format];
    return typeof path === "string" ? [{ format, path, render, toStdout: isStdout(path) }] : [];
  });

/**
 * Throws unless the path can be written, and touches nothing.
 * @param {string} path
 * @returns {string} A key that is equal for any two paths to the same file.
 */
function identityIfWritable(path) {
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory() || path.endsWith("/"))
    throw Object.assign(new Error(), { code: "EISDIR" });
  accessSync(status ? path : dirname(path), constants.W_OK);
  if (status) return `${status.dev}:${status.ino}`;
  // access(2) tells root that it may write anywhere, even in /proc, so the file is really created.
  writeFileSync(path, "", { flag: "a" });
  const created = realpathSync(path);
  rmSync(created);
  return created;
}

/**
 * Throws if the optional packages for --png are missing, so that the user learns it before a long
 * run.
 */
function requireRenderer() {
  for (const name of ["@resvg/resvg-js", "@expo-google-fonts/pt-sans/package.json"]) {
    try {
      createRequire(import.meta.url)(name);
    } catch {
      throw new BadInput(
        "--png needs the optional packages @resvg/resvg-js and @expo-google-fonts/pt-sans: install again with --include=optional, or use --svg",
      );
    }
  }
}

/**
 * @param {Record<string, unknown>} options
 * @param {unknown[]} inputs Paths that no export may replace.
 */
export function checkExports(options, inputs) {
  if (options.png) requireRenderer();
  const taken = new Map();
  for (const input of inputs.filter((path) => typeof path === "string")) {
    try {
      const { dev, ino } = statSync(input);
      taken.set(`${dev}:${ino}`, "the input file");
    } catch {
      // Whoever reads the input reports why it cannot be read.
    }
  }
  for (const { format, path, toStdout } of requested(options)) {
    let identity;
    try {
      identity = toStdout ? "stdout" : identityIfWritable(path);
    } catch (error) {
      throw new BadInput(`--${format}: cannot write ${path}: ${causeOf(error)}`);
    }
    if (taken.has(identity))
      throw new BadInput(`--${format}: ${path} is also ${taken.get(identity)}`);
    taken.set(identity, `the --${format} file`);
  }
}

/**
 * Writes the exports, and the report on the terminal unless an export has taken stdout.
 * @param {Record<string, unknown>} options
 * @param {Document} given
 * @param {Results | undefined} run
 * @returns {Promise<boolean>} False if something could not be written; the rest still is.
 */
export async function publish(options, given, run) {
  const title = typeof options.title === "string" ? options.title : run?.title;
  const document = { ...given, title: title ?? given.title };
  const results = run && { ...run, title };
  const exports = requested(options);
  const full = Boolean(options.full);
  let written = true;
  for (const { format, path, render, toStdout } of exports) {
    try {
      const text = await render(results, document, { full });
      if (toStdout) written = print(text) && written;
      else writeFileSync(path, text);
    } catch (error) {
      console.error(`compare: --${format}: cannot write ${path}: ${causeOf(error)}`);
      written = false;
    }
  }
  if (exports.some(({ toStdout }) => toStdout)) return written;
  return (
    print(
      toTerminal(document, {
        colour: isatty(1) && !process.env.NO_COLOR,
        full,
      }),
    ) && written
  );
}
