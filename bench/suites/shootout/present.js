// Turns a shootout into a document.
import { duration, figure, size } from "../../base/numbers.js";
import { plural } from "../../base/plural.js";
import { heading, list, paragraph, warning } from "../../report/document.js";
import { frame, labelOf, machineInBrief } from "../../report/frame.js";
import { listed } from "../../report/names.js";
import { fastestFirst, METHOD, rank, rankingTable, timeTaken } from "../../report/ranking.js";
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
import { againstOtherPrograms, amongRuntimes } from "./answer.js";
import { CONSOLE_LOG, isStartUp, isStream } from "./cases.js";
import { findingsOf } from "./findings.js";
import { headingOf, rowNameOf } from "./methods.js";
import { emptiesOf, panelsOf } from "./panels.js";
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
  const most = Math.max(...fewer.map(({ samples }) => samples.length));
  const rows =
    fewer.length === timed.length ? "These rows" : listed(fewer.map((one) => one.case.name));
  return [
    paragraph(
      `${rows} had at most ${plural(most, "round")}. --rounds gives every row the same number.`,
    ),
  ];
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
    // console.log is thousands of times slower than the rest, and has a chart at the top of the page.
    ...rankingCharts(
      entries.filter((entry) => entry.case.group !== CONSOLE_LOG),
      {
        title,
        measure,
        baseline,
        groupOf: headingOf,
        nameOf: (result) => rowNameOf(result, run),
      },
    ),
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

/** @param {Results} run @param {Panel | undefined} first @param {Scoreboard} board @returns {string} */
function footerOf(run, first, { contests }) {
  const reader = first?.condition.startsWith("pv")
    ? labelOf(run, "pv") + first.condition.slice(2)
    : readerName(first?.condition ?? "");
  const isUnsaid = first && !first.measure.isTime && !contests[0]?.namesCondition;
  const through = isUnsaid ? `Timed through ${reader}. ` : "";
  const rounds = run.settings.rounds ? `, ${plural(Number(run.settings.rounds), "round")}` : "";
  return `${through}${machineInBrief(run)}${rounds}.`;
}

/** @param {Results<Shot>} run */
export function present(run) {
  const starts = rank(run.cases.filter(isStartUp), (s) => 1000 / s.firstByteMs, run.baseline);
  const empties = emptiesOf(run);
  const streams = run.cases.filter(isStream);
  const panels = panelsOf(run);
  const board = scoreboardOf(run, panels);
  const [first] = panels;
  const scoreboard = first ? [...tablesOf(board), ...notesOf(board, first).map(paragraph)] : [];
  const { inPicture, ...findings } = findingsOf(board, run);
  const footer = footerOf(run, first, board);
  const emptyTimes = fastestFirst(empties).map(
    ({ case: result, rate }) => `${duration(1 / rate)} on ${result.name}`,
  );

  const document = frame(run, {
    title: "The yes command repeats one line. How fast is it in Node, Deno and Bun?",
    ...findings,
    ...(first && { lead: chartsOf(board, first) }),
    picture: { sentences: inPicture, footer },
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
      ...scoreboard,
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
  const { verdict = [], warnings = [] } = document;
  const blocks = [
    ...(verdict.length > 0 ? [paragraph(verdict.join(" "))] : []),
    ...tablesOf(board),
    {
      kind: /** @type {const} */ ("list"),
      bare: true,
      items: [
        ...notesOf(board, first),
        footer,
        "--full shows every case, the intervals and the method.",
      ],
    },
    ...warnings.map(warning),
  ];
  return { ...document, brief: { mostLines: MOST_LINES, blocks } };
}

/** @type {(result: Shot) => number[]} */
export const ratesOf = ({ samples }) =>
  samples.map((s) =>
    "firstByteMs" in s ? 1 / s.firstByteMs : ("bytes" in s ? s.bytes : 1) / s.seconds,
  );
