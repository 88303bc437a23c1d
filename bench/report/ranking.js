// Ranks the cases that ran under one condition, and shows them as a table. Every timed benchmark
// uses this. A case's speed is held as a rate, of which more is always better.
import { groupBy } from "../base/lists.js";
import { byteRate, duration } from "../base/numbers.js";
import {
  geometricMean,
  holdsOne,
  isNoisy,
  meanWithInterval,
  ratioOf,
} from "../results/statistics.js";
import { table } from "./document.js";
import { whyNoFigure } from "./frame.js";
import { interval, times } from "./ratios.js";

/** @import { Digits } from "../base/numbers.js" */
/** @import { Case } from "../measure/case.js" */
/** @import { Ratio } from "../results/statistics.js" */
/** @import { RowBar } from "./document.js" */

/**
 * A measure says how a rate is shown.
 * @typedef {object} Measure
 * @property {string} title The heading of its column.
 * @property {(rate: number, digits?: Digits) => string} show Gives a rate with whichever unit suits it.
 * @property {(rate: number) => number} length Gives the quantity that a bar's length stands for.
 * @property {(longest: number) => [name: string, size: number]} unitFor Picks one unit for all bars.
 * @property {string} better Says whether a long bar or a short one is better.
 * @property {boolean} [isTime] A time is said to be 87 times slower, and not 0.0115 times as fast.
 */

/** @type {Measure} Its rates are bytes a second. */
export const SPEED = {
  title: "speed",
  show: byteRate,
  length: (rate) => rate,
  unitFor: (longest) => (longest >= 2 ** 30 ? ["GiB/s", 2 ** 30] : ["MiB/s", 2 ** 20]),
  better: "higher is better",
};

/**
 * @param {string} title
 * @param {number} [work] How much one run does, in the terms of the rates. By default they count runs.
 * @returns {Measure}
 */
export const timeTaken = (title, work = 1) => ({
  title,
  isTime: true,
  show: (rate, digits) => duration(work / rate, digits),
  length: (rate) => work / rate,
  unitFor: (longest) => (longest >= 10 ? ["seconds", 1] : ["ms", 0.001]),
  better: "lower is better",
});

/**
 * Returns an entry for each case, with its rate and its ratio to the baseline. A rate is a geometric
 * mean, so that dividing one rate by another gives their ratio over the rounds.
 * @template {Case} C
 * @param {C[]} cases
 * @param {(sample: C["samples"][number], result: C) => number} rateOf
 * @param {C | string | null | undefined} against The baseline, or its name.
 */
export function rank(cases, rateOf, against) {
  const entries = cases.map((result) => {
    const samples = result.samples.map((sample) => ({
      round: sample.round,
      rate: rateOf(sample, result),
    }));
    const rates = samples.map(({ rate }) => rate);
    return { case: result, samples, rates, rate: geometricMean(rates), noisy: isNoisy(rates) };
  });
  const baseline = entries.find((entry) => entry.case === against || entry.case.name === against);
  return entries.map((entry) => ({
    ...entry,
    baseline: baseline?.case,
    isBaseline: entry === baseline,
    ratio: baseline && entry !== baseline ? versus(entry, baseline) : undefined,
  }));
}

/** @template {Case} [C=Case] @typedef {ReturnType<typeof rank<C>>[number]} Entry */
/** @typedef {{ rate: number | undefined, samples: { round: number, rate: number }[] }} Rated */

/**
 * Returns the entry's speed over the other's. The interval comes from the rounds that both have.
 * @param {Rated} entry
 * @param {Rated} other
 * @returns {Ratio | undefined}
 */
export function versus(entry, other) {
  const paired = ratioOf(entry.samples, other.samples, ({ rate }) => rate);
  if (!paired || !entry.rate || !other.rate) return undefined;
  // The scale is 1 unless one case has rounds that the other lacks.
  const scale = entry.rate / other.rate / paired.value;
  const [low, high] = paired.interval ?? [];
  return {
    value: entry.rate / other.rate,
    interval: low && high ? [low * scale, high * scale] : undefined,
  };
}

/** @template {Rated} E @param {E[]} entries @returns {(E & { rate: number })[]} Only those with a rate. */
export const fastestFirst = (entries) =>
  /** @type {(E & { rate: number })[]} */ (entries.filter(({ rate }) => rate)).sort(
    (a, b) => b.rate - a.rate,
  );

/** @param {Entry[]} entries @param {Measure} measure @returns {number} The length of the longest bar. */
export const longestOf = (entries, measure) =>
  Math.max(0, ...fastestFirst(entries).map(({ rate }) => measure.length(rate)));

