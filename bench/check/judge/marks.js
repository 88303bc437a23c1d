// The marks of damage in output that varies. Each asks what all the sample runs have in common, and
// whether the run in question has it too. A mark stays only while a recorded program needs it.
import { max, min, sum } from "simple-statistics";
import { itemAt } from "../../base/lists.js";
import {
  byteCounts,
  DURATION,
  formsIn,
  isBinary,
  isKept,
  remembered,
  tally,
  textOf,
  valuesIn,
} from "./text.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Evidence } from "../evidence.js" */
/** @import { Cause, Finding } from "../findings.js" */
/** @import { Text } from "./text.js" */

/** @typedef {(samples: Text[], got: Text) => Finding | undefined | false} Mark */

/** A summary has fewer lines and values than this. Among more, some would agree by chance. */
const SUMMARY = 20;
/** A line this long does not come twice by chance. */
const LONG_LINE = 16;
/** A length that varies may stray by a multiple of the samples' own spread, a share of itself, and a line. */
const STRAY = { spreads: 4, share: 0.02, bytes: 256 };

/** @template T @param {Text[]} samples @param {(text: Text) => T} measure @returns {T | undefined} The measure, if all agree on it. */
function steady(samples, measure) {
  const value = measure(itemAt(samples, 0));
  return samples.every((sample) => measure(sample) === value) ? value : undefined;
}

/** @param {Evidence} evidence @param {Cause} [cause] @returns {Finding} */
const wrong = (evidence, cause) => ({ name: "wrong-bytes", evidence, cause, compared: "by marks" });

/** @param {Text[]} samples @param {Text} got @param {boolean} [isPlaceUnknown] @returns {Finding} */
export function cut(samples, got, isPlaceUnknown = false) {
  const { bytes, lines } = got.output;
  const usual = itemAt(samples, 0).output.bytes;
  const usualLines = steady(samples, ({ output }) => output.lines);
  return {
    name: "cut-output",
    evidence: { kind: "amount", bytes, usual, lines, usualLines, isPlaceUnknown },
    compared: "by amount",
  };
}

/** @param {Text[]} samples @param {Text} got @returns {Finding} A cut, unless the end of the output has arrived. */
function tooLittle(samples, got) {
  // The end is known by the words that every sample has in its last line, and not in the one before.
  const wordsAt = (/** @type {Text} */ { lines }, at = -1) =>
    new Set(lines.at(at)?.slice(-200).split(/\W+/));
  const first = itemAt(samples, 0);
  const own = [...wordsAt(first)].filter(
    (word) => !wordsAt(first, -2).has(word) && samples.every((sample) => wordsAt(sample).has(word)),
  );
  const hasLines = first.lines.length > 1;
  if (hasLines && own.length > 0 && own.every((word) => wordsAt(got).has(word)))
    return { ...cut(samples, got), name: "wrong-bytes", cause: "gone" };
  return cut(samples, got, hasLines && (own.length === 0 || !first.isComplete));
}

/** @param {Text} text */
const lastByteOf = ({ output }) => (isKept(output) ? output.start.at(-1) : undefined);

/** @param {Text} text */
const lastFormOf = ({ output, lines }) => formsIn(output, lines.slice(-1)).join("");

/** @param {Text[]} samples */
const usualLinesOf = (samples) =>
  steady(samples, ({ output }) => (isBinary(output) ? undefined : output.lines));

/** Finds the first long line that comes more than once, or gives "". */
const repeatIn = remembered((output) => {
  const counts = tally(textOf(output).lines.filter((line) => line.length >= LONG_LINE));
  return [...counts.keys()].find((line) => counts.get(line) !== 1) ?? "";
});

