// The marks of damage in output that varies. Each mark asks what all the sample runs have in
// common, and whether the run in question has it too. A mark with nothing to go by finds nothing.
import { max, min, sum } from "simple-statistics";
import { itemAt } from "../../base/lists.js";
import { count } from "../../base/numbers.js";
import { byteCounts, DURATION, hasSameBytes, isBinary, tally, textOf, wordsOf } from "./text.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Cause, Finding } from "../findings.js" */
/** @import { Text } from "./text.js" */

/** @typedef {(samples: Text[], got: Text) => Finding | undefined | false} Mark */

/** Samples do not agree on this many lines or values by chance. */
const MANY = 20;
/** This many lines at each end may be a heading or a summary, which can vary while the rest does not. */
const EDGE = 3;
/** A value this wide, in a column of one width, is an id or a timestamp. */
const ID_WIDTH = 8;
/** A line this long does not come twice by chance. */
const LONG_LINE = 16;
/** A length that varies may stray by a multiple of the samples' own spread, a share of itself, and a line. */
const STRAY = { spreads: 4, share: 0.02, bytes: 256 };

/** @template T @param {Text[]} samples @param {(text: Text) => T} measure @returns {T | undefined} The measure, if all agree on it. */
function steady(samples, measure) {
  const value = measure(itemAt(samples, 0));
  return samples.every((sample) => measure(sample) === value) ? value : undefined;
}

/** @param {string} text */
const quote = (text) => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

/** @param {string} form @param {Text} text @returns {string} The first line of that form. Anything else is returned as it is. */
const lineOf = (form, { lines, forms }) => lines[forms.indexOf(form)] ?? form;

/** @param {string} evidence @param {Cause} [cause] @returns {Finding} */
const wrong = (evidence, cause) => ({ name: "wrong-bytes", evidence, cause, compared: "by marks" });

/** @param {Text[]} samples @param {Text} got @param {Partial<Finding>} [traits] @returns {Finding} */
export function wrongAmount(samples, got, traits) {
  const lines = steady(samples, ({ output }) => output.lines);
  const inLines = lines ? `, ${count(got.output.lines)} of ${count(lines)} lines` : "";
  const evidence = `${count(got.output.bytes)} of about ${count(itemAt(samples, 0).output.bytes)} bytes${inLines}`;
  return { name: "cut-output", evidence, compared: "by amount", ...traits };
}

/** @param {Text[]} samples @param {Text} got @returns {Finding} A cut, unless the end of the output has arrived. */
function tooLittle(samples, got) {
  // The end has arrived if it has the words that every sample has in its last line, and not in the one before.
  const wordsAt = (/** @type {Text} */ { lines }, at = -1) =>
    new Set(lines.at(at)?.slice(-200).split(/\W+/));
  const first = itemAt(samples, 0);
  const own = [...wordsAt(first)].filter(
    (word) => !wordsAt(first, -2).has(word) && samples.every((sample) => wordsAt(sample).has(word)),
  );
  const hasEnd =
    first.lines.length > 1 && own.length > 0 && own.every((word) => wordsAt(got).has(word));
  return wrongAmount(samples, got, hasEnd ? { name: "wrong-bytes", cause: "gone" } : {});
}

/** @type {Mark} */
const endsInMidLine = (samples, got) =>
  got.ending === "mid-line" &&
  samples.every(({ ending, output }) => ending === "newline" && !isBinary(output)) &&
  wrongAmount(samples, got);

/** @type {Mark} The last character is left out, because a cut may fall inside it. */
function brokenCharacter(samples, got) {
  const find = (/** @type {Text} */ { text }) => text.search(/[\0\ufffd]./s);
  const at = find(got);
  if (at < 0 || samples.some((sample) => find(sample) >= 0)) return;
  if (got.text[at] === "\0") return wrong(`a zero byte after ${count(at)} characters`);
  return wrong(`a broken character after ${count(at)} others`, "split-character");
}

/** @type {Mark} A column such as a row number has each value once, so a value that is skipped is gone. */
function gapInColumn(samples, got) {
  // A few lines may be reworded, which moves their values into small columns of their own.
  const moved = new Set([...got.columns.values()].filter(({ length }) => length < MANY).flat());
  for (const [key, values] of got.columns) {
    const columns = samples.map((sample) => sample.columns.get(key) ?? []);
    const usual = columns.reduce((a, b) => (b.length < a.length ? b : a));
    // A clock gives values such as 0.1 or 12:30, and rightly skips some.
    if (
      usual.length < MANY ||
      new Set(usual).size < usual.length ||
      /\d[.:]\d/.test(itemAt(usual, 0))
    )
      continue;
    if (columns.some((column) => usual.some((value, i) => value !== column[i]))) continue;
    const present = new Set(values);
    const last = usual.findLastIndex((value) => present.has(value));
    const gone = usual.find((value, i) => i < last && !present.has(value) && !moved.has(value));
    if (gone) return wrong(`the line with ${quote(gone)} is gone or garbled`);
  }
}

