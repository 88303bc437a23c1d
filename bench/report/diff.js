// What changed between two saved runs.
import { groupBy } from "../base/lists.js";
import { figure } from "../base/numbers.js";
import { differences } from "../results/diff.js";
import { callOf } from "../results/statistics.js";
import { heading, paragraph, table, warning } from "./document.js";
import { dateOf, warningsOf, whyNoFigure } from "./frame.js";
import { interval, ratioColumns, times } from "./ratios.js";

/** @import { diffRuns } from "../results/diff.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Bars, Document } from "./document.js" */

/** @typedef {ReturnType<typeof diffRuns>[number]} Change */

/** @param {Change} change */
const nameOf = ({ case: { name, runtime } }) =>
  name.includes(runtime) ? name : `${runtime} ${name}`;

/** @param {Change} change */
function row(change) {
  const { ratio, stillListed, fails } = change;
  if (ratio)
    return { cells: [nameOf(change), times(ratio), interval(ratio), fails ? "too slow" : ""] };
  const gone = stillListed ? `no longer runs (${whyNoFigure(change.case)})` : "gone";
  return { cells: [nameOf(change)], note: change.change === "added" ? "added" : gone };
}

/** @param {Change[]} changes @param {number | undefined} floor */
function verdictOf(changes, floor) {
  const kinds = groupBy(changes, ({ ratio, change }) => (ratio ? callOf(ratio) : change));
  const failing = changes
    .filter(({ fails }) => fails)
    .map((change) => `${nameOf(change)} (${change.case.condition})`);
  const unjudged = changes.filter(({ ratio }) => ratio && !ratio.interval).length;
  return [
    `Of ${changes.length} cases: ${kinds.map(([kind, members]) => `${members.length} ${kind === "one round" ? "with one round only" : kind}`).join(", ") || "none ran"}.`,
    ...(floor === undefined
      ? []
      : [
          failing.length > 0
            ? `Below ${floor}x, or no longer running: ${failing.join(", ")}.`
            : `No case is surely below ${floor}x.`,
        ]),
    ...(floor !== undefined && unjudged > 0
      ? [`${unjudged} could not be judged: an interval takes two rounds in each run.`]
      : []),
  ];
}

/**
 * @param {Results} before
 * @param {Results} after
 * @param {Change[]} changes
 * @param {number | undefined} floor
 * @returns {Document}
 */
export function presentDiff(before, after, changes, floor) {
  const changed = differences(before, after);
  const panels = groupBy(changes, (change) => change.case.condition);
  /** @param {string} condition @param {Change[]} members @returns {Bars} */
  const chart = (condition, members) => ({
    kind: "bars",
    title: condition,
    axis: "new speed over old, with its 95% interval",
    bars: members.map((change) => ({
      label: nameOf(change),
      series: change.case.runtime,
      value: change.ratio?.value,
      range: change.ratio?.interval && [
        change.ratio.interval[0],
        Math.min(change.ratio.interval[1], 3 * change.ratio.value),
      ],
      text: change.ratio ? `${figure(change.ratio.value)}x` : change.change,
    })),
  });
  return {
    title: `What changed in the ${after.benchmark}`,
    verdict: verdictOf(changes, floor),
    conditions: [
      `Old: ${dateOf(before)}. New: ${dateOf(after)}.`,
      ...changed.map(([name, old, fresh]) => `${name}: ${old}, then ${fresh}`),
    ],
    records: changes.map(({ case: { name, group, runtime, condition }, change, ratio, fails }) => ({
      name,
      group,
      runtime,
      condition,
      change: ratio ? callOf(ratio) : change,
      ...ratioColumns(ratio),
      fails,
    })),
    blocks: [
      ...warningsOf(before).map((text) => warning(`In the old run: ${text}`)),
      ...warningsOf(after).map((text) => warning(`In the new run: ${text}`)),
      table(
        ["", "new speed over old", "95% interval", ""],
        1,
        panels.flatMap(([group, members]) => [{ group }, ...members.map(row)]),
      ),
      ...panels.map(([condition, members]) => chart(condition, members)),
      heading("What differs between the runs"),
      table(
        ["", "old", "new"],
        3,
        [["started", dateOf(before), dateOf(after)], ...changed].map((cells) => ({ cells })),
      ),
      paragraph(
        "An interval covers the noise within each run, and not the drift between them. A peer that has not changed, such as GNU yes, shows that drift.",
      ),
    ],
  };
}
