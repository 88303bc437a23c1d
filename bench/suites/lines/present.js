// Turns a run of `lines` into a document.
import { groupBy } from "../../base/lists.js";
import { perSecond } from "../../base/numbers.js";
import { heading, list } from "../../report/document.js";
import { frame, labelOf, machineInBrief } from "../../report/frame.js";
import { properName } from "../../report/names.js";
import { overviewChart, overviewTable } from "../../report/overview.js";
import { METHOD, rank, rankingTable, versus } from "../../report/ranking.js";
import { rankingCharts } from "../../report/ranking-charts.js";
import { sentencesOf } from "../../report/sentences.js";
import { INTERVAL_KEY } from "../../report/terminal-table.js";
import { raceRecord } from "../race/present.js";
import { answerOf, rivalsIn } from "./answer.js";
import { FILTER } from "./ways.js";

/** @import { Layout, Panel } from "../../report/overview.js" */
/** @import { Entry, Measure } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Raced } from "../race/schema.js" */

/** A workload with this few cases had them picked by name, so its short report shows them all. */
const FEW = 10;

/** @type {Measure} */
const LINES = {
  title: "lines a second",
  show: perSecond,
  length: (rate) => rate,
  unitFor: () => ["million lines/s", 1e6],
  better: "higher is better",
};

const SHORT_JOBS =
  "These jobs are short, so a runtime's start-up weighs on them, and C looks faster than in a full run.";
const IN_A_BATCH = 'The library prints inside stdout.batch, except in the rows named "at once".';
/** @param {Results} run */
const caveatsOf = ({ settings, cases }) => [
  ...(cases.some(({ group }) => group.endsWith("at once")) ? [IN_A_BATCH] : []),
  ...(settings["share of the lines"] === "a sixth" ? [SHORT_JOBS] : []),
];

const EXACTNESS_TITLE = "slow or non-blocking pipe";
const EXACTNESS_KEY =
  "Each method of printing also wrote to a slow reader through a pipe, a socket and a non-blocking pipe.";

/** @param {Raced["samples"][number]} sample @param {Raced} result */
export const linesPerSecond = ({ seconds }, { facts }) => (facts.lines ?? 1) / seconds;

/** @param {Raced} result @returns {string} The word that the CSV column `hard_readers` has for it. */
function exactnessOf({ facts: { damage } }) {
  if (!damage) return "not tested";
  if (damage.includes("wrong-bytes")) return "garbled";
  if (damage.includes("cut-output")) return "cut";
  return damage.length > 0 ? "fails" : "exact";
}

/** @param {Raced} result @returns {string} Its exactness, and the pipe if only one kind made it fail. */
export const describeExactness = (result) =>
  result.facts.damage?.join() === "fails-when-non-blocking"
    ? "fails if non-blocking"
    : exactnessOf(result);

/**
 * Ranks the cases of each workload. Each is set against the usual way of printing on its runtime.
 * @param {Results<Raced>} run
 */
export const workloadsOf = (run) =>
  groupBy(run.cases, ({ condition }) => condition).map(([condition, cases]) => {
    const isFilter = condition === FILTER.condition;
    const usual = isFilter ? FILTER.usual : "console.log";
    const entries = groupBy(cases, ({ runtime }) => runtime).flatMap(([, own]) =>
      rank(own, linesPerSecond, own.find(({ group }) => group === usual)?.name),
    );
    const title = isFilter ? "Numbering lines in a filter" : `Printing ${condition}`;
    return { title, isFilter, usual, measure: LINES, entries, rivals: rivalsIn(entries, usual) };
  });

/** @typedef {ReturnType<typeof workloadsOf>[number]} Workload */

/**
 * Sets each entry against C in place of the usual way, so that a claim about C can be checked.
 * @param {Entry<Raced>[]} entries
 * @param {Entry<Raced> | undefined} c
 * @returns {Entry<Raced>[]}
 */