/** @type {Mark} No sample has a long line twice. A heartbeat may, but it adds copies of one new line. */
function repeatedLine(samples, got) {
  const repeats = (/** @type {Text} */ { lines }) =>
    [...tally(lines)].filter(([line, times]) => times > 1 && line.length >= LONG_LINE);
  const repeated = repeats(got);
  if (repeated.length === 0 || samples.some((sample) => repeats(sample).length > 0)) return;
  const [line, times] = itemAt(repeated, 0);
  const isUsualSize = steady(samples, ({ output }) => output.bytes) === got.output.bytes;
  const surplus = got.output.lines - (steady(samples, ({ output }) => output.lines) ?? -Infinity);
  const alike = itemAt(samples, 0).formCounts.get(itemAt(got.forms, got.lines.indexOf(line))) ?? 0;
  const isRepeat =
    isUsualSize || 2 * repeated.length > surplus || (times === 2 && alike > 10 * MANY);
  return isRepeat && wrong(`the line ${quote(line)} comes more than once`, "repeated");
}

/** @type {Mark} A rewording changes whole words, but corruption changes a single character. */
function changedCharacter(samples, got) {
  const usual = itemAt(samples, 0).formCounts;
  const newForms = (/** @type {Text} */ { formCounts }) =>
    [...formCounts.keys()].filter((form) => !usual.has(form));
  if (samples.some((sample) => newForms(sample).length > 0)) return;
  const frequent = [...usual.keys()].filter((form) => (usual.get(form) ?? 0) >= MANY);
  const isNear = (/** @type {string} */ a, /** @type {string} */ b) =>
    a.length === b.length && a.split("").filter((letter, i) => letter !== b[i]).length === 1;
  const form = newForms(got)
    .slice(0, MANY)
    .find((a) => frequent.some((b) => isNear(a, b)));
  return form !== undefined && wrong(`a character is wrong in ${quote(lineOf(form, got))}`);
}

/** @type {Mark} Every sample ends with a line like no other. It is gone, and no new line has taken its place. */
export function missingEnd(samples, got) {
  const { formCounts } = itemAt(samples, 0);
  const last = steady(samples, ({ isComplete, forms }) => (isComplete ? forms.at(-1) : undefined));
  if (last === undefined || formCounts.get(last) !== 1 || got.formCounts.has(last)) return;
  const isShort = got.output.lines < min(samples.map(({ output }) => output.lines));
  return (isShort || formCounts.has(`${got.forms.at(-1)}`)) && wrongAmount(samples, got);
}

/** @type {Mark} Every sample has the same number of lines, and this run has fewer. */
export function fewerLines(samples, got) {
  const usual = steady(samples, ({ output }) => (isBinary(output) ? undefined : output.lines)) ?? 0;
  return got.output.lines < usual && tooLittle(samples, got);
}

/** @type {Mark} Lines are missing, and no line of a new form explains that. Other lines may come and go beside them. */
function onlyLoses(samples, got) {
  const first = itemAt(samples, 0);
  const added = got.forms.filter((form) => !first.formCounts.has(form)).length;
  if (added === 0 && fewerLines(samples, got)) return fewerLines(samples, got);
  for (const [form, times] of got.isComplete && first.isComplete ? first.formCounts : []) {
    const found = got.formCounts.get(form) ?? 0;
    if (
      times < MANY ||
      found + added >= times ||
      !steady(samples, ({ formCounts }) => formCounts.get(form))
    )
      continue;
    return wrong(
      `a line like ${quote(lineOf(form, first))} comes ${count(found)} times, and not ${count(times)}`,
      "gone",
    );
  }
}

