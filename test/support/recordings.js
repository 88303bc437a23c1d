// Saves what a check observed, and opens it again.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { judge } from "../../bench/check/judge/check.js";
import { render } from "../../bench/check/report/render.js";
import { startCapture } from "../../bench/probe/capture.js";
import { ROOT } from "./project.js";

export const RECORDED = join(ROOT, "test/fixtures/recorded");

/** Of each output. The rest is known by its length and hash, as a check knows what is past its own limit. */
const SAVED_BYTES = 2 ** 20;

/** An output as a recording holds it. */
export function outputOf(text) {
  const capture = startCapture();
  capture.add(Buffer.from(text));
  return capture.result();
}

const pathOf = ({ name }) => join(RECORDED, `${name.replace(/[^\w.]+/g, "-")}.json.br`);

/**
 * A recording is of one version of its program. It says what the program did, and that stays true
 * when check's own code changes. check-cases.test.js runs that code live.
 */
export const versionOf = ({ source }) => createHash("sha1").update(source()).digest("hex");

export function saveRecording(program, observed) {
  // Most outputs are the start of another, and are kept as a length.
  const texts = [];
  function pack(key, value) {
    if (!Buffer.isBuffer(this[key])) return typeof value === "number" ? +value.toFixed(4) : value;
    const text = this[key].toString("latin1", 0, SAVED_BYTES);
    let index = texts.findIndex((other) => other.startsWith(text));
    if (index < 0) index = texts.push(text) - 1;
    return { text: index, length: text.length };
  }
  const packed = JSON.stringify(observed, pack);
  // Of the same length, so that no offset moves.
  const json = JSON.stringify({ version: versionOf(program), packed, texts }).replaceAll(
    ROOT,
    `/${"x".repeat(ROOT.length - 2)}/`,
  );
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(pathOf(program), brotliCompressSync(json, { params }));
}

/** The report that a check would save, had it observed this. */
export const reportOf = (observed, typed = { argv: ["COMMAND"], input: "" }) =>
  render(judge(observed), typed);

export function openRecording(program) {
  const { version, packed, texts } = JSON.parse(
    brotliDecompressSync(readFileSync(pathOf(program))),
  );
  const buffers = texts.map((text) => Buffer.from(text, "latin1"));
  const unpack = (_, value) =>
    value?.text === undefined ? value : buffers[value.text].subarray(0, value.length);
  return { version, observed: JSON.parse(packed, unpack) };
}