export const againstC = (entries, c) =>
  entries.map((entry) => ({
    ...entry,
    isBaseline: entry === c,
    ratio: c && entry !== c ? versus(entry, c) : undefined,
  }));

/** @param {Workload} workload @returns {[Panel<Raced>, Layout<Raced>]} Its short table or chart. */
function overviewOf({ title, isFilter, measure, entries, rivals }) {
  const { usual, byHand, ours, others, c } = rivals;
  const featured = [...usual, ...byHand, ...ours, ...others];
  const shown = entries.length > FEW && featured.length > others.length ? featured : entries;
  /** @param {Raced} result */
  const isFlaw = (result) => exactnessOf(result) !== "exact";
  return [
    { title, measure, entries: againstC(shown, c) },
    {
      groupOf: ({ runtime, group }) => (runtime ? group : "Other programs"),
      nameOf: ({ runtime, name }) => properName(runtime) || name,
      ratioTitle: c ? `speed over ${c.case.name}` : "",
      ...(!isFilter && { remark: { title: EXACTNESS_TITLE, cellOf: describeExactness, isFlaw } }),
    },
  ];
}

/** @param {Workload} workload @param {Results} run */
function drawWorkload(workload, run) {
  const { title, isFilter, usual, measure, entries } = workload;
  const layout = {
    measure,
    baseline: usual,
    groupOf: (/** @type {Raced} */ { runtime }) =>
      runtime ? labelOf(run, runtime) : "Other programs",
    nameOf: (/** @type {Raced} */ { group }) => group,
  };
  return [
    heading(title),
    ...rankingCharts(entries, { ...layout, title }),
    rankingTable(entries, {
      ...layout,
      columns: isFilter ? {} : { [EXACTNESS_TITLE]: (entry) => describeExactness(entry.case) },
    }),
    list(sentencesOf(answerOf(workload, ""))),
  ];
}

/**
 * Returns the short report, which shows the first workload and the filter.
 * @param {Workload[]} workloads
 * @param {Results} run
 */
function summarise(workloads, run) {
  const [first] = workloads;
  if (!first) return {};
  const featured = workloads.filter((workload) => workload === first || workload.isFilter);
  const runtimes = [...new Set(run.cases.flatMap(({ runtime }) => runtime || []))];
  const key = first.isFilter ? [] : [EXACTNESS_KEY];
  const caveats = caveatsOf(run);
  return {
    statements: answerOf(first, first.title),
    summary: featured.map((workload) => overviewTable(...overviewOf(workload))),
    summaryKey: [...caveats, ...key, ...(Number(run.settings.rounds) > 1 ? [INTERVAL_KEY] : [])],
    picture: {
      footer: [machineInBrief(run), ...runtimes.map((name) => labelOf(run, name))].join(", "),
    },
    lead: overviewChart(...overviewOf(first)),
    key: [...caveats, ...key.map((text) => `${text} A word below its name says what went wrong.`)],
  };
}

/** @param {Results<Raced>} run */
export function present(run) {
  const workloads = workloadsOf(run);
  const entries = workloads.flatMap((workload) => workload.entries);
  return frame(run, {
    title: "Which runtime prints fastest?",
    ...summarise(workloads, run),
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map((entry) => ({
      ...raceRecord(entry),
      hard_readers: exactnessOf(entry.case),
    })),
    blocks: [
      ...workloads.flatMap((workload) => drawWorkload(workload, run)),
      heading("How to read this"),
      list([
        METHOD,
        ...caveatsOf(run),
        "Each figure is a whole run into a pipe, start-up included. The methods that batch their output print more lines than the others, so that start-up does not hide their speed. A ratio compares two methods on the same runtime.",
        `${EXACTNESS_KEY} It did so once, with non-ASCII text. "cut" means that output was lost, "garbled" that bytes were wrong, and "fails" that the program stopped with an error or hung.`,
      ]),
    ],
  });
}

/** @type {(result: Raced) => number[]} */
export const ratesOf = (result) => result.samples.map((sample) => linesPerSecond(sample, result));
