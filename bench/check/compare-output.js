// Whether an experiment's output is what the reference runs printed, when that may vary. Every
// comparison is linear in the output's size: no pattern here can backtrack.

import { max, min } from "simple-statistics";
import { countLines, describeDifference } from "../base/bytes.js";
import { itemAt } from "../base/lists.js";
import { count } from "../base/numbers.js";

/** @import { Output } from "../probe/capture.js" */
/** @import { Recording } from "../probe/session.js" */
/** @import { Basis } from "./judge-delivery.js" */

/** @typedef {{ name: "cut-output" | "wrong-bytes", evidence: string }} Damage */
/**
 * Whether the expected output is all that there is, and whether the reader read until no more came.
 * @typedef {{ whole: boolean, gotAll: boolean }} Reach
 */

/** A number, and the word after it. */
const NUMBER = /\d[\d.,:]*(?:e-?\d+)?( ?[A-Za-z\xc2\xb5/]{1,12})?/g;
const TIME_UNIT = /^ ?(ms|s|secs?|seconds?|m|mins?|(\xc2\xb5|u|n)s|\w*\/s(ec)?)$/;
const ABOUT_TIME = /time|elapsed|took|duration|second|rate|speed/i;
/** Lines of a summary that may hold a time with no unit. */
const SUMMARY_LINES = 2;

/** @param {Output} output */
const isWhole = ({ start, bytes }) => start.length === bytes;

/** @param {Output} a @param {Output} b As far as both go. */
function agree(a, b) {
  const length = Math.min(a.start.length, b.start.length);
  return a.start.subarray(0, length).equals(b.start.subarray(0, length));
}

/** @param {(text: string) => string} mask @returns {(output: Output) => string} Worked out once for each. */
function masking(mask) {
  /** @type {WeakMap<Output, string>} */
  const known = new WeakMap();
  return (output) => {
    const text = known.get(output) ?? mask(output.start.toString("latin1"));
    known.set(output, text);
    return text;
  };
}

const withoutNumbers = masking((text) =>
  text.replace(/-?\d[\d.]*(?:e-?\d+)?(?: ?[mun]?s\b)?/g, "0").replace(/ +/g, " "),
);
const withoutTimes = masking((text) =>
  text.replace(NUMBER, (number, unit = "") =>
    TIME_UNIT.test(unit) || (number.length < 16 && /^\d+:\d\d/.test(number)) ? "T" : number,
  ),
);
export const withoutSpaces = masking((text) => text.replace(/[ \t]+/g, ""));

/** @param {Recording[]} references */
export const varies = ([first, ...others]) =>
  others.some(
    ({ output, end }) =>
      first &&
      (end && first.end ? output.hash !== first.output.hash : !agree(output, first.output)),
  );

/**
 * A command that reports how long it took says something else when a reader has held it up.
 * @param {Output} expected
 * @param {Output} got
 */
function differsOnlyInTiming(expected, got) {
  if (expected.lines !== got.lines || !isWhole(expected) || !isWhole(got)) return false;
  const theirs = withoutTimes(got).split("\n");
  const pairs = withoutTimes(expected)
    .split("\n")
    .flatMap((line, i) => (line === theirs[i] ? [] : [[line, itemAt(theirs, i)]]));
  const gist = (line = "") => line.replace(/[\d. ]+/g, "");
  return (
    pairs.length <= SUMMARY_LINES &&
    pairs.every(([a = "", b]) => a.length < 200 && ABOUT_TIME.test(a) && gist(a) === gist(b))
  );
}

/** @param {Output} expected @param {Output} got @param {Reach} reach @returns {Damage | undefined} */
export function compareExactly(expected, got, { whole, gotAll }) {
  if (whole && expected.hash === got.hash) return undefined;
  const amounts = `${count(got.bytes)} of ${whole ? "" : "at least "}${count(expected.bytes)} bytes`;
  const samePrefix = agree(expected, got);
  if (samePrefix && got.bytes < expected.bytes)
    return gotAll ? { name: "cut-output", evidence: amounts } : undefined;
  if (whole ? differsOnlyInTiming(expected, got) : samePrefix) return undefined;
  const where =
    samePrefix && !isWhole(expected)
      ? `they differ after byte ${count(expected.start.length)}`
      : `they differ at ${describeDifference(expected.start, got.start, 0)}`;
  const lengths =
    whole && got.bytes !== expected.bytes
      ? `${count(got.bytes)} bytes for ${count(expected.bytes)}; `
      : "";
  return { name: "wrong-bytes", evidence: lengths + where };
}

/** A length may stray by this many times the references' own spread, and a line's worth. */
const SPREAD = { times: 4, bytes: 64 };
/** Two runs can be of nearly one length by chance, so a share of the length is allowed too. */
const STRAY = 0.02;
const REPLACEMENT = Buffer.from("\ufffd");
/** A few lines may hold an id or a date. Many more that differ are then damage, and not chance. */
const VARYING_LINES = { few: 3, many: 10 };

/** @param {Output[]} expected @param {Output} got @returns {Damage | undefined} */
function compareSteadyLines(expected, got) {
  const [model = [], ...others] = [...expected, got].map((output) =>
    withoutNumbers(output).split("\n"),
  );
  const differing = others.map((lines) => model.flatMap((line, i) => (line === lines[i] ? [] : i)));
  const wrong = differing.pop() ?? [];
  if (
    differing.some((lines) => lines.length > VARYING_LINES.few) ||
    wrong.length <= VARYING_LINES.many ||
    got.lines !== model.length - 1
  )
    return undefined;
  if (expected.some((output) => reordering(output, got))) return undefined;
  return {
    name: "wrong-bytes",
    evidence: `${count(wrong.length)} lines differ, where into a file at most ${VARYING_LINES.few} do`,
  };
}

