// Whether an experiment's output is what the reference runs printed, when that may vary.
import { max, min } from "simple-statistics";
import { countLines, describeDifference } from "../base/bytes.js";
import { count } from "../base/numbers.js";
import { KEPT_BYTES } from "../probe/capture.js";
import { withoutNumbers } from "../probe/symptoms.js";

/** @import { Output } from "../probe/capture.js" */
/** @import { Recording } from "../probe/session.js" */

/** @typedef {{ name: "cut-output" | "wrong-bytes", evidence: string }} Damage */

/** @param {Output} a @param {Output} b As far as both go. */
function agree(a, b) {
  const length = Math.min(a.start.length, b.start.length);
  return a.start.subarray(0, length).equals(b.start.subarray(0, length));
}

/** @param {Recording[]} references */
export const varies = (references) =>
  references.some(({ output, end }) =>
    references.some((other) =>
      end && other.end ? output.hash !== other.output.hash : !agree(output, other.output),
    ),
  );

/**
 * A command that reports how long it took says something else when a reader has held it up.
 * @param {Output} expected
 * @param {Output} got
 */
function differsOnlyInTiming(expected, got) {
  if (expected.lines !== got.lines || expected.bytes > KEPT_BYTES) return false;
  const [ours, theirs] = [expected, got].map(({ start }) => start.toString("latin1").split("\n"));
  const pairs = (ours ?? []).flatMap((line, i) =>
    line === theirs?.[i] ? [] : [[line, `${theirs?.[i]}`]],
  );
  /** @param {string} line */
  const untimed = (line) => line.replace(/\d[\d.,]* ?(ms|s|secs?|seconds?|[µun]s)\b/g, "");
  return pairs.length <= 2 && pairs.every(([a = "", b = ""]) => untimed(a) === untimed(b));
}

/**
 * @param {Output} expected
 * @param {Output} got
 * @param {{ whole: boolean, gotAll: boolean }} reach Whether `expected` is all that there is, and
 *   whether the reader read until no more came.
 * @returns {Damage | undefined}
 */
export function compareExactly(expected, got, { whole, gotAll }) {
  if (whole && (expected.hash === got.hash || differsOnlyInTiming(expected, got))) return undefined;
  const amounts = `${count(got.bytes)} of ${whole ? "" : "at least "}${count(expected.bytes)} bytes`;
  const samePrefix = agree(expected, got);
  if (samePrefix && got.bytes < expected.bytes)
    return gotAll ? { name: "cut-output", evidence: amounts } : undefined;
  if (samePrefix && !whole) return undefined;
  const where =
    samePrefix && expected.bytes >= KEPT_BYTES
      ? `they differ after byte ${count(KEPT_BYTES)}`
      : `they differ at ${describeDifference(expected.start, got.start, 0)}`;
  const lengths = whole ? `${count(got.bytes)} bytes for ${count(expected.bytes)}; ` : "";
  return { name: "wrong-bytes", evidence: lengths + where };
}

/**
 * For output that varies: only its length and its lines can be compared.
 * @param {Output[]} expected
 * @param {Recording} recording
 * @returns {Damage | undefined}
 */
export function compareRoughly(expected, { output: got, end, stalls }) {
  const lengths = expected.map(({ bytes }) => bytes);
  const [least, most] = [min(lengths), max(lengths)];
  const slack = 4 * (most - least) + 64;
  const lines =
    new Set(expected.map((output) => output.lines)).size === 1 ? expected[0]?.lines : undefined;
  const counts = lines ? `, ${count(got.lines)} of ${count(lines)} lines` : "";
  const evidence = `${count(got.bytes)} of about ${count(Math.round((least + most) / 2))} bytes${counts}`;

  if (lines === undefined) {
    // It may print for a set time, and so rightly less to a reader that holds it up. Then it would
    // neither end while the reader is away, nor in mid-line.
    const unread = stalls.some(({ from, to }) => end && end.time > from && end.time <= to);
    const midLine =
      got.start.at(-1) !== 0x0a && expected.every(({ start }) => start.at(-1) === 0x0a);
    const short = midLine || (unread && got.bytes < Math.max(least - slack, least / 2));
    return short && got.bytes < least ? { name: "cut-output", evidence } : undefined;
  }
  if (
    got.lines < lines
      ? got.bytes < least - (most - least)
      : lines === 0 && got.bytes < 0.98 * least - slack
  ) {
    const lastLine = (/** @type {Output} */ { start }) =>
      withoutNumbers(start.toString("latin1", start.lastIndexOf(0x0a, -2) + 1));
    // A last line like no other in the output shows that the end arrived.
    const ending = lastLine(/** @type {Output} */ (expected[0]));
    const all = withoutNumbers(`${expected[0]?.start.toString("latin1")}`);
    const endArrived =
      lines > 1 && lastLine(got) === ending && all.indexOf(ending) === all.length - ending.length;
    return { name: endArrived ? "wrong-bytes" : "cut-output", evidence };
  }
  const longer = got.bytes > 1.02 * most + slack && (lines <= 1 || got.lines > lines);
  return longer ? { name: "wrong-bytes", evidence } : undefined;
}

/**
 * @param {Output} expected
 * @param {Output} got
 * @returns {{ line: number, evidence: string } | undefined} If it has the same bytes in another order.
 */
export function reordering(expected, got) {
  const plain = ({ start } = expected) =>
    Buffer.from(withoutNumbers(start.toString("latin1")), "latin1");
  const sorted = (/** @type {Buffer} */ bytes) => Buffer.from(bytes).sort();
  /** @param {Buffer} a @param {Buffer} b */
  const isShuffle = (a, b) => a.length === b.length && !a.equals(b) && sorted(a).equals(sorted(b));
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
