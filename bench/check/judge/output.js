// Compares an output with what the command should print. Output that was the same in every sample
// run must be exact. Output that varies is searched for the marks of damage.
import { min } from "simple-statistics";
import { itemAt } from "../../base/lists.js";
import { agree } from "../../probe/capture.js";
import { PAGE } from "../../probe/session.js";
import { PIPE_BYTES } from "../profile.js";
import { cut, findMark } from "./marks.js";
import { hasSameBytes, isKept, textOf } from "./text.js";
import { OF_OUTPUT, TOLERANCES } from "./tolerances.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Difference, Evidence, NotCompared } from "../evidence.js" */
/** @import { Cause, Finding } from "../findings.js" */
/** @import { Baseline } from "./baseline.js" */

/** @typedef {{ damage?: Finding | undefined, notCompared?: NotCompared | undefined }} Comparison Both are missing if the output is right. */

/** This many bytes after a difference are enough to find them elsewhere in the output. */
const EXCERPT = 64;

/** @param {Recording[]} runs @returns {boolean} True if their outputs are not all the same. */
export const varies = ([first, ...others]) =>
  others.some(
    ({ output, end }) =>
      first &&
      (end && first.end ? output.hash !== first.output.hash : !agree(output, first.output)),
  );

/** @param {Output} expected @param {Output} got @returns {Difference} */
export function differenceOf({ start: expected }, { start: got }) {
  let at = 0;
  while (at < got.length && got[at] === expected[at]) at++;
  return { at, expected: expected.subarray(at, at + EXCERPT), got: got.subarray(at, at + EXCERPT) };
}

/** @param {Output} expected @param {Output} got @param {Difference} difference @returns {Cause | undefined} The kind of change, if it is plain. */
function kindOfChange(expected, got, difference) {
  const broken = (/** @type {Output} */ { start }) => start.includes("\ufffd");
  if (broken(got) && !broken(expected)) return "split-character";
  if (hasSameBytes(expected, got)) return "reordered";
  if (got.bytes === expected.bytes) return "overwritten";
  // If the bytes after the difference belong elsewhere, the output has jumped forward or back.
  if (difference.got.length === 0 || !expected.start.includes(difference.got)) return undefined;
  return got.bytes < expected.bytes ? "gone" : "repeated";
}

/** @param {Output} expected @param {Recording} recording @param {boolean} isEndless True if `expected` is only a start. @returns {Finding | undefined} */
function compareExactly(expected, { output: got, end }, isEndless) {
  if (expected.hash === got.hash) return undefined;
  const [bytes, usual] = [got.bytes, expected.bytes];
  const isAlike = agree(expected, got);
  if (isAlike && bytes < usual && (end || !isEndless)) {
    const evidence = /** @type {const} */ ({ kind: "start-only", bytes, usual, isEndless });
    return { name: "cut-output", evidence, compared: "exactly" };
  }
  if (isAlike && isEndless) return undefined;
  const difference = differenceOf(expected, got);
  /** @type {Evidence} */
  const evidence =
    isAlike && !isKept(expected)
      ? { kind: "differs-late", bytes, usual, after: expected.start.length }
      : { kind: "differs", bytes, usual: isEndless ? undefined : usual, difference };
  const cause = isEndless ? undefined : kindOfChange(expected, got, difference);
  return { name: "wrong-bytes", evidence, cause, compared: "exactly" };
}

/**
 * Returns true if the command ended while its reader was away, and a write could have been waiting.
 * After the first stall the reader has made room, so the pipe must have filled again.
 * @param {Recording} recording
 */
export const endedUnread = ({ end, stalls, output }) =>
  stalls.some(
    ({ from, to, delivered }, i) =>
      end &&
      end.time > from &&
      end.time <= to &&
      (i === 0 || output.bytes - delivered > PIPE_BYTES - 2 * PAGE),
  );

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {"stdout" | "stderr" | "endless"} kind
 * @returns {Finding | undefined}
 */
function damageByMarks(recording, { references, slowMotion = [] }, kind) {
  const { output, end, stalls } = recording;
  const samples = [...references, ...slowMotion].map((run) => run.output);
  const mark = findMark(kind, samples, output);
  // Lines that are all alike do not show where some went missing. A command that waited for its reader did not leave them at the end.
  const hasWaited = end && stalls.length > 0 && !endedUnread(recording);
  if (mark?.evidence.kind === "amount" && mark.evidence.isPlaceUnknown && hasWaited)
    return { ...mark, name: "wrong-bytes", cause: "gone" };
  if (mark) return mark;

  // A command that prints for a set time rightly prints less to a reader that holds it up. But then
  // it waits for that reader, so one that ends unread with much less has lost the rest.
  const usual = references.map((run) => run.output);
  const isEarly = kind === "endless" ? end : endedUnread(recording);
  const isShort = output.bytes < min(usual.map(({ bytes }) => bytes)) / 2;
  return isEarly && isShort ? cut(usual.map(textOf), textOf(output)) : undefined;
}

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {{ mayVary?: boolean }} [how] Stderr may vary even where the samples agree.
 * @returns {Comparison}
 */
export function compareOutput(recording, baseline, { mayVary = false } = {}) {
  const { references, slowMotion = [], expected } = baseline;
  const isEndless = references.some(({ end }) => !end);
  if (expected) return { damage: compareExactly(expected, recording, isEndless) };

  const longest = references.reduce((a, b) => (b.output.bytes > a.output.bytes ? b : a));
  const exactly = compareExactly(longest.output, recording, isEndless);
  if (!exactly) return {};
  const runs = [...references, ...slowMotion];
  const damage =
    !varies(runs) && (!mayVary || exactly.name === "cut-output")
      ? exactly
      : damageByMarks(recording, baseline, isEndless ? "endless" : mayVary ? "stderr" : "stdout");
  const samples = runs.map(({ output }) => output);
  const excuse = damage
    ? damage.name === "wrong-bytes" &&
      OF_OUTPUT.find((name) => TOLERANCES[name](samples, recording.output))
    : "no-mark";
  const difference = differenceOf(itemAt(samples, 0), recording.output);
  return excuse ? { notCompared: { kind: excuse, difference } } : { damage };
}
