// Takes an output apart into lines, words and columns, so that runs can be compared piece by piece.
// No pattern here can backtrack, so the work is linear in the size of the output.

/** @import { Output } from "../../probe/capture.js" */

/** Only this much of an output is taken apart, because each megabyte costs about a tenth of a second. */
const PARSED_BYTES = 2 * 2 ** 20;
/** Of a longer output, a round number of lines is kept, so that every run keeps the same lines. */
const ROUND_LINES = 1000;
/** A line ends at a newline or a carriage return, and so does a record in a list of JSON objects. */
const LINE_END = /[\r\n]+|(?<=\},)(?=\{)/;
/** A word is a run of letters, digits and the signs that join them in a date or an id, or one other sign. A unit of time belongs to its number. */
const WORD = /[\w\u00a1-\uffff.:+/-]+(?:(?<=\d) (?:[nuµm]?s|sec(?:ond)?s?)\b)?|\S/g;
/** A value is a word with a digit in it, or a hexadecimal or long id that happens to have none. */
const VALUE = /\d|^[a-f-]{6,64}$|^[\w-]{20}/;
/** This matches a number with a unit of time, in text that was decoded as UTF-8 or byte by byte. */
export const DURATION = /(?<![\w.])\d{1,12}(\.\d{1,12})? ?((n|u|\xc2?\xb5|m)?s|sec(ond)?s?)\b/g;
/** The values of a long list share one column after this many. */
const MOST_COLUMNS = 16;

/** @param {string} line @returns {string[]} */
export const wordsOf = (line) => line.match(WORD) ?? [];

/** @template T @param {Iterable<T>} items @returns {Map<T, number>} How often each item occurs. */
export function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** @param {Output} output */
function parse(output) {
  const { start, bytes } = output;
  const text = start.toString("utf8", 0, PARSED_BYTES);
  const isComplete = bytes <= Math.min(start.length, PARSED_BYTES);
  const lines = text.split(LINE_END);
  if (!isComplete || lines.at(-1) === "") lines.pop();
  if (!isComplete && lines.length > ROUND_LINES) lines.length -= lines.length % ROUND_LINES;
  /** @type {Map<string, number>} */
  const words = new Map();
  /** @type {Map<string, string[]>} */
  const columns = new Map();
  // Binary data has no words, so each of its lines is its own form.
  const forms = isBinary(output)
    ? lines
    : lines.map((line) => {
        let [form, label, place] = ["", "", 0];
        for (const word of wordsOf(line)) {
          const isValue = VALUE.test(word);
          form += isValue ? "#" : word;
          if (isValue) {
            const key = `${label} ${Math.min(place++, MOST_COLUMNS)}`;
            if (!columns.get(key)?.push(word)) columns.set(key, [word]);
            continue;
          }
          words.set(word, (words.get(word) ?? 0) + 1);
          if (/[a-z]/i.test(word)) [label, place] = [word.slice(0, 20), 0];
        }
        return form;
      });
  return {
    output,
    text,
    isComplete,
    ending: bytes > start.length ? "unknown" : start.at(-1) === 0x0a ? "newline" : "mid-line",
    lines,
    /** The form of a line is its words run together, with `#` in the place of each value. */
    forms,
    formCounts: tally(forms),
    /** This counts the words that are not values. */
    words,
    /** A column holds the values that stand in the same place after the same word. */
    columns,
    /** @type {Map<string, import("../findings.js").Finding | undefined>} What `findMark` has found so far. */
    marks: new Map(),
  };
}

/** @typedef {ReturnType<typeof parse>} Text */

/** @template T @param {(output: Output) => T} work @returns {(output: Output) => T} The same, done once for each output. */
function remembered(work) {
  /** @type {WeakMap<Output, T>} */
  const known = new WeakMap();
  return (output) => {
    const result = known.get(output) ?? work(output);
    known.set(output, result);
    return result;
  };
}

export const textOf = remembered(parse);

/** Counts how often each of the 256 bytes occurs. */
export const byteCounts = remembered(({ start }) => {
  const counts = Array(256).fill(0);
  for (let i = 0, { length } = start; i < length; i++) counts[/** @type {number} */ (start[i])]++;
  return counts;
});

/** @param {Output} a @param {Output} b @returns {boolean} True if one is the other in some order. */
export const hasSameBytes = (a, b) =>
  a.bytes === b.bytes && a.bytes === a.start.length && `${byteCounts(a)}` === `${byteCounts(b)}`;

/** @param {Output} output @returns {boolean} True if its start has a zero byte, or is far from being UTF-8. */
export const isBinary = ({ start }) =>
  start.subarray(0, 1024).includes(0) ||
  start.toString("utf8", 0, 1024).split("\ufffd").length > 100;