/** @satisfies {Record<string, Mark>} */
export const MARKS = {
  endsInMidLine: (samples, got) =>
    isKept(got.output) &&
    lastByteOf(got) !== 0x0a &&
    samples.every((sample) => lastByteOf(sample) === 0x0a && !isBinary(sample.output)) &&
    cut(samples, got),

  /** The last character is left out, because a cut may fall inside it. */
  brokenCharacter(samples, got) {
    const find = (/** @type {Text} */ { text }) => text.search(/[\0\ufffd]./s);
    const at = find(got);
    if (at < 0 || samples.some((sample) => find(sample) >= 0)) return;
    if (got.text[at] === "\0") return wrong({ kind: "zero-byte", at });
    return wrong({ kind: "broken-character", at }, "split-character");
  },

  /** The length is far from every sample's. A command that prints for a set time is short in slow motion too. */
  wrongLength(samples, got) {
    const lengths = samples.map(({ output }) => output.bytes);
    const [least, most] = [min(lengths), max(lengths)];
    const { output } = itemAt(samples, 0);
    const slack =
      isBinary(output) && least === most
        ? 0
        : STRAY.spreads * (most - least) + STRAY.share * most + Math.min(STRAY.bytes, most);
    if (got.output.bytes < least - slack) return tooLittle(samples, got);
    // New lines may be heartbeats, and a time that has passed has more digits. Neither makes text too long.
    const digitsIn = (/** @type {Text} */ text) => sum(byteCounts(text.output).slice(0x30, 0x3a));
    const excess = got.output.bytes - most - slack;
    const isLong = isBinary(output)
      ? excess > 0
      : excess > digitsIn(got) - max(samples.map(digitsIn)) && got.output.lines === output.lines;
    return isLong && { ...cut(samples, got), name: "wrong-bytes" };
  },

  /** No sample has a long line twice. A heartbeat may come twice, but it has a form of its own. */
  repeatedLine(samples, got) {
    const line = repeatIn(got.output);
    if (!line) return;
    const form = itemAt(got.forms, got.lines.indexOf(line));
    const isData = (/** @type {Text} */ { formCounts }) =>
      (formCounts.get(form) ?? 0) > 10 * SUMMARY;
    return (
      samples.every((sample) => !repeatIn(sample.output) && isData(sample)) &&
      wrong({ kind: "repeated-line", line }, "repeated")
    );
  },

  /** Every sample ends with a line like no other. It is gone, and no new line has taken its place. */
  missingEnd(samples, got) {
    const last = steady(samples, (text) => text.isComplete && lastFormOf(text));
    if (!last || last === lastFormOf(got)) return;
    const { formCounts } = itemAt(samples, 0);
    if (formCounts.get(last) !== 1 || got.formCounts.has(last)) return;
    const isShort = got.output.lines < min(samples.map(({ output }) => output.lines));
    return (isShort || formCounts.has(lastFormOf(got))) && cut(samples, got);
  },

  /** Every sample has the same number of lines, and this run has fewer. */
  fewerLines: (samples, got) =>
    got.output.lines < (usualLinesOf(samples) ?? 0) && tooLittle(samples, got),

  /** Lines are missing, and no line of a new form stands in for them. */
  onlyLoses: (samples, got) =>
    got.output.lines < (usualLinesOf(samples) ?? 0) &&
    [...got.formCounts.keys()].every((form) => itemAt(samples, 0).formCounts.has(form)) &&
    tooLittle(samples, got),

  /** The output is a summary, and a value in it, such as a total, is the same in every sample. */
  changedValue(samples, got) {
    if (!steady([...samples, got], (text) => text.lines.length < SUMMARY && `${text.forms}`))
      return;
    const values = valuesIn(got.text);
    const lists = samples.map(({ text }) => valuesIn(text));
    const usual = itemAt(lists, 0);
    if (usual.length >= SUMMARY || `${values.toSorted()}` === `${usual.toSorted()}`) return;
    // A duration may be the same in every sample by chance.
    const at = values.findIndex(
      (value, i) =>
        value !== usual[i] && !value.match(DURATION) && lists.every((list) => list[i] === usual[i]),
    );
    return (
      at >= 0 && wrong({ kind: "changed-value", value: itemAt(values, at), usual: `${usual[at]}` })
    );
  },
};

/** @type {(keyof MARKS)[]} Lines that have lost their ends can look repeated, so the length comes first. */
const ON_STDERR = [
  "endsInMidLine",
  "brokenCharacter",
  "wrongLength",
  "repeatedLine",
  "missingEnd",
  "fewerLines",
];

/** @satisfies {Record<string, (keyof MARKS)[]>} The marks that are looked for in each kind of output, in order. */
const SOUGHT = {
  stdout: [...ON_STDERR, "changedValue"],
  /** Stderr may report on the reader, as in a count of waits, so a value there may change. */
  stderr: ON_STDERR,
  /** Messages may come and go, so only their loss counts. */
  messages: ["missingEnd", "fewerLines"],
  /** Under `2>&1`, a message that has moved may leave any line at the end. */
  mixed: ["fewerLines"],
  endless: ["brokenCharacter"],
  /** Neither the clock nor the kind of descriptor explains these, so a control run that has one is not trusted. */
  control: ["endsInMidLine", "brokenCharacter", "repeatedLine", "onlyLoses"],
};

/** @param {keyof SOUGHT} kind @param {Output[]} samples @param {Output} got @returns {Finding | undefined} The first mark that it has. */
export function findMark(kind, samples, got) {
  if (samples.some(({ hash }) => hash === got.hash)) return undefined;
  for (const name of SOUGHT[kind]) {
    const found = MARKS[name](samples.map(textOf), textOf(got));
    if (found) return found;
  }
}