/** @type {Mark} A form of line, or a word, comes many times and equally often in every sample. */
function changedCount(samples, got) {
  const first = itemAt(samples, 0);
  for (const part of /** @type {const} */ (["formCounts", "words"])) {
    const frequent = [...first[part]].filter(([, times]) => times >= MANY);
    const fixed = frequent.filter(([item]) => steady(samples, (sample) => sample[part].get(item)));
    // Among many counts that vary, as in random text, some agree by chance.
    if (frequent.length - fixed.length > MANY) continue;
    for (const [item, times] of fixed) {
      const found = got[part].get(item) ?? 0;
      // A new line may use an old word.
      if (part === "words" ? found >= times : found === times) continue;
      const what = part === "words" ? quote(item) : `a line like ${quote(lineOf(item, first))}`;
      return wrong(
        `${what} comes ${count(found)} times, and not ${count(times)}`,
        found > times ? "repeated" : undefined,
      );
    }
  }
}

/** @type {Mark} Every sample has the same lines, forms of line or values in a column, in whatever order. */
function missingPart(samples, got) {
  const first = itemAt(samples, 0);
  /** @type {((text: Text) => string[])[]} */
  const parts = [({ lines }) => lines, ({ forms }) => forms];
  for (const [key, values] of first.columns) {
    // A column with only a few short values, such as 0 and 1, may be the same by chance.
    if (values.length >= MANY && [...new Set(values)].join("").length >= 2 * MANY)
      parts.push(({ columns }) => columns.get(key) ?? []);
  }
  for (const part of parts) {
    if (!steady(samples, (sample) => part(sample).length)) continue;
    const [usual, wanted] = [tally(part(first)), [...new Set(part(first).slice(EDGE, -EDGE))]];
    /** @param {Text} text */
    function firstLacking(text) {
      const counts = tally(part(text));
      return wanted.find((item) => (counts.get(item) ?? 0) < (usual.get(item) ?? 0));
    }
    const gone = firstLacking(got);
    if (gone !== undefined && samples.every((sample) => firstLacking(sample) === undefined))
      return wrong(
        `${quote(lineOf(gone, first))} is gone or garbled, though every other run has it`,
      );
  }
}

/** @type {Mark} A value that stands alone, such as a total, is the same in every sample. A duration may be so by chance. */
function changedValue(samples, got) {
  const alone = [...itemAt(samples, 0).columns].filter(([, values]) => values.length < MANY);
  const fixed = alone.filter(([key]) => steady(samples, ({ columns }) => `${columns.get(key)}`));
  // Among many values that vary, some agree by chance.
  if (alone.length - fixed.length > MANY) return;

  // Where the data itself is printed, a heading or a summary may rightly count reads, writes or waits.
  const edges =
    got.lines.length < MANY ? [] : [...got.lines.slice(0, EDGE), ...got.lines.slice(-EDGE)];
  const remarks = new Set(edges.flatMap(wordsOf));
  for (const [key, values] of fixed) {
    const found = got.columns.get(key) ?? [];
    const at = found.findIndex(
      (value, i) => value !== values[i] && !value.match(DURATION) && !remarks.has(value),
    );
    if (
      at < 0 ||
      found.length !== values.length ||
      `${found.toSorted()}` === `${values.toSorted()}`
    )
      continue;
    const line = got.lines.find((text) => wordsOf(text).includes(itemAt(found, at))) ?? "";
    return wrong(
      `${quote(line)} has ${quote(itemAt(found, at))} where every other run has ${quote(itemAt(values, at))}`,
    );
  }
}

/** @type {Mark} Every sample has the same wording from start to end. New lines may be heartbeats, but no line may change. */
function changedWording(samples, got) {
  const first = itemAt(samples, 0);
  if (!got.isComplete || !steady(samples, ({ forms }) => `${forms}`)) return;
  const [gone] =
    [...first.formCounts].find(([form, times]) => (got.formCounts.get(form) ?? 0) < times) ?? [];
  return (
    gone !== undefined &&
    wrong(`${quote(lineOf(gone, first))} is gone or garbled, though every other run has it`)
  );
}

/** @type {Mark} The ids or timestamps in a column differ, but they all have one width. */
function wrongWidth(samples, got) {
  for (const [key, values] of got.columns) {
    if (
      values.length < MANY ||
      steady(samples, ({ columns }) => columns.get(key)?.length) !== values.length
    )
      continue;
    const [model = "", ...others] = samples.flatMap(({ columns }) => columns.get(key) ?? []);
    const isOdd = (/** @type {string} */ { length }) => length !== model.length;
    const odd = model.length >= ID_WIDTH && !others.some(isOdd) && values.find(isOdd);
    if (odd)
      return wrong(`${quote(odd)} stands where every other run has a value like ${quote(model)}`);
  }
}

