import { ENGINE_NAMES, ENGINES } from "../../../shared/repeat/engines.js";
import { groupBy } from "../../base/lists.js";
import { duration, figure, size } from "../../base/numbers.js";
import { heading, list, paragraph } from "../../report/document.js";
import { frame, labelOf } from "../../report/frame.js";
import { properName } from "../../report/lead.js";
import {
  fastestFirst,
  METHOD,
  rank,
  rankingChart,
  rankingCharts,
  rankingTable,
  SPEED,
  timeTaken,
} from "../../report/ranking.js";
import {
  COLUMNS,
  describeReader,
  markOf,
  readerBoundNote,
  speedOf,
  streamRecord,
} from "../../report/streams.js";
import { medianOf } from "../../results/statistics.js";
import { isEmptyScript, isStartUp, isStream } from "./cases.js";
import { featuredConditions, featuredContenders } from "./featured.js";
import { byEngine, oldGnuNote, verdictOf, whoIsFastest } from "./verdict.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Entry, Measure } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Shot, Stream } from "./schema.js" */

/**
 * @typedef {object} Panel
 * @property {string} condition
 * @property {string} title
 * @property {Measure} measure
 * @property {Entry<Stream>[]} entries
 */

/** @param {{ group: string }} one Its group is an engine's name, or "others". */
function groupOf({ group }) {
  const engine = ENGINE_NAMES.find((name) => name === group);
  return engine ? `${engine}: ${ENGINES[engine].summary}` : "Other programs";
}

/** @param {number} bytes @returns {Measure} The time of a job, from its speed. */
function jobTime(bytes) {
  const time = timeTaken("time");
  return {
    ...time,
    show: (rate) => time.show(rate / bytes),
    length: (rate) => time.length(rate / bytes),
  };
}

/** @param {Results} run */
export const emptiesOf = (run) => rank(run.cases.filter(isEmptyScript), (s) => 1 / s.seconds, null);

/**
 * What a port adds, in ms, to its runtime's start and the fastest peer's work.
 * @param {Entry<Stream>} entry @param {Entry[]} entries @param {Entry[]} empties
 */
function overheadOf({ case: { runtime, facts }, rate }, entries, empties) {
  const peer = fastestFirst(entries).find((entry) => !entry.case.runtime);
  const empty = empties.find((entry) => entry.case.runtime === runtime)?.rate;
  if (!facts.jobBytes || !rate || !empty || !peer) return "-";
  const milliseconds = 1000 * (facts.jobBytes / rate - facts.jobBytes / peer.rate - 1 / empty);
  return `${milliseconds > 0 ? "+" : ""}${milliseconds.toFixed(0)}`;
}

/**
 * @param {Panel} panel
 * @param {Results} run
 * @param {Entry[]} empties
 * @returns {Block[]}
 */
function drawPanel(panel, run, empties) {
  const { condition, title, measure, entries } = panel;
  const baseline = labelOf(run, run.baseline);
  const bytes = entries[0]?.case.facts.jobBytes;
  /** @param {Entry<Stream>} entry */
  const overhead = (entry) => overheadOf(entry, entries, empties);
  const about = bytes
    ? "A whole job, start-up included. The last column is its time less that of an empty script and of the fastest other program."
    : describeReader(condition, run.machine);
  return [
    heading(title),
    ...(about ? [paragraph(about)] : []),
    ...rankingCharts(entries, { title, measure, baseline }),
    rankingTable(entries, {
      measure,
      baseline,
      groupOf,
      markOf,
      columns: bytes ? { "ms over both": overhead } : COLUMNS,
    }),
    list([...whoIsFastest(panel, run), ...byEngine(panel)]),
  ];
}

/** @type {Record<string, string>} */
const OWN_APIS = { node: "Node Readable", deno: "Deno.stdout.write", bun: "Bun.write" };

/** @param {Stream} result For a reader who has not heard of the engines. */
function plainName({ name, group, runtime }, /** @type {Results} */ run) {
  if (!runtime) return labelOf(run, name);
  if (name !== `${runtime} ${group}`) return name;
  if (group === "auto") return properName(runtime);
  const api = group === "native" && Object.hasOwn(OWN_APIS, runtime) && OWN_APIS[runtime];
  return api || `${properName(runtime)} ${group}`;
}

