// Turns ranked cases into the bar charts of a full report.
import { groupBy } from "../base/lists.js";
import { figure } from "../base/numbers.js";
import { callOf } from "../results/statistics.js";
import { identity } from "./frame.js";
import { longestOf, ratioAsShown, scaleFor } from "./ranking.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Bars } from "./document.js" */
/** @import { Entry, Measure } from "./ranking.js" */

/**
 * @template {Case} C
 * @typedef {object} Layout
 * @property {string} title
 * @property {Measure} measure
 * @property {string} baseline The name of what the ratios are taken against.
 * @property {(result: C) => string} [nameOf]
 * @property {(result: C) => string} [groupOf]
 */

/** @param {Entry} entry @param {Measure} measure @returns {string} Its ratio, in brackets. */
function inBrackets({ ratio, isBaseline }, measure) {
  if (!ratio) return isBaseline ? " (1x)" : "";
  const doubt = { tie: ", a tie", unclear: ", unclear" }[callOf(ratio).toString()];
  const shown = ratioAsShown(ratio, measure);
  return ` (${figure(shown.ratio?.value)}x${doubt ?? shown.suffix})`;
}

/**
 * @template {Case} C
 * @param {Entry<C>[]} entries
 * @param {Layout<C>} layout
 * @returns {Bars}
 */
export function rankingChart(entries, { title, measure, baseline, nameOf, groupOf }) {
  const { caption, sizeOf } = scaleFor(entries, measure);
  const bars = entries.map((entry) => {
    const { value, range } = sizeOf(entry);
    return {
      label: nameOf?.(entry.case) ?? entry.case.name,
      group: groupOf?.(entry.case) ?? "",
      series: entry.case.runtime,
      value,
      range,
      text: value ? figure(value) + inBrackets(entry, measure) : identity(entry.case).state,
    };
  });
  const ratios = entries.some(({ ratio }) => ratio)
    ? `; in brackets, the speed over ${baseline}`
    : "";
  return { kind: "bars", title, caption: caption + ratios, bars };
}

/** A bar under this share of the longest is too short to compare with its neighbours. */
const SLIVER = 1 / 4;

/**
 * Returns one chart, and a second on a larger scale if some groups would be slivers in the first.
 * @template {Case} C
 * @param {Entry<C>[]} entries
 * @param {Layout<C>} layout
 * @returns {Bars[]}
 */
export function rankingCharts(entries, layout) {
  const shown = entries.filter(({ case: result }) => result.state !== "skipped");
  if (shown.length === 0) return [];
  /** @param {Entry[]} members */
  const longest = (members) => longestOf(members, layout.measure);
  // The runtimes that use one method stay together, and any other program stands by itself.
  const slivers = groupBy(shown, ({ case: result }) =>
    result.runtime ? `:${result.group}` : result.name,
  )
    .map(([, members]) => members)
    .filter((members) => longest(members) > 0 && longest(members) < SLIVER * longest(shown))
    .flat();
  const ports = slivers.filter(({ case: result }) => result.runtime);
  if (ports.length < 2) return [rankingChart(shown, layout)];
  // Another program joins the ports in the second chart only if it leaves their bars long.
  const enlarged = slivers.filter((entry) => longest([entry]) <= 1.5 * longest(ports));
  // The baseline stays in the first chart too, so that the ratios there can be seen.
  const rest = shown.filter((entry) => entry.isBaseline || !enlarged.includes(entry));
  return [
    rankingChart(rest, layout),
    rankingChart(enlarged, { ...layout, title: `${layout.title}: the short bars, enlarged` }),
  ];
}
