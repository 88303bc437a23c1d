// Turns a shootout into a document.
import { duration, figure, size } from "../../base/numbers.js";
import { plural } from "../../base/plural.js";
import { heading, list, paragraph } from "../../report/document.js";
import { frame, labelOf } from "../../report/frame.js";
import { listed } from "../../report/names.js";
import { fastestFirst, METHOD, rank, rankingTable, timeTaken } from "../../report/ranking.js";
import { rankingCharts } from "../../report/ranking-charts.js";
import { sentencesOf } from "../../report/sentences.js";
import {
  COLUMNS,
  describeReader,
  markOf,
  readerBoundNote,
  streamRecord,
} from "../../report/streams.js";
import { medianOf } from "../../results/statistics.js";
import { againstOtherPrograms, amongRuntimes, answerOf, atStartUp } from "./answer.js";
import { isStartUp, isStream } from "./cases.js";
import { headingOf, rowNameOf } from "./methods.js";
import { oldGnuWarnings } from "./old-gnu.js";
import { emptiesOf, featuredPanels, panelsOf } from "./panels.js";
import { summarise } from "./summary.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */
/** @import { Shot, Stream } from "./schema.js" */

/**
 * Returns the milliseconds that a port's job takes beyond its runtime's start-up and the time of the
 * fastest other program.
 * @param {Entry<Stream>} entry @param {Entry[]} entries @param {Entry[]} empties
 */
function overheadOf({ case: { runtime, facts }, rate }, entries, empties) {
  const peer = fastestFirst(entries).find((entry) => !entry.case.runtime);
  const empty = empties.find((entry) => entry.case.runtime === runtime)?.rate;
  if (!facts.jobBytes || !rate || !empty || !peer) return "-";
  const milliseconds = 1000 * (facts.jobBytes / rate - facts.jobBytes / peer.rate - 1 / empty);
  return `${milliseconds > 0 ? "+" : ""}${milliseconds.toFixed(0)}`;
}

/** @param {Entry[]} entries @param {Results} run @returns {Block[]} */
function fewerRoundsNote(entries, run) {
  const timed = entries.filter(({ rate }) => rate);
  const fewer = timed.filter(({ samples }) => samples.length < Number(run.settings.rounds));
  if (fewer.length === 0) return [];
  const most = Math.max(...fewer.map(({ samples }) => samples.length));
  const rows =
    fewer.length === timed.length ? "These rows" : listed(fewer.map((one) => one.case.name));
  return [paragraph(`${rows} had at most ${plural(most, "round")}, so expect wider intervals.`)];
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
    ? "Each time is a whole job, start-up included. The extra milliseconds are what is left after subtracting the times of an empty script and of the fastest other program."
    : describeReader(condition, run.machine);
  return [
    heading(title),
    ...(about ? [paragraph(about)] : []),
    ...rankingCharts(entries, {
      title,
      measure,
      baseline,
      groupOf: headingOf,
      nameOf: (result) => rowNameOf(result, run),
    }),
    rankingTable(entries, {
      measure,
      baseline,
      groupOf: headingOf,
      markOf,
      columns: bytes ? { "extra ms": overhead } : COLUMNS,
    }),
    ...fewerRoundsNote(entries, run),
    list(sentencesOf([...againstOtherPrograms(panel, run), ...amongRuntimes(panel)])),
  ];
}

/** @param {Entry[]} starts @param {Results} run @returns {Block[]} */
function drawStartUp(starts, run) {
  if (starts.length === 0) return [];
  const layout = {
    title: "Start-up",
    measure: timeTaken("first byte"),
    baseline: labelOf(run, run.baseline),
  };
  /** @param {Entry} entry */
  const range = ({ rates }) =>
    [Math.max(...rates), Math.min(...rates)].map((rate) => figure(1000 / rate)).join("-");
  return [
    heading(layout.title),
    ...rankingCharts(starts, layout),
    rankingTable(starts, { ...layout, columns: { "range, ms": range } }),
    list(sentencesOf(atStartUp(starts))),
  ];
}

/** @param {Stream[]} streams @returns {string} */
function describeChecks(streams) {
  const checked = streams.flatMap(({ facts, samples }) =>
    samples.length > 0 ? (facts.checkedBytes ?? []) : [],
  );
  if (checked.length === 0)
    return "Only the start of each writer's output was checked, before it was timed.";
  const amounts = new Set([Math.min(...checked), Math.max(...checked)].map(size));
  return `Only the start of each writer's output was checked, before it was timed. That was ${amounts.size > 1 ? "between " : ""}${[...amounts].join(" and ")}.`;
}

/** @param {Results<Shot>} run */
export function present(run) {
  const starts = rank(run.cases.filter(isStartUp), (s) => 1000 / s.firstByteMs, run.baseline);
  const empties = emptiesOf(run);
  const streams = run.cases.filter(isStream);
  const panels = panelsOf(run);
  const featured = featuredPanels(panels);
  const emptyTimes = fastestFirst(empties).map(
    ({ case: result, rate }) => `${duration(1 / rate)} on ${result.name}`,
  );

  return frame(run, {
    title: "How fast is yes in Node, Deno and Bun?",
    statements: answerOf(featured, run),
    cautions: oldGnuWarnings(run),
    ...(featured.length > 0 && summarise(featured, starts, run)),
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
      ...drawStartUp(starts, run),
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
