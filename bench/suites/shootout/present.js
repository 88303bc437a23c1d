// Turns a shootout into a document.
import { duration, figure, size } from "../../base/numbers.js";
import { plural } from "../../base/plural.js";
import { heading, list, paragraph, warning } from "../../report/document.js";
import { dateOf, frame, labelOf, machineInBrief } from "../../report/frame.js";
import { listed } from "../../report/names.js";
import { fastestFirst, METHOD, rankingTable, timeTaken } from "../../report/ranking.js";
import { rankingCharts } from "../../report/ranking-charts.js";
import { sentencesOf } from "../../report/sentences.js";
import {
  COLUMNS,
  describeReader,
  markOf,
  readerBoundNote,
  readerName,
  streamRecord,
} from "../../report/streams.js";
import { medianOf } from "../../results/statistics.js";
import { answerFor, answerOf } from "./answer.js";
import { CONSOLE_LOG, isStream } from "./cases.js";
import { headingOf, rowNameOf } from "./methods.js";
import { emptiesOf, panelsOf, startsOf } from "./panels.js";
import { scoreboardOf } from "./scoreboard.js";
import { chartsOf, notesOf, tablesOf } from "./summary.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */
/** @import { Scoreboard } from "./scoreboard.js" */
/** @import { Shot, Stream } from "./schema.js" */

/** The default report must fit in a small terminal window. */
const MOST_LINES = 30;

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
  const names = listed(fewer.map((entry) => entry.case.name));
  const rows = fewer.length === timed.length ? "These rows" : names;
  const most = plural(Math.max(...fewer.map(({ samples }) => samples.length)), "round");
  return [paragraph(`${rows} had at most ${most}. --rounds gives every row the same number.`)];
}

/**
 * @param {Panel} panel
 * @param {Results} run
 * @param {Entry[]} empties
 * @returns {Block[]}
 */
function drawPanel(panel, run, empties) {
  const { condition, title, measure, entries } = panel;
  const layout = { measure, baseline: labelOf(run, run.baseline), groupOf: headingOf };
  const bytes = entries[0]?.case.facts.jobBytes;
  /** @param {Entry<Stream>} entry */
  const overhead = (entry) => overheadOf(entry, entries, empties);
  const about = bytes
    ? "Each time is a whole job, start-up included. The extra milliseconds are what is left after subtracting the times of an empty script and of the fastest other program."
    : describeReader(condition, run.machine);
  return [
    heading(title),
    paragraph(about),
    // console.log is thousands of times slower than the rest, and has a chart at the top of the page.
    ...rankingCharts(
      entries.filter((entry) => entry.case.group !== CONSOLE_LOG),
      { ...layout, title, nameOf: (result) => rowNameOf(result, run) },
    ),
    rankingTable(entries, {
      ...layout,
      markOf,
      columns: bytes ? { "extra ms": overhead } : COLUMNS,
    }),
    ...fewerRoundsNote(entries, run),
    list(sentencesOf(answerFor(panel, run))),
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
  ];
}

/** @param {Stream[]} streams @returns {string} */
function describeChecks(streams) {
  const checked = streams.flatMap(({ facts, samples }) => (samples[0] && facts.checkedBytes) || []);
  const ends = checked.length > 0 ? [Math.min(...checked), Math.max(...checked)] : [];
  const howMuch = ends.length > 0 ? ` (${[...new Set(ends.map(size))].join(" to ")})` : "";
  return `Only the start of each writer's output${howMuch} was checked, before it was timed.`;
}

/** @param {Results} run @param {Panel | undefined} first @param {Scoreboard} board @returns {string} */
function footerOf(run, first, { contests }) {
  const reader = first?.condition.startsWith("pv")
    ? labelOf(run, "pv") + first.condition.slice(2)
    : readerName(first?.condition ?? "");
  const isUnsaid = first && !first.measure.isTime && !contests[0]?.namesCondition;
  const through = isUnsaid ? `Timed through ${reader}. ` : "";
  const rounds = run.settings.rounds ? `, ${plural(Number(run.settings.rounds), "round")}` : "";
  return `${through}${machineInBrief(run)}${rounds}, ${dateOf(run).slice(0, 10)}.`;
}

/** @param {Results<Shot>} run */
export function present(run) {
  const starts = startsOf(run);
  const empties = emptiesOf(run);
  const streams = run.cases.filter(isStream);
  const panels = panelsOf(run);
  const board = scoreboardOf(run, panels);
  const [first] = panels;
  const [tables, notes] = first ? [tablesOf(board, run), notesOf(board, first, run)] : [[], []];
  const { answer, statements } = answerOf(board, run);
  const footer = footerOf(run, first, board);
  const emptyTimes = fastestFirst(empties).map(
    ({ case: result, rate }) => `${duration(1 / rate)} on ${result.name}`,
  );

  const document = frame(run, {
    title: "The yes command repeats one line. How fast is it in Node, Deno and Bun?",
    answer,
    statements,
    ...(first && { lead: chartsOf(board, first, run) }),
    picture: { sentences: answer, footer },
    readers: streams.map(({ facts }) => facts.reader),
    noisy: [...panels.flatMap(({ entries }) => entries), ...starts].filter(({ noisy }) => noisy)
      .length,
    records: panels.flatMap(({ entries }) =>
      entries.map((entry) => {
        const own = starts.find((other) => other.case.name === entry.case.name)?.case.samples ?? [];
        return streamRecord(entry, { first_byte_ms: medianOf(own, (s) => s.firstByteMs) });
      }),
    ),
    blocks: [
      ...tables,
      ...notes.map(paragraph),
      ...panels.flatMap((panel) => drawPanel(panel, run, empties)),
      ...(emptyTimes.length > 0
        ? [paragraph(`An empty script takes ${emptyTimes.join(", ")}.`)]
        : []),
      ...drawStartUp(starts, run),
      heading("How to read this"),
      list([METHOD, describeChecks(streams), ...readerBoundNote(streams)]),
    ],
  });
  if (!first) return document;
  const items = [...notes, footer, "--full shows every case, the intervals and the method."];
  /** @type {Block[]} */
  const blocks = [
    ...(answer.length > 0 ? [paragraph(answer.join(" "))] : []),
    ...tables,
    { kind: "list", bare: true, items },
    ...(document.warnings ?? []).map(warning),
  ];
  return { ...document, brief: { mostLines: MOST_LINES, blocks } };
}

/** @type {(result: Shot) => number[]} */
export const ratesOf = ({ samples }) =>
  samples.map((s) =>
    "firstByteMs" in s ? 1 / s.firstByteMs : ("bytes" in s ? s.bytes : 1) / s.seconds,
  );
