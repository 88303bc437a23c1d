// Reads a results file, and names the cause if it cannot be used.
import { readFileSync } from "node:fs";
import { z } from "zod";
import { BadInput, causeOf, messageOf } from "../base/errors.js";
import { cleanText } from "../base/text.js";
import { FORMAT, VERSION } from "./format.js";
import { results } from "./schema.js";
import { upgrade } from "./upgrade.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Results } from "./schema.js" */

/**
 * Decodes a file. An editor or a Windows shell may have added a byte-order mark, or saved it as UTF-16.
 * @param {Buffer} bytes
 */
function decode(bytes) {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/** @param {string} path @returns {unknown} */
function readJson(path) {
  let bytes;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new BadInput(`cannot read ${path}: ${causeOf(error)}`);
  }
  if (bytes.length === 0) throw new BadInput(`${path} is empty`);
  try {
    return JSON.parse(decode(bytes));
  } catch (error) {
    throw new BadInput(`${path} is not JSON, or is cut short: ${cleanText(messageOf(error))}`);
  }
}

/** @param {Case} one @returns {string} A key that no other case of the same run has. */
export const caseKey = ({ name, group, runtime, condition }) =>
  JSON.stringify([name, group, runtime, condition]);

/** @param {string} path @param {PropertyKey[]} where @param {string} what */
export const damaged = (path, where, what) =>
  new BadInput(cleanText(`${path} is damaged at ${z.core.toDotPath(where)}: ${what}`));

/**
 * @param {string} path
 * @param {Map<string, { loadSchema(): Promise<{ schemaOf(result: Case): z.ZodType }> }>} suites
 * @returns {Promise<Results>} The run in today's shape, including any unknown fields.
 */
export async function loadResults(path, suites) {
  const data = readJson(path);
  const { format, version } = Object(data);
  if (format !== FORMAT) throw new BadInput(`${path} is not a results file from --json`);
  if (version > VERSION) {
    throw new BadInput(
      `${path} has format version ${version}; this release reads up to ${VERSION}`,
    );
  }
  /** @param {z.ZodType} schema @param {unknown} value @param {PropertyKey[]} where */
  function validate(schema, value, where) {
    const [issue] = schema.safeParse(value).error?.issues ?? [];
    if (issue) throw damaged(path, [...where, ...issue.path], issue.message);
  }

  validate(results, data, []);
  const run = /** @type {Results} */ (data);
  upgrade(run);
  const suite = suites.get(run.benchmark);
  if (!suite)
    throw damaged(path, ["benchmark"], `expected one of ${[...suites.keys()].join(", ")}`);
  const { schemaOf } = await suite.loadSchema();
  const keys = new Set();
  for (const [i, result] of run.cases.entries()) {
    validate(schemaOf(result), result, ["cases", i]);
    if (keys.has(caseKey(result))) {
      throw damaged(
        path,
        ["cases", i],
        `'${result.name}' under '${result.condition}' is there twice`,
      );
    }
    keys.add(caseKey(result));
  }
  return run;
}