/** @param {Panel[]} featured @param {Results} run @returns The short report's tables, and its chart. */
function summarise(featured, run) {
  /** @param {Stream} result */
  const nameOf = (result) => plainName(result, run);
  const baseline = labelOf(run, run.baseline);
  const [main] = featured;
  return {
    summary: featured.map(({ title, measure, entries }) =>
      rankingTable(entries, { measure, baseline, nameOf, title, brief: true }),
    ),
    lead: main && rankingChart(main.entries, { ...main, nameOf }),
  };
}

/** @param {Stream[]} streams @returns {string} */
function describeChecks(streams) {
  const checked = streams.flatMap(({ facts, samples }) =>
    samples.length > 0 ? (facts.checkedBytes ?? []) : [],
  );
  if (checked.length === 0)
    return "The start of each writer's output was checked before it was timed, and no more.";
  const amounts = new Set([Math.min(...checked), Math.max(...checked)].map(size));
  return `The first ${[...amounts].join(" to ")} of each writer's output were checked before it was timed, and no more.`;
}

/** @param {Results} run @returns {Panel[]} */
export const panelsOf = (run) =>
  groupBy(run.cases.filter(isStream), ({ condition }) => condition).map(([condition, cases]) => {
    const bytes = cases[0]?.facts.jobBytes;
    return {
      condition,
      title: `${bytes ? "For" : "Through"} ${condition}`,
      measure: bytes ? jobTime(bytes) : SPEED,
      entries: rank(cases, speedOf, run.baseline),
    };
  });

/** @param {Results<Shot>} run */
export function present(run) {
  const starts = rank(run.cases.filter(isStartUp), (s) => 1000 / s.firstByteMs, run.baseline);
  const empties = emptiesOf(run);
  const streams = run.cases.filter(isStream);
  const panels = panelsOf(run);
  const conditions = featuredConditions(panels.map(({ condition }) => condition));
  const featured = panels
    .filter(({ condition }) => conditions.includes(condition))
    .map((panel) => ({
      ...panel,
      entries: featuredContenders(panel.entries, (entry) => entry.case.group),
    }));
  const start = {
    title: "Start-up",
    measure: timeTaken("first byte"),
    baseline: labelOf(run, run.baseline),
  };
  /** @param {(typeof starts)[number]} entry */
  const range = ({ rates }) =>
    [Math.max(...rates), Math.min(...rates)].map((rate) => figure(1000 / rate)).join("-");
  const emptyTimes = fastestFirst(empties).map(
    ({ case: result, rate }) => `${duration(1 / rate)} on ${result.name}`,
  );

  return frame(run, {
    title: "How fast is yes in Node, Deno and Bun?",
    verdict: verdictOf(featured, starts, run),
    cautions: oldGnuNote(run),
    ...(featured.length > 0 && summarise(featured, run)),
    readers: streams.map(({ facts }) => facts.reader),
    noisy: [...panels.flatMap(({ entries }) => entries), ...starts].filter(({ noisy }) => noisy)
      .length,
    records: panels.flatMap(({ entries }) =>
      entries.map((entry) => {
        const own = starts.find((other) => other.case.name === entry.case.name)?.case.samples ?? [];
        const baseline = entries.find(({ isBaseline }) => isBaseline)?.case;
        return streamRecord(entry, baseline, {
          first_byte_ms: medianOf(own, (s) => s.firstByteMs),
        });
      }),
    ),
    blocks: [
      ...panels.flatMap((panel) => drawPanel(panel, run, empties)),
      ...(emptyTimes.length > 0
        ? [paragraph(`An empty script takes ${emptyTimes.join(", ")}.`)]
        : []),
      ...(starts.length > 0
        ? [
            heading(start.title),
            ...rankingCharts(starts, start),
            rankingTable(starts, { ...start, columns: { "range, ms": range } }),
          ]
        : []),
      heading("How to read this"),
      list([METHOD, describeChecks(streams), ...readerBoundNote(streams)]),
    ],
  });
}

/** @type {(result: Shot) => number[]} */
export const ratesOf = ({ samples }) =>
  samples.map((s) =>
    "firstByteMs" in s ? 1 / s.firstByteMs : ("bytes" in s ? s.bytes : 1) / s.seconds,
  );