/** In a terminal, a full-width bar is this many times the longest, to leave room for its whisker. */
const WHISKER_ROOM = 1.15;

/**
 * Puts the entries on one scale, with one unit, so that their bars can stand together.
 * @param {Entry[]} entries
 * @param {Measure} measure
 */
export function scaleFor(entries, measure) {
  const longest = longestOf(entries, measure);
  const [unit, unitSize] = measure.unitFor(longest);
  /** @param {Entry} entry @param {number} one The length that counts as 1. */
  function sizeIn({ rates }, one) {
    const mean = meanWithInterval(rates.map((rate) => measure.length(rate) / one));
    return { value: mean?.value, range: mean?.interval };
  }
  return {
    unit,
    /** @param {number} rate @param {Digits} digits */
    show: (rate, digits) => `${digits(measure.length(rate) / unitSize)} ${unit}`,
    caption: `${unit}, ${measure.better}`,
    /** @param {Entry} entry */
    sizeOf: (entry) => sizeIn(entry, unitSize),
    /** @param {Entry} entry @returns {RowBar} */
    rowBarOf(entry) {
      const { value = 0, range } = sizeIn(entry, WHISKER_ROOM * longest);
      return { share: value, range, series: entry.case.runtime };
    },
  };
}

/**
 * Turns the ratio of a clearly longer time upside down, so that it reads as "87x slower".
 * @param {Ratio | undefined} ratio
 * @param {Measure} measure
 */
export function ratioAsShown(ratio, { isTime }) {
  if (!ratio || !isTime || ratio.value >= 1 || holdsOne(ratio)) return { ratio, suffix: "" };
  const [low, high] = ratio.interval ?? [];
  /** @type {Ratio} */
  const inverse = {
    value: 1 / ratio.value,
    interval: low && high ? [1 / high, 1 / low] : undefined,
  };
  return { ratio: inverse, suffix: " slower" };
}

/**
 * @template {Case} C
 * @param {Entry<C>[]} entries
 * @param {object} layout
 * @param {Measure} layout.measure
 * @param {string} layout.baseline The name of what the ratios are taken against.
 * @param {Record<string, (entry: Entry<C>) => string>} [layout.columns] More columns, by title.
 * @param {(result: C) => string} [layout.groupOf]
 * @param {(result: C) => string} [layout.nameOf]
 * @param {(entry: Entry<C>) => string} [layout.markOf]
 * @param {boolean} [layout.log] Draws the bars on a log scale.
 * @param {string} [layout.title] The heading of the column of names.
 * @param {boolean} [layout.brief] Leaves out the marks, and the reasons for failures.
 */
export function rankingTable(
  entries,
  { measure, baseline, columns = {}, groupOf, nameOf, markOf, log, title = "", brief },
) {
  const lengths = fastestFirst(entries).map(({ rate }) => measure.length(rate));
  const [least, most] = [Math.min(...lengths) / 2, Math.max(...lengths)];
  const scale = scaleFor(entries, measure);
  /** @param {Entry<C>} entry */
  function row(entry) {
    const { case: result, rate, ratio } = entry;
    const name = nameOf?.(result) ?? result.name;
    if (!rate)
      return {
        cells: [name],
        note: (brief && result.state === "failed" ? "failed" : whyNoFigure(result)) ?? "",
      };
    const length = measure.length(rate);
    const shown = ratioAsShown(ratio, measure);
    const marks = brief ? "" : `${entry.noisy ? "~" : ""}${markOf?.(entry) ?? ""}`;
    return {
      cells: [
        name,
        marks + measure.show(rate),
        entry.isBaseline ? "baseline" : times(shown.ratio) + shown.suffix,
        interval(shown.ratio),
        ...Object.values(columns).map((cell) => cell(entry)),
      ],
      bar: log
        ? { share: Math.log(length / least) / Math.log(most / least), series: result.runtime }
        : scale.rowBarOf(entry),
    };
  }
  const rows = groupBy(entries, (entry) => groupOf?.(entry.case) ?? "").flatMap(
    ([group, members]) => [...(group ? [{ group }] : []), ...members.map(row)],
  );
  return table(
    [title, measure.title, `speed over ${baseline}`, "95% interval", ...Object.keys(columns)],
    1,
    rows,
  );
}

export const METHOD =
  "Each sample is a fresh process, and each round takes its samples in a new random order. A speed or a time is the geometric mean of the rounds. A ratio whose 95% interval includes 1 is a tie if that interval lies between 0.90 and 1.11, and unclear if it is wider.";
