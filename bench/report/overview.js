// The overview is the table and the charts of a short report. Its contenders are grouped by method.
import { groupBy } from "../base/lists.js";
import { figure } from "../base/numbers.js";
import { table } from "./document.js";
import { identity, whyNoFigure } from "./frame.js";
import { listed } from "./names.js";
import { scaleFor } from "./ranking.js";
import { shortInterval } from "./ratios.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Bars, Row, Table } from "./document.js" */
/** @import { Entry, Measure } from "./ranking.js" */

/**
 * @template {Case} C
 * @typedef {{ title: string, measure: Measure, entries: Entry<C>[] }} Panel
 */

/**
 * @template {Case} C
 * @typedef {object} Layout
 * @property {(result: C) => string} groupOf
 * @property {(result: C) => string} nameOf Names a row within its group.
 * @property {string} ratioTitle The heading of the table's column of intervals.
 * @property {{ title: string, cellOf: (result: C) => string, isFlaw: (result: C) => boolean }} [remark]
 *   A last column of words. A chart gives only the flaws.
 */

/** @param {Case} result A failure's reason may be long, so a warning below the table gives it. */
const whyNoBar = (result) => (result.state === "failed" ? "failed" : (whyNoFigure(result) ?? ""));

/** @template {Case} C @param {Panel<C>} panel @param {Layout<C>} layout @returns {Table} */
export function overviewTable(
  { title, entries, measure },
  { groupOf, nameOf, ratioTitle, remark },
) {
  const scale = scaleFor(entries, measure);
  /** @param {Entry<C>} entry @returns {Row} */
  function rowOf(entry) {
    const name = `  ${nameOf(entry.case)}`;
    if (!entry.rate) return { cells: [name], note: whyNoBar(entry.case) };
    const cells = [
      name,
      figure(scale.sizeOf(entry).value),
      entry.isBaseline ? "baseline" : shortInterval(entry.ratio),
      ...(remark ? [remark.cellOf(entry.case)] : []),
    ];
    return { cells, bar: scale.rowBarOf(entry) };
  }
  return table(
    [title, scale.unit, ratioTitle, ...(remark ? [remark.title] : [])],
    1,
    groupBy(entries, (entry) => groupOf(entry.case)).flatMap(([group, own]) => [
      { group },
      ...own.map(rowOf),
    ]),
  );
}

/**
 * Returns a chart for each method. They share one scale.
 * @template {Case} C
 * @param {Panel<C>} panel
 * @param {Layout<C>} layout
 * @returns {Bars[]}
 */
export function overviewChart({ entries, measure }, { groupOf, nameOf, remark }) {
  const { unit, sizeOf } = scaleFor(entries, measure);
  const longest = Math.max(...entries.map((entry) => sizeOf(entry).value ?? 0));
  return groupBy(entries, (entry) => groupOf(entry.case)).map(([title, own]) => {
    const flawed = own.filter((entry) => entry.rate && remark?.isFlaw(entry.case));
    const remarks = groupBy(flawed, (entry) => `${remark?.cellOf(entry.case)}`).map(
      ([text, alike]) =>
        alike.length === own.length
          ? text
          : `${listed(alike.map((one) => nameOf(one.case)))}: ${text}`,
    );
    return {
      kind: "bars",
      title,
      caption: [unit, ...remarks].join("; "),
      domain: [0, longest],
      bars: own.map((entry) => ({
        ...sizeOf(entry),
        label: nameOf(entry.case),
        series: entry.case.runtime,
        text: entry.rate ? figure(sizeOf(entry).value) : identity(entry.case).state,
      })),
    };
  });
}
