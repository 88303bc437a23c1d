import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { callOf } from "../results/statistics.js";

/**
 * Names and error messages come from users and their programs: none may move a cursor, break a
 * row, or make an XML file invalid.
 * @param {string} text
 */
export const cleanText = (text) =>
  stripVTControlCharacters(text).replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\ufffe\uffff]/gu, " ");

/** @param {string} text */
export const escapeMarkup = (text) =>
  cleanText(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** @param {string} text @param {number} width */
export function fit(text, width) {
  if (stringWidth(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (characters.length > 0 && stringWidth(characters.join("")) >= width) characters.pop();
  return `${characters.join("")}…`;
}

/** @param {number | undefined} value Three significant digits at most: no run repeats more. */
export function figure(value) {
  if (value === undefined || !Number.isFinite(value)) return "-";
  return value.toLocaleString("en-US", {
    minimumSignificantDigits: 3,
    maximumSignificantDigits: 3,
  });
}

/** @param {number} bytes */
export function size(bytes) {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const value = bytes / 1024 ** power;
  return `${Number(value.toPrecision(value < 1000 ? 3 : 4))} ${units[power]}`;
}

/** @param {import("../results/statistics.js").Ratio | undefined} ratio */
export function times(ratio) {
  if (!ratio) return "-";
  const call = callOf(ratio);
  return `${call === "tie" || call === "unclear" ? `${call} ` : ""}${figure(ratio.value)}x`;
}

/** @param {number} value @param {[least: number, suffix: string][]} units From the largest. */
function scaled(value, units) {
  const [unit = 1, suffix = ""] = units.find(([least]) => value >= least) ?? units.at(-1) ?? [];
  return figure(value / unit) + suffix;
}

/** @param {number} bytes A second. */
export const byteRate = (bytes) =>
  scaled(bytes, [
    [2 ** 30, " GiB/s"],
    [2 ** 20, " MiB/s"],
    [2 ** 10, " KiB/s"],
    [1, " B/s"],
  ]);

/** @param {number} seconds */
export const duration = (seconds) =>
  scaled(seconds, [
    [1, " s"],
    [0.001, " ms"],
  ]);

/** @param {number | undefined} rate */
export const perSecond = (rate) =>
  rate === undefined
    ? "-"
    : scaled(rate, [
        [1e6, "M"],
        [1e3, "k"],
        [1, ""],
      ]);

/** @param {import("../results/statistics.js").Ratio | undefined} ratio */
export const interval = (ratio) => ratio?.interval?.map(figure).join("-") ?? "-";

/** @param {string} word */
const quote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string[]} argv For people to copy. A word with a control character takes bash's $'...'. */
export const shellLine = (argv) =>
  argv
    .map((word) =>
      /\p{Cc}/u.test(word)
        ? `$'${word.replace(/[\p{Cc}'\\]/gu, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`)}'`
        : quote(word),
    )
    .join(" ");

/** @param {string[]} argv */
export const shellWords = (argv) => argv.map(quote).join(" ");

/**
 * Where two outputs first differ, and what each has there.
 * @param {Buffer} expected
 * @param {Buffer} got
 * @param {number} offset Of both, in the whole output.
 */
export function describeDifference(expected, got, offset) {
  const mismatch = got.findIndex((byte, i) => byte !== expected[i]);
  const at = mismatch < 0 ? got.length : mismatch;
  /** @param {Buffer} bytes */
  function excerpt(bytes) {
    const part = bytes.subarray(at, at + 16);
    if (part.length === 0) return "the end";
    return JSON.stringify(part.toString("latin1")).replace(
      /[\x7f-\xff]/g,
      (byte) => `\\x${byte.charCodeAt(0).toString(16)}`,
    );
  }
  return `byte ${count(offset + at)}: expected ${excerpt(expected)}, got ${excerpt(got)}`;
}

/** @param {number} value */
export const count = (value) => value.toLocaleString("en-US");

/** @param {Uint8Array} chunk */
export function countLines(chunk) {
  let lines = 0;
  for (let i = 0; i < chunk.length; i++) if (chunk[i] === 0x0a) lines++;
  return lines;
}
