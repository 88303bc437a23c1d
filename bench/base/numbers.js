// Formats numbers for the reports.

/** @type {Map<string, Intl.NumberFormat>} Making a format takes far longer than using one. */
const formats = new Map();

/** @param {number} value @param {number} least @param {number} most Both count significant digits. */
function withDigits(value, least, most) {
  const key = `${least} to ${most}`;
  const format =
    formats.get(key) ??
    new Intl.NumberFormat("en-US", {
      minimumSignificantDigits: least,
      maximumSignificantDigits: most,
    });
  formats.set(key, format);
  return format.format(value);
}

/** @param {number} value */
export const count = (value) => value.toLocaleString("en-US");

/** @param {number} value @param {number} digits How many significant digits it gets. */
export const significant = (value, digits) => withDigits(value, digits, digits);

/** @param {number | undefined} value It gets three significant digits, as no run repeats more. */
export const figure = (value) =>
  value === undefined || !Number.isFinite(value) ? "-" : significant(value, 3);

/** @param {number} value It gets at most two significant digits, which suits a sentence. */
export const roughly = (value) => withDigits(value, 1, 2);

/** @typedef {(value: number) => string} Digits Either `figure` or `roughly`. */

/** @param {number} bytes */
export function size(bytes) {
  if (bytes === 1) return "1 byte";
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const value = bytes / 1024 ** power;
  return `${Number(value.toPrecision(value < 1000 ? 3 : 4))} ${units[power]}`;
}

/**
 * @param {number} value
 * @param {Digits} digits
 * @param {[least: number, suffix: string][]} units Largest first.
 */
function scaled(value, digits, units) {
  const [unit = 1, suffix = ""] = units.find(([least]) => value >= least) ?? units.at(-1) ?? [];
  return digits(value / unit) + suffix;
}

/** @param {number} bytes The bytes written in a second. @param {Digits} [digits] */
export const byteRate = (bytes, digits = figure) =>
  scaled(bytes, digits, [
    [2 ** 30, " GiB/s"],
    [2 ** 20, " MiB/s"],
    [2 ** 10, " KiB/s"],
    [1, " B/s"],
  ]);

/** @param {number} seconds @param {Digits} [digits] */
export const duration = (seconds, digits = figure) =>
  scaled(seconds, digits, [
    [1, " s"],
    [0.001, " ms"],
  ]);

/** @param {number | undefined} rate @param {Digits} [digits] */
export const perSecond = (rate, digits = figure) =>
  rate === undefined
    ? "-"
    : scaled(rate, digits, [
        [1e6, "M"],
        [1e3, "k"],
        [1, ""],
      ]);
