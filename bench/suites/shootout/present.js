import { ENGINE_NAMES, ENGINES } from "../../../shared/repeat/engines.js";
import { groupBy } from "../../base/lists.js";
import { duration, figure, size } from "../../base/numbers.js";
import { heading, list, paragraph } from "../../report/document.js";
import { frame, labelOf } from "../../report/frame.js";
import {
  fastestFirst,
  METHOD,
  rank,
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
import { verdictOf } from "./verdict.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Entry, Measure } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Case, Empty, StartUp, Stream } from "./suite.js" */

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

/**
 * @param {Panel} panel
 * @param {Results} run
 * @param {Entry[]} empties
 * @returns {Block[]}
 */
function drawPanel({ condition, title, measure, entries }, run, empties) {
  const baseline = labelOf(run, run.baseline);
  const bytes = entries[0]?.case.facts.jobBytes;
  const peer = fastestFirst(entries).find((entry) => !entry.case.runtime);
  /** @param {Panel["entries"][number]} entry What the port adds to its runtime's start and a peer's work. */
  function overhead({ case: result, rate = 0 }) {
    const empty = empties.find((entry) => entry.case.runtime === result.runtime)?.rate;
    if (!bytes || !empty || !peer) return "-";
    const milliseconds = 1000 * (bytes / rate - bytes / peer.rate - 1 / empty);
    return `${milliseconds > 0 ? "+" : ""}${milliseconds.toFixed(0)}`;
  }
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
  ];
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

/** @param {Results<Case>} run */
export function present(run) {
  /** @param {string} name */
  const under = (name) => run.cases.filter(({ condition }) => condition === name);
  const starts = rank(
    /** @type {StartUp[]} */ (under("start-up")),
    (s) => 1000 / s.firstByteMs,
    run.baseline,
  );
  const empties = rank(/** @type {Empty[]} */ (under("empty script")), (s) => 1 / s.seconds, null);
  const streams = /** @type {Stream[]} */ (
    run.cases.filter(({ condition }) => condition !== "start-up" && condition !== "empty script")
  );
  /** @type {Panel[]} */
  const panels = groupBy(streams, ({ condition }) => condition).map(([condition, cases]) => {
    const bytes = cases[0]?.facts.jobBytes;
    return {
      condition,
      title: `${bytes ? "For" : "Through"} ${condition}`,
      measure: bytes ? jobTime(bytes) : SPEED,
      entries: rank(cases, speedOf, run.baseline),
    };
  });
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
    title: "yes shootout",
    verdict: verdictOf(panels, starts, run),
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
