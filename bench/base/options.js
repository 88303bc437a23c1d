// Lets a command declare its options, and parses the kinds of value that options take.

/**
 * @template [T=unknown]
 * @typedef {object} Option
 * @property {string} value The name of the value in --help. It is empty for a flag.
 * @property {(text: string) => T} parse It throws an error whose message describes a valid value.
 * @property {string} help
 * @property {boolean} multiple
 */
/** @typedef {Record<string, Option>} OptionTable */
/** @template {OptionTable} T @typedef {{ [K in keyof T]?: ReturnType<T[K]["parse"]> }} Values */

/**
 * @typedef {object} Syntax
 * @property {string} summary
 * @property {string} [statuses] What --help says of the exit statuses.
 * @property {OptionTable} options
 * @property {{ usage: string, least: number, most: number, missing: string }} [operands]
 */

/**
 * @template T
 * @param {string} value @param {(text: string) => T} parse @param {string} help
 * @returns {Option<T>}
 */
export const option = (value, parse, help) => ({ value, parse, help, multiple: false });

/**
 * Declares an option that may be repeated.
 * @template T
 * @param {string} value @param {(text: string) => T | T[]} parse @param {string} help
 * @returns {Option<T[]>}
 */
export const repeatable = (value, parse, help) => ({
  ...option(value, (text) => /** @type {T[]} */ ([parse(text)].flat()), help),
  multiple: true,
});

/** An option with this name takes the words after `--`. If a command has none, they are operands. */
export const AFTER_DASHES = "";

/** @param {string} help */
export const flag = (help) => option("", () => true, help);

/** @param {number} low @param {number} high @param {{ whole: boolean }} kind */
export const between =
  (low, high, { whole }) =>
  /** @param {string} text */
  (text) => {
    const value = (whole ? /^\d+$/ : /^\d*\.?\d+$/).test(text) ? Number(text) : Number.NaN;
    if (value >= low && value <= high) return value;
    throw new Error(`a ${whole ? "whole " : ""}number from ${low} to ${high}`);
  };

/** @param {string} text */
export function nonEmpty(text) {
  if (text.trim() === "") throw new Error("a value");
  return text;
}

/** @param {string} text */
export function pair(text) {
  const [, name, value] = /^([^=]*[^=\s][^=]*)=(.*\S.*)$/s.exec(text) ?? [];
  if (!name || !value) throw new Error("NAME=VALUE");
  return { name: name.trim(), value };
}

/** @param {string} text */
export const words = (text) => text.split(",").map((word) => nonEmpty(word).trim());

/**
 * Returns a parser for a list of names with commas between them. It accepts "pv -C" for "pv-C".
 * @template {string} Name
 * @param {readonly Name[]} names
 */
export const someOf = (names) => (/** @type {string} */ text) =>
  words(text).map((word) => {
    const found = names.find((name) => name === word.replace(" -", "-"));
    if (!found) throw new Error(`${names.slice(0, -1).join(", ")} or ${names.at(-1)}`);
    return found;
  });

/**
 * Returns a parser for a size in bytes.
 * @param {number} gibibytes The largest size that it accepts.
 * @param {1000 | 1024} bare What K means when neither B nor iB follows it.
 */
export const bytesUpTo = (gibibytes, bare) => (/** @type {string} */ text) => {
  const [, number, prefix = "", binary, b] =
    /^(\d*\.?\d+) ?(?:([kmg])(i)?)?(b)?$/i.exec(text) ?? [];
  const power = prefix ? "kmg".indexOf(prefix.toLowerCase()) + 1 : 0;
  const size = Math.round(Number(number) * (binary ? 1024 : b ? 1000 : bare) ** power);
  if (size >= 1 && size <= gibibytes * 2 ** 30) return size;
  throw new Error(`a size from 1 byte to ${gibibytes}GiB, such as 3300, 64KiB or 6.5MB`);
};
