// Cases that ran under one condition, as a table and charts. Every timed benchmark uses this.
import { groupBy } from "../base/lists.js";
import { byteRate, duration, figure } from "../base/numbers.js";
import { callOf, geometricMean, holdsOne, isNoisy, ratioOf } from "../results/statistics.js";
import { table } from "./document.js";
import { identity, whyNoFigure } from "./frame.js";
import { interval, times } from "./ratios.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Ratio } from "../results/statistics.js" */
/** @import { Bars } from "./document.js" */

/**
 * How a rate, of which more is better, is shown.
 * @typedef {object} Measure
 * @property {string} title
 * @property {(rate: number) => string} show
 * @property {(rate: number) => number} length Of a bar.
 * @property {boolean} [isTime] It is said to be 87 times slower, and not 0.0115 times as fast.
 * @property {(longest: number) => { label: string, unit?: number }} axis `unit` is the length of one step.
 */

/** @type {Measure} Of bytes a second. */
export const SPEED = {
  title: "speed",
  show: byteRate,
  length: (rate) => rate,
  axis(longest) {
    const [name, unit] = longest >= 2 ** 30 ? ["GiB", 2 ** 30] : ["MiB", 2 ** 20];
    return { label: `${name}/s; longer is faster`, unit };
  },
};

/** @param {string} title @returns {Measure} Of runs a second. */
export const timeTaken = (title) => ({
  title,
  isTime: true,
  show: (rate) => duration(1 / rate),
  length: (rate) => 1000 / rate,
  axis: () => ({ label: `${title} in ms; shorter is faster` }),
});

/**
 * Rates are geometric means, so that the quotient of two is their ratio over the rounds.
 * @template {Case} C
 * @param {C[]} cases
 * @param {(sample: C["samples"][number], result: C) => number} rateOf
 * @param {string | null | undefined} baselineName
 */
export function rank(cases, rateOf, baselineName) {
  const entries = cases.map((result) => {
    const samples = result.samples.map((sample) => ({
      round: sample.round,
      rate: rateOf(sample, result),
    }));
    const rates = samples.map(({ rate }) => rate);
    return { case: result, samples, rates, rate: geometricMean(rates), noisy: isNoisy(rates) };
  });
  const baseline = entries.find((entry) => entry.case.name === baselineName);
  return entries.map((entry) => ({
    ...entry,
    isBaseline: entry === baseline,
    ratio: baseline && entry !== baseline ? versus(entry, baseline) : undefined,
  }));
}

/** @template {Case} [C=Case] @typedef {ReturnType<typeof rank<C>>[number]} Entry */
/** @typedef {{ rate: number | undefined, samples: { round: number, rate: number }[] }} Rated */

/** @param {Rated} entry @param {Rated} other Over the rounds that both have. */
export const pairedRatio = (entry, other) =>
  ratioOf(entry.samples, other.samples, ({ rate }) => rate);

/** @param {Rated} entry @param {Rated} other @returns {Ratio | undefined} */
export function versus(entry, other) {
  const paired = pairedRatio(entry, other);
  if (!paired || !entry.rate || !other.rate) return undefined;
  // The two differ when one case has rounds that the other lacks.
  const scale = entry.rate / other.rate / paired.value;
  const [low, high] = paired.interval ?? [];
  return {
    value: entry.rate / other.rate,
    interval: low && high ? [low * scale, high * scale] : undefined,
  };
}

/** @template {Rated} E @param {E[]} entries @returns {(E & { rate: number })[]} Those with a figure. */
export const fastestFirst = (entries) =>
  /** @type {(E & { rate: number })[]} */ (entries.filter(({ rate }) => rate)).sort(
    (a, b) => b.rate - a.rate,
  );

