// Compares an output with what the command should print. Output that was the same in every sample
// run must be exact. Output that varies is searched for the marks of damage.
import { min } from "simple-statistics";
import { describeDifference } from "../../base/bytes.js";
import { itemAt } from "../../base/lists.js";
import { count } from "../../base/numbers.js";
import { agree } from "../../probe/capture.js";
import { ALL, findMark, IN_THE_START, ON_STDERR, wrongAmount } from "./marks.js";
import { hasSameBytes, textOf } from "./text.js";
import { OF_OUTPUT } from "./tolerances.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Cause, Finding } from "../findings.js" */
/** @import { Baseline } from "./baseline.js" */

/** @typedef {{ damage?: Finding | undefined, notCompared?: string | undefined }} Comparison Both are missing if the output is right. */

/** @param {Recording[]} runs @returns {boolean} True if their outputs are not all the same. */
export const varies = ([first, ...others]) =>
  others.some(
    ({ output, end }) =>
      first &&
      (end && first.end ? output.hash !== first.output.hash : !agree(output, first.output)),
  );

/** @param {Output} expected @param {Output} got @returns {Cause | undefined} The kind of change, if it is plain. */
function kindOfChange(expected, got) {
  const broken = (/** @type {Output} */ { start }) => start.includes("\ufffd");
  if (broken(got) && !broken(expected)) return "split-character";
  if (hasSameBytes(expected, got)) return "reordered";
  if (got.bytes === expected.bytes) return "overwritten";
  // The bytes after the first difference tell a jump forward from a jump back.
  const at = got.start.findIndex((byte, i) => byte !== expected.start[i]);
  const source = at < 0 ? -1 : expected.start.indexOf(got.start.subarray(at, at + 64));
  if (source < 0) return undefined;
  return got.bytes < expected.bytes ? "gone" : "repeated";
}

/**
 * @param {Output} expected
 * @param {Output} got
 * @param {object} reach
 * @param {boolean} reach.whole True if `expected` is all that the command prints.
 * @param {boolean} reach.gotAll True if the reader read until no more came.
 * @returns {Finding | undefined}
 */
export function compareExactly(expected, got, { whole, gotAll }) {
  if (whole && expected.hash === got.hash) return undefined;
  const samePrefix = agree(expected, got);
  if (samePrefix && got.bytes < expected.bytes) {
    const evidence = `${count(got.bytes)} of ${whole ? "" : "at least "}${count(expected.bytes)} bytes`;
    return gotAll ? { name: "cut-output", evidence, compared: "exactly" } : undefined;
  }
  if (samePrefix && !whole) return undefined;
  const where =
    samePrefix && expected.start.length < expected.bytes
      ? `they differ after byte ${count(expected.start.length)}`
      : `they differ at ${describeDifference(expected.start, got.start, 0)}`;
  const lengths =
    whole && got.bytes !== expected.bytes
      ? `${count(got.bytes)} bytes for ${count(expected.bytes)}; `
      : "";
  const cause = whole ? kindOfChange(expected, got) : undefined;
  return { name: "wrong-bytes", evidence: lengths + where, cause, compared: "exactly" };
}

/** @param {Recording} recording @returns {boolean} True if the command ended while its reader was away. */
export const endedUnread = ({ end, stalls }) =>
  stalls.some(({ from, to }) => end && end.time > from && end.time <= to);

/**
 * A command that prints for a set time rightly prints less to a reader that holds it up. But then
 * it waits for that reader, so one that ends unread with much less has lost the rest.
 * @param {Recording} recording
 * @param {Recording[]} references
 */
function endedEarly(recording, references) {
  const outputs = references.map(({ output }) => output);
  const isEarly = references.every(({ end }) => end) ? endedUnread(recording) : recording.end;
  const isShort = recording.output.bytes < min(outputs.map(({ bytes }) => bytes)) / 2;
  return isEarly && isShort
    ? wrongAmount(outputs.map(textOf), textOf(recording.output))
    : undefined;
}

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {{ mayVary?: boolean }} [how] Stderr may vary even where the samples agree.
 * @returns {Comparison}
 */
export function compareOutput(recording, baseline, { mayVary = false } = {}) {
  const { references, slowMotion = [], expected } = baseline;
  const { output, end } = recording;
  const whole = references.every((reference) => reference.end);
  const reach = { whole, gotAll: whole || end !== undefined };
  if (expected) return { damage: compareExactly(expected, output, reach) };

  const runs = [...references, ...slowMotion];
  const samples = runs.map((run) => run.output);
  const isSteady = !varies(runs);
  const longest = references.reduce((a, b) => (b.output.bytes > a.output.bytes ? b : a)).output;
  const difference = compareExactly(longest, output, reach);
  if (!difference) return {};
  const damage =
    isSteady && (!mayVary || difference.name === "cut-output")
      ? difference
      : (findMark(whole ? (mayVary ? ON_STDERR : ALL) : IN_THE_START, samples, output) ??
        endedEarly(recording, references));
  const where = describeDifference(itemAt(samples, 0).start, output.start, 0);
  if (!damage)
    return { notCompared: `its output varies, and shows no damage; it differs at ${where}` };
  const tolerance =
    damage.name === "wrong-bytes" && OF_OUTPUT.find(({ excuses }) => excuses(samples, output));
  return tolerance ? { notCompared: `${tolerance.reason}; it differs at ${where}` } : { damage };
}
