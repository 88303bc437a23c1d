// Formats numbers for the reports.

/** @param {number} value */
export const count = (value) => value.toLocaleString("en-US");

/** @param {number | undefined} value It gets three significant digits, as no run repeats more. */
export function figure(value) {
  if (value === undefined || !Number.isFinite(value)) return "-";
  return value.toLocaleString("en-US", {
    minimumSignificantDigits: 3,
    maximumSignificantDigits: 3,
  });
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes === 1) return "1 byte";
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const value = bytes / 1024 ** power;
  return `${Number(value.toPrecision(value < 1000 ? 3 : 4))} ${units[power]}`;
}

/** @param {number} value @param {[least: number, suffix: string][]} units Largest first. */
function scaled(value, units) {
  const [unit = 1, suffix = ""] = units.find(([least]) => value >= least) ?? units.at(-1) ?? [];
  return figure(value / unit) + suffix;
}

/** @param {number} bytes The bytes written in a second. */
export const byteRate = (bytes) =>
  scaled(bytes, [
    [2 ** 30, " GiB/s"],
    [2 ** 20, " MiB/s"],
    [2 ** 10, " KiB/s"],
    [1, " B/s"],
  ]);

/** @param {number} seconds */
export const duration = (seconds) =>
  scaled(seconds, [
    [1, " s"],
    [0.001, " ms"],
  ]);

/** @param {number | undefined} rate */
export const perSecond = (rate) =>
  rate === undefined
    ? "-"
    : scaled(rate, [
        [1e6, "M"],
        [1e3, "k"],
        [1, ""],
      ]);