/** @param {Ratio | undefined} ratio @param {Measure} measure */
function asSaid(ratio, { isTime }) {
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
 * @param {string} layout.baseline With its version.
 * @param {Record<string, (entry: Entry<C>) => string>} [layout.columns] More of them, by title.
 * @param {(result: C) => string} [layout.groupOf]
 * @param {(result: C) => string} [layout.nameOf]
 * @param {(entry: Entry<C>) => string} [layout.markOf]
 * @param {boolean} [layout.log]
 * @param {string} [layout.title] Above the names.
 * @param {boolean} [layout.brief] No marks and no intervals, which would need a key.
 */
export function rankingTable(
  entries,
  { measure, baseline, columns = {}, groupOf, nameOf, markOf, log, title = "", brief },
) {
  const lengths = fastestFirst(entries).map(({ rate }) => measure.length(rate));
  const [least, most] = [Math.min(...lengths) / 2, Math.max(...lengths)];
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
    const shown = asSaid(ratio, measure);
    const marks = brief ? "" : `${entry.noisy ? "~" : ""}${markOf?.(entry) ?? ""}`;
    return {
      cells: [
        name,
        marks + measure.show(rate),
        entry.isBaseline ? "baseline" : times(shown.ratio) + shown.suffix,
        ...(brief ? [] : [interval(shown.ratio)]),
        ...Object.values(columns).map((cell) => cell(entry)),
      ],
      bar: log ? Math.log(length / least) / Math.log(most / least) : length / most,
    };
  }
  const rows = groupBy(entries, (entry) => groupOf?.(entry.case) ?? "").flatMap(
    ([group, members]) => [...(group ? [{ group }] : []), ...members.map(row)],
  );
  return table(
    [
      title,
      measure.title,
      `speed over ${baseline}`,
      ...(brief ? [] : ["95% interval"]),
      ...Object.keys(columns),
    ],
    1,
    rows,
  );
}

/**
 * @template {Case} C
 * @param {Entry<C>[]} entries
 * @param {{ title: string, measure: Measure, baseline?: string, nameOf?: (result: C) => string }} layout
 *   Without a `baseline`, no ratios are shown.
 * @returns {Bars}
 */
export function rankingChart(entries, { title, measure, baseline, nameOf }) {
  const longest = Math.max(0, ...fastestFirst(entries).map(({ rate }) => measure.length(rate)));
  const { label, unit = 1 } = measure.axis(longest);
  /** @param {number} rate */
  const length = (rate) => measure.length(rate) / unit;
  /** @param {Entry<C>} entry */
  function against({ ratio, isBaseline }) {
    if (!baseline || !ratio) return baseline && isBaseline ? " (1x)" : "";
    const doubt = { tie: ", a tie", unclear: ", unclear" }[callOf(ratio).toString()];
    const said = asSaid(ratio, measure);
    return ` (${figure(said.ratio?.value)}x${doubt ?? said.suffix})`;
  }
  const bars = entries.map((entry) => {
    const { case: result, rate, rates } = entry;
    const lengths = rates.map(length);
    /** @type {[number, number]} */
    const range = [Math.min(...lengths), Math.max(...lengths)];
    return {
      label: nameOf?.(result) ?? result.name,
      series: result.runtime,
      value: rate && length(rate),
      range: rates.length > 1 ? range : undefined,
      text: rate ? measure.show(rate) + against(entry) : identity(result).state,
    };
  });
  return {
    kind: "bars",
    title,
    ...(baseline && { subtitle: `In brackets: speed over ${baseline}` }),
    axis: label,
    bars,
  };
}

/** A bar under this share of the longest is too short to compare with its neighbours. */
const SLIVER = 1 / 4;

/**
 * One chart, and a second on a larger scale for the groups that would be slivers in it.
 * @param {Entry[]} entries
 * @param {{ title: string, measure: Measure, baseline: string }} layout
 * @returns {Bars[]}
 */
export function rankingCharts(entries, { title, measure, baseline }) {
  const shown = entries.filter(({ case: result }) => result.state !== "skipped");
  /** @param {Entry[]} members */
  const longest = (members) =>
    Math.max(0, ...fastestFirst(members).map(({ rate }) => measure.length(rate)));
  const slivers = groupBy(shown, ({ case: result }) =>
    result.runtime ? `:${result.group}` : result.name,
  )
    .map(([, members]) => members)
    .filter((members) => longest(members) > 0 && longest(members) < SLIVER * longest(shown))
    .flat();
  const ports = slivers.filter(({ case: result }) => result.runtime);
  // Another program joins them only if it leaves their bars long.
  const enlarged =
    ports.length > 1 ? slivers.filter((entry) => longest([entry]) <= 1.5 * longest(ports)) : [];
  /** @param {Entry[]} members @param {string} heading */
  const chart = (members, heading) => rankingChart(members, { title: heading, measure, baseline });
  if (shown.length === 0) return [];
  if (enlarged.length === 0) return [chart(shown, title)];
  // The baseline stays in the first chart, so that the ratios there can be seen.
  return [
    chart(
      shown.filter((entry) => entry.isBaseline || !enlarged.includes(entry)),
      title,
    ),
    chart(enlarged, `${title}: the short bars, enlarged`),
  ];
}

export const METHOD =
  "Speeds and times are geometric means over shuffled rounds of fresh processes, so a ratio is their quotient. It is a tie if its whole interval is within about 10% of 1, and unclear if a wider one holds 1.";
