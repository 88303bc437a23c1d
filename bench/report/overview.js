// The overview is the table and the chart of a short report. It has one row for each contender,
// grouped by method, and one panel of bars for each condition, such as a reader.
import { groupBy } from "../base/lists.js";
import { figure } from "../base/numbers.js";
import { identity, whyNoFigure } from "./frame.js";
import { scaleFor } from "./ranking.js";
import { shortInterval } from "./ratios.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Bar, Bars, Column, Row, RowBar, Table } from "./document.js" */
/** @import { Entry, Measure } from "./ranking.js" */

/**
 * @template {Case} C
 * @typedef {{ title: string, note?: string | undefined, measure: Measure, entries: Entry<C>[] }} Panel
 */

/**
 * @template {Case} C
 * @typedef {object} Layout
 * @property {(result: C) => string} groupOf
 * @property {(result: C) => string} nameOf Names a row within its group.
 * @property {string} ratioTitle The heading of the table's column of intervals.
 * @property {(entry: Entry<C>) => string} [markOf] Gives a mark to put before a figure.
 * @property {{ title: string, cellOf: (result: C) => string, inChart: (result: C) => string }} [remark]
 *   A last column of words. `inChart` gives what follows the figure in the chart.
 */

/**
 * Returns the rows by group. A row has a slot for each panel, which is empty if it was not run there.
 * @template {Case} C
 * @param {Panel<C>[]} panels
 * @param {Layout<C>} layout
 */
function arrange(panels, { groupOf }) {
  const contenders = groupBy(
    panels.flatMap(({ entries }) => entries),
    (entry) => entry.case.name,
  ).flatMap(([name, [first]]) =>
    first
      ? {
          result: first.case,
          slots: panels.map(({ entries }) => entries.find((entry) => entry.case.name === name)),
        }
      : [],
  );
  return groupBy(contenders, ({ result }) => groupOf(result));
}

/** @param {Case} result A failure's reason may be long, so a warning below the table gives it. */
const whyNoBar = (result) => (result.state === "failed" ? "failed" : (whyNoFigure(result) ?? ""));

/**
 * @template {Case} C
 * @param {Panel<C>[]} panels Two fit on a terminal.
 * @param {Layout<C>} layout
 * @returns {Table}
 */
export function overviewTable(panels, layout) {
  const { nameOf, ratioTitle, markOf, remark } = layout;
  const scales = panels.map(({ entries, measure }) => scaleFor(entries, measure));

  /** @param {{ result: C, slots: (Entry<C> | undefined)[] }} contender @returns {Row} */
  function rowOf({ result, slots }) {
    const cells = [nameOf(result)];
    if (!slots.some((entry) => entry?.rate)) return { cells, note: whyNoBar(result) };
    /** @type {RowBar[]} */
    const bars = [];
    for (const [i, entry] of slots.entries()) {
      const scale = scales[i];
      if (!entry?.rate || !scale) {
        cells.push("-", entry ? identity(entry.case).state : "");
        continue;
      }
      cells.push(
        (markOf?.(entry) ?? "") + figure(scale.sizeOf(entry).value),
        entry.isBaseline ? "baseline" : shortInterval(entry.ratio),
      );
      bars.push({ ...scale.rowBarOf(entry), after: cells.length - 1 });
    }
    return { cells: remark ? [...cells, remark.cellOf(result)] : cells, bars };
  }

  /** @type {Column[]} */
  const columns = panels.flatMap(({ title }, i) => [
    { above: title, title: scales[i]?.unit ?? "", align: "right" },
    { title: ratioTitle, align: "right" },
  ]);
  return {
    kind: "table",
    indent: true,
    columns: [{ title: "" }, ...columns, ...(remark ? [{ title: remark.title }] : [])],
    rows: arrange(panels, layout).flatMap(([group, members]) => [{ group }, ...members.map(rowOf)]),
  };
}

/** Beyond this percentage, the two halves of an interval differ too much for one figure to give both. */
const WIDEST_PLUS_OR_MINUS = 25;

/**
 * Returns the half-width of an interval, such as " ±4%". A whisker on a short bar is too small to see.
 * @param {{ value: number | undefined, range: [number, number] | undefined }} size
 */
function plusOrMinus({ value, range }) {
  if (!value || !range) return "";
  // The interval is symmetric on a log scale, so its upper half is the wider one.
  const percent = Math.round(100 * (range[1] / value - 1));
  return percent <= WIDEST_PLUS_OR_MINUS ? ` ±${percent}%` : " (noisy)";
}

/**
 * @template {Case} C
 * @param {Panel<C>[]} panels Two fit in a chart.
 * @param {Layout<C>} layout
 * @returns {Bars}
 */
export function overviewChart(panels, layout) {
  const { nameOf, markOf, remark } = layout;
  const scales = panels.map(({ entries, measure }) => scaleFor(entries, measure));

  /** @param {{ result: C, slots: (Entry<C> | undefined)[] }} contender @returns {Bar[]} */
  function barsOf({ result, slots }) {
    const row = { label: nameOf(result), group: layout.groupOf(result), series: result.runtime };
    if (!slots.some((entry) => entry?.rate)) return [{ ...row, text: whyNoBar(result) }];
    return slots.flatMap((entry, panel) => {
      const size = entry && scales[panel]?.sizeOf(entry);
      if (!entry || !size) return [];
      const text = size.value
        ? `${markOf?.(entry) ?? ""}${figure(size.value)}${plusOrMinus(size)}${remark?.inChart(entry.case) ?? ""}`
        : whyNoBar(entry.case);
      return { ...row, ...size, panel, text };
    });
  }

  const bars = arrange(panels, layout).flatMap(([, members]) => members.flatMap(barsOf));
  const [panel, second] = panels;
  if (!second)
    return { kind: "bars", title: `${panel?.title}`, caption: `${scales[0]?.caption}`, bars };
  return {
    kind: "bars",
    title: "",
    panels: panels.map(({ title, note }, i) => ({ title: `${title}, ${scales[i]?.unit}`, note })),
    caption: `${second.measure.better} Each column has its own scale.`,
    bars,
  };
}
