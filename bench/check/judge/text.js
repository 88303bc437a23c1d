// Takes an output apart into lines and their forms, so that runs which vary can be compared.
// No pattern here can backtrack, so the work is linear in the size of the output.

/** @import { Output } from "../../probe/capture.js" */

/** Only this much of an output is taken apart, because each megabyte costs about a tenth of a second. */
const PARSED_BYTES = 2 * 2 ** 20;
/** A line ends at a newline or a carriage return, and so does a record in a list of JSON objects. */
const LINE_END = /[\r\n]+|(?<=\},)(?=\{)/;
/** A word is a run of letters, digits and the signs that join them in a date or an id. A unit of time belongs to its number. */
const WORD = /[\w\u00a1-\uffff.:+/-]+(?:(?<=\d) (?:[nuµm]?s|sec(?:ond)?s?)\b)?/g;
/** A value is a word with a digit in it, or a hexadecimal or long id that happens to have none. */
const VALUE = /\d|^[a-f-]{6,64}$|^[\w-]{20}/;
/** This matches a number with a unit of time, in text that was decoded as UTF-8 or byte by byte. */
export const DURATION = /(?<![\w.])\d{1,12}(\.\d{1,12})? ?((n|u|\xc2?\xb5|m)?s|sec(ond)?s?)\b/g;

/** @param {string} line @returns {string[]} */
export const valuesIn = (line) => (line.match(WORD) ?? []).filter((word) => VALUE.test(word));

/** @param {string} line @returns {string} Its words run together, with `#` in the place of each value. */
export const formOf = (line) =>
  line.replace(WORD, (word) => (VALUE.test(word) ? "#" : word)).replace(/\s+/g, "");

/** @template T @param {Iterable<T>} items @returns {Map<T, number>} How often each item occurs. */
export function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/**
 * A run is judged again after every control, so the work on each output is done once.
 * @template T
 * @param {(output: Output) => T} work
 * @returns {(output: Output) => T}
 */
export function remembered(work) {
  /** @type {WeakMap<Output, T>} */
  const known = new WeakMap();
  return (output) => {
    const result = known.get(output) ?? work(output);
    known.set(output, result);
    return result;
  };
}

/** @param {Output} output */
const isComplete = ({ bytes, start }) => bytes <= Math.min(start.length, PARSED_BYTES);
const decoded = remembered(({ start }) => start.toString("utf8", 0, PARSED_BYTES));
const linesOf = remembered((output) => {
  const lines = decoded(output).split(LINE_END);
  if (!isComplete(output) || lines.at(-1) === "") lines.pop();
  return lines;
});
/** Binary data has no words, so each of its lines is its own form. @param {Output} output @param {string[]} lines */
export const formsIn = (output, lines) => (isBinary(output) ? lines : lines.map(formOf));
const formsOf = remembered((output) => formsIn(output, linesOf(output)));
const formCountsOf = remembered((output) => tally(formsOf(output)));

/** @param {Output} output @returns Its parts. Each is worked out when it is first needed, because most never are. */
export const textOf = (output) => ({
  output,
  text: decoded(output),
  isComplete: isComplete(output),
  get lines() {
    return linesOf(output);
  },
  get forms() {
    return formsOf(output);
  },
  get formCounts() {
    return formCountsOf(output);
  },
});

/** @typedef {ReturnType<typeof textOf>} Text */

/** Counts how often each of the 256 bytes occurs. */
export const byteCounts = remembered(({ start }) => {
  const counts = Array(256).fill(0);
  for (let i = 0, { length } = start; i < length; i++) counts[/** @type {number} */ (start[i])]++;
  return counts;
});

/** @param {Output} output @returns {boolean} True if all of it was kept. */
export const isKept = ({ bytes, start }) => bytes === start.length;

/** @param {Output} a @param {Output} b @returns {boolean} True if one is the other in some order. */
export const hasSameBytes = (a, b) =>
  a.bytes === b.bytes && isKept(a) && `${byteCounts(a)}` === `${byteCounts(b)}`;

/** @param {Output} output @returns {boolean} True if its start has a zero byte, or is far from being UTF-8. */
export const isBinary = ({ start }) =>
  start.subarray(0, 1024).includes(0) ||
  start.toString("utf8", 0, 1024).split("\ufffd").length > 100;