/** @type {Mark} Every sample has the same number of lines, and makes them of the same characters. */
function strangeCharacter(samples, got) {
  if (isBinary(got.output) || steady(samples, ({ lines }) => lines.length) !== got.lines.length)
    return;
  const alphabet = steady(samples, ({ text }) =>
    [...new Set(text).add("0")]
      .filter((letter) => !/[1-9]/.test(letter))
      .sort()
      .join(""),
  );
  const known = new Set(`${alphabet}123456789`);
  const odd =
    alphabet &&
    got.lines.slice(EDGE, -EDGE).find((line) => [...line].some((letter) => !known.has(letter)));
  return Boolean(odd) && wrong(`${quote(`${odd}`)} holds a character that no other run has`);
}

/** @type {Mark} The samples are the same bytes in different orders, as when several writers share the output. */
function changedBytes(samples, got) {
  const { output: first } = itemAt(samples, 0);
  const areShuffled =
    !steady(samples, ({ output }) => output.hash) &&
    samples.every(({ output }) => hasSameBytes(first, output));
  return (
    areShuffled &&
    !hasSameBytes(first, got.output) &&
    wrong("every other run has the same bytes in some order, and this one does not")
  );
}

/** @param {Output} output */
const digitsIn = (output) => sum(byteCounts(output).slice(0x30, 0x3a));

/** @type {Mark} The length is far from every sample's. A command that prints for a set time is short in slow motion too. */
function wrongLength(samples, got) {
  const lengths = samples.map(({ output }) => output.bytes);
  const [least, most] = [min(lengths), max(lengths)];
  const { output } = itemAt(samples, 0);
  const isOpaque = isBinary(output);
  const isFixed = isOpaque && least === most;
  const slack = isFixed
    ? 0
    : STRAY.spreads * (most - least) + STRAY.share * most + Math.min(STRAY.bytes, most);
  if (got.output.bytes < least - slack) return tooLittle(samples, got);
  // New lines may be heartbeats, and a time that has passed has more digits. Neither makes text too long.
  const extraDigits = digitsIn(got.output) - max(samples.map(({ output }) => digitsIn(output)));
  const isLong = isOpaque
    ? got.output.bytes > most + slack
    : got.output.bytes - extraDigits > most + slack && got.output.lines === output.lines;
  return isLong && wrongAmount(samples, got, { name: "wrong-bytes" });
}

/** These marks need only the start of an output, so they suit a command that never ends. */
export const IN_THE_START = [brokenCharacter, gapInColumn, changedCharacter];
/** Neither the clock nor the kind of descriptor explains these marks, so a control run that has one is not trusted. */
export const PLAIN = [endsInMidLine, ...IN_THE_START, repeatedLine, onlyLoses];
/** These marks count things, so they need the whole of every output, or the same part of each. */
const IN_THE_WHOLE = [changedCount, missingPart, wrongWidth, strangeCharacter, changedBytes];
/** Stderr may report on the reader, as in a count of waits, so a single value or line there may change. */
export const ON_STDERR = [
  endsInMidLine,
  ...IN_THE_START,
  // This comes early because lines that have lost their ends can look repeated.
  wrongLength,
  repeatedLine,
  missingEnd,
  fewerLines,
  onlyLoses,
  ...IN_THE_WHOLE,
];
export const ALL = [...ON_STDERR, changedValue, changedWording];

/** @param {Mark[]} marks @param {Text[]} samples @param {Text} got @returns {Finding | undefined} */
function firstMark(marks, samples, got) {
  const all = [...samples, got];
  const isCountable =
    all.every(({ isComplete }) => isComplete) ||
    steady(all, ({ lines, output }) => `${lines.length} ${output.lines}`);
  for (const mark of marks) {
    const found = (isCountable || !IN_THE_WHOLE.includes(mark)) && mark(samples, got);
    if (!found) continue;
    const counts = samples.map(({ output }) => output.lines);
    const spread = STRAY.spreads * (max(counts) - min(counts));
    const isOff =
      got.output.lines < min(counts) - spread || got.output.lines > max(counts) + spread;
    return isOff ? { ...found, compared: "by amount" } : found;
  }
}

/**
 * Returns the first of these marks that the output has. A run is judged again after every control,
 * so the answer is remembered.
 * @param {Mark[]} marks
 * @param {Output[]} samples
 * @param {Output} got
 */
export function findMark(marks, samples, got) {
  const text = textOf(got);
  const key = `${marks.map(({ name }) => name)} ${samples.map(({ hash }) => hash)}`;
  if (!text.marks.has(key)) text.marks.set(key, firstMark(marks, samples.map(textOf), text));
  return text.marks.get(key);
}
