// Describes what changed between two saved runs.
import { groupBy } from "../base/lists.js";
import { byteRate, duration, figure, perSecond } from "../base/numbers.js";
import { plural } from "../base/plural.js";
import { differences } from "../results/diff.js";
import { callOf } from "../results/statistics.js";
import { heading, paragraph, table, warning } from "./document.js";
import { dateOf, machineInBrief, warningsOf, whyNoFigure } from "./frame.js";
import { listed, properName } from "./names.js";
import { interval, ratioColumns, times } from "./ratios.js";
import { readerName } from "./streams.js";

/** @import { diffRuns, Unit } from "../results/diff.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Bars, Document } from "./document.js" */

/** @typedef {ReturnType<typeof diffRuns>[number]} Change */

/** A picture shows this many conditions, unless --full asks for them all. */
const MOST_CHARTS = 4;

/** @param {Change} change */
const nameOf = ({ case: { name, runtime } }) =>
  name.includes(runtime) ? name : `${runtime} ${name}`;

/** @type {Record<Unit, (value: number) => string>} */
const SHOW = {
  seconds: duration,
  "bytes a second": byteRate,
  "lines a second": (rate) => `${perSecond(rate)} lines/s`,
  "reads a second": (rate) => `${perSecond(rate)} reads/s`,
};

/** @param {Change} change @returns {string[]} The old speed and the new one. */
const speedsOf = ({ oldValue, newValue, unit }) =>
  [oldValue, newValue].map((value) => (value === undefined ? "-" : SHOW[unit](value)));

/** @param {Change} change */
function row(change) {
  const { ratio, inBoth, fails } = change;
  const cells = [nameOf(change), ...speedsOf(change)];
  if (ratio) return { cells: [...cells, times(ratio), interval(ratio), fails ? "too slow" : ""] };
  const gone = inBoth ? `no longer runs (${whyNoFigure(change.case)})` : "gone";
  return { cells, note: change.change === "added" ? "added" : gone };
}

/** @param {Change} change @returns Its row in the CSV file. */
function recordOf({ case: result, change, ratio, fails, oldValue, newValue, unit }) {
  const { name, group, runtime, condition } = result;
  const outcome = { change: ratio ? callOf(ratio) : change, ...ratioColumns(ratio), fails };
  const values = { old_value: oldValue, new_value: newValue, unit };
  return { name, group, runtime, condition, ...outcome, ...values };
}

/** @param {Results} run */
const machineOf = ({ machine }) =>
  `${machine.cpu}, ${plural(machine.cores, "core")}, ${machine.system}`;

/**
 * Returns the reasons why the two runs may not be comparable.
 * @param {Results} before @param {Results} after @param {Change[]} changes
 * @returns {{ what: string, detail: string }[]}
 */
function mismatches(before, after, changes) {
  const found = [];
  const [first, ...more] = changes.filter(({ oldCommand }) => oldCommand !== undefined);
  if (first) {
    const others =
      more.length > 0 ? ` The command also changed in ${plural(more.length, "other case")}.` : "";
    const detail = `${nameOf(first)} was "${first.oldCommand}", and is now "${first.case.command}".${others}`;
    found.push({ what: "programs", detail });
  }
  if (changes.length > 0 && !changes.some(({ inBoth }) => inBoth))
    found.push({ what: "programs", detail: "no case is in both." });
  if (machineOf(before) !== machineOf(after))
    found.push({ what: "machines", detail: `${machineOf(before)}; then ${machineOf(after)}.` });
  return found;
}

/** @param {Results} before @param {Results} after @returns {string[]} The versions that changed. */
function versionsIn(before, after) {
  const upgrades = after.software.flatMap(({ name, version }) => {
    const old = before.software.find((program) => program.name === name)?.version ?? version;
    return old === version ? [] : `${properName(name)} ${old} to ${version}`;
  });
  return upgrades.length > 0 ? [`From ${listed(upgrades)}`] : [];
}

/** @param {Change[]} changes @param {number | undefined} floor */
function verdictOf(changes, floor) {
  const kinds = groupBy(changes, ({ ratio, change }) => (ratio ? callOf(ratio) : change)).map(
    ([kind, members]) => `${members.length} ${kind === "one round" ? "with one round only" : kind}`,
  );
  const tally =
    changes.length > 0 ? `${plural(changes.length, "case")}: ${kinds.join(", ")}.` : "No case ran.";
  if (floor === undefined) return [tally];
  const failing = changes
    .filter(({ fails }) => fails)
    .map((change) => `${nameOf(change)} (${change.case.condition})`);
  const bare = changes.filter(({ ratio, isRough }) => ratio && !ratio.interval && !isRough).length;
  return [
    tally,
    failing.length > 0
      ? `Below ${floor}x, or no longer running: ${failing.join(", ")}.`
      : `No case is surely below ${floor}x.`,
    ...(bare > 0
      ? [
          `The ratio alone was judged in ${plural(bare, "case")}: an interval takes two rounds in each run.`,
        ]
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
  const unlike = mismatches(before, after, changes);
  const panels = groupBy(changes, (change) => change.case.condition);
  const judged = changes.filter(({ isRough }) => !isRough);
  /** @type {Bars[]} */
  const charts = groupBy(judged, (change) => change.case.condition).map(([condition, members]) => ({
    kind: "bars",
    title: readerName(condition) || "Speed",
    caption: "the new speed over the old",
    reference: 1,
    bars: members.map((change) => ({
      label: nameOf(change),
      series: change.case.runtime,
      value: change.ratio?.value,
      range: change.ratio?.interval,
      text: change.ratio ? `${figure(change.ratio.value)}x` : change.change,
    })),
  }));
  const warnings = [
    ...unlike.map(({ what, detail }) => `The runs are of different ${what}: ${detail}`),
    ...warningsOf(before).map((text) => `In the old run: ${text}`),
    ...warningsOf(after).map((text) => `In the new run: ${text}`),
  ];
  return {
    warnings,
    // Start-up comes first in a shootout, but its speeds matter more.
    lead: charts
      .toSorted((a, b) => Number(a.title === "start-up") - Number(b.title === "start-up"))
      .slice(0, MOST_CHARTS),
    picture: { sentences: [...versionsIn(before, after), ...verdictOf(changes, floor)] },
    footnote: `${machineInBrief(after)}; ${dateOf(before)}, then ${dateOf(after)}`,
    title: `What changed in the ${after.benchmark}`,
    verdict: [
      // A page opens with its verdict, above the warnings, so the verdict must carry this one.
      ...(unlike.length > 0
        ? [`Take care: the ${unlike.map(({ what }) => what).join(" and the ")} differ.`]
        : []),
      ...verdictOf(changes, floor),
    ],
    conditions: [
      `Old: ${dateOf(before)}. New: ${dateOf(after)}.`,
      ...changed.map(([name, old, fresh]) => `${name}: ${old}, then ${fresh}`),
    ],
    records: changes.map(recordOf),
    blocks: [
      ...warnings.map((text) => warning(text)),
      table(
        ["", "old", "new", "new speed over old", "95% interval", ""],
        1,
        panels.flatMap(([group, members]) => [{ group }, ...members.map(row)]),
      ),
      ...charts,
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