/**
 * For output that varies: its length, its lines, and all but its numbers if only those vary.
 * @param {Output[]} expected
 * @param {Recording} recording
 * @returns {Damage | undefined}
 */
function compareRoughly(expected, { output: got, end, stalls }) {
  const model = itemAt(expected, 0);
  const lengths = expected.map(({ bytes }) => bytes);
  const [least, most] = [min(lengths), max(lengths)];
  const slack = SPREAD.times * (most - least) + SPREAD.bytes;
  const lines = expected.every((output) => output.lines === model.lines) ? model.lines : undefined;
  const counts = lines ? `, ${count(got.lines)} of ${count(lines)} lines` : "";
  const evidence = `${count(got.bytes)} of about ${count(Math.round((least + most) / 2))} bytes${counts}`;

  if (
    !isBinary(got) &&
    got.start.includes(REPLACEMENT) &&
    !expected.some(({ start }) => start.includes(REPLACEMENT))
  ) {
    return {
      name: "wrong-bytes",
      evidence: `U+FFFD, the mark of a split character, at byte ${count(got.start.indexOf(REPLACEMENT))}`,
    };
  }
  if (lines === undefined) {
    // It may print for a set time, and so rightly less to a reader that holds it up. Then it would
    // neither end while the reader is away, nor in mid-line.
    const unread = stalls.some(({ from, to }) => end && end.time > from && end.time <= to);
    const midLine =
      isWhole(got) &&
      got.start.at(-1) !== 0x0a &&
      expected.every(({ start }) => start.at(-1) === 0x0a);
    const short = midLine || (unread && got.bytes < Math.max(least - slack, least / 2));
    return short && got.bytes < least ? { name: "cut-output", evidence } : undefined;
  }
  const text = withoutNumbers(model);
  if (
    got.lines < lines
      ? got.bytes < least - (most - least)
      : lines === 0 && got.bytes < (1 - STRAY) * least - slack
  ) {
    // A last line like no other in the output shows that the end arrived.
    const ending = text.slice(text.lastIndexOf("\n", text.length - 2) + 1);
    const endArrived =
      lines > 1 &&
      withoutNumbers(got).endsWith(ending) &&
      !text.slice(0, -ending.length).split("\n").includes(ending.trimEnd());
    return { name: endArrived ? "wrong-bytes" : "cut-output", evidence };
  }
  if (got.bytes > (1 + STRAY) * most + slack && (lines <= 1 || got.lines > lines))
    return { name: "wrong-bytes", evidence };
  const onlyNumbersVary =
    isWhole(got) &&
    !/\r[^\n]/.test(text) &&
    expected.every((output) => isWhole(output) && withoutNumbers(output) === text);
  if (!onlyNumbersVary) return isWhole(got) ? compareSteadyLines(expected, got) : undefined;
  if (withoutNumbers(got) === text) return undefined;
  if (text.startsWith(withoutNumbers(got))) return { name: "cut-output", evidence };
  const [wanted, found] = [Buffer.from(text, "latin1"), Buffer.from(withoutNumbers(got), "latin1")];
  return {
    name: "wrong-bytes",
    evidence: `with each number as 0, they differ at ${describeDifference(wanted, found, 0)}`,
  };
}

/**
 * @param {Recording} recording
 * @param {Basis} basis
 * @returns {Damage | undefined}
 */
export function damageOf(recording, { references, expected }) {
  const { output, end } = recording;
  const whole = references.every((reference) => reference.end);
  const reach = { whole, gotAll: whole || end !== undefined };
  if (expected) return compareExactly(expected, output, reach);
  const outputs = references.map((reference) => reference.output);
  const longest = itemAt(
    outputs.toSorted((a, b) => b.bytes - a.bytes),
    0,
  );
  if (!varies(references)) return compareExactly(longest, output, reach);
  if (whole) return compareRoughly(outputs, recording);
  if (!end || output.bytes >= longest.bytes / 2) return undefined;
  return {
    name: "cut-output",
    evidence: `${count(output.bytes)} of at least ${count(longest.bytes)} bytes`,
  };
}

/** @param {Uint8Array} part @param {Uint8Array} whole Whether its bytes could all have come from there, in any order. */
export function isDrawnFrom(part, whole) {
  const [needed, had] = [part, whole].map((bytes) => {
    const counts = Array(256).fill(0);
    for (let i = 0; i < bytes.length; i++) counts[/** @type {number} */ (bytes[i])]++;
    return counts;
  });
  return Boolean(needed?.every((times, byte) => times <= had?.[byte]));
}

/**
 * @param {Output} expected
 * @param {Output} got
 * @returns {{ line: number, evidence: string } | undefined} If it has the same bytes in another order.
 */
export function reordering(expected, got) {
  if (expected.hash === got.hash || !isWhole(expected)) return undefined;
  const plain = (/** @type {Output} */ output) => Buffer.from(withoutNumbers(output), "latin1");
  /** @param {Buffer} a @param {Buffer} b */
  const isShuffle = (a, b) => a.length === b.length && !a.equals(b) && isDrawnFrom(a, b);
  const exact = isShuffle(expected.start, got.start);
  const [wanted, found] = exact ? [expected.start, got.start] : [plain(expected), plain(got)];
  if (!exact && !isShuffle(wanted, found)) return undefined;
  const line =
    countLines(
      found.subarray(
        0,
        found.findIndex((byte, i) => byte !== wanted[i]),
      ),
    ) + 1;
  const where = exact ? describeDifference(wanted, found, 0) : `line ${count(line)}`;
  return { line, evidence: `the same ${count(got.bytes)} bytes, in another order from ${where}` };
}

/** @param {Output} output */
export const isBinary = ({ start }) => start.subarray(0, 1024).includes(0);
