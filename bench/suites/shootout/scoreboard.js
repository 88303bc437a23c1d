// Works out the scoreboard from a shootout's samples: its rows, its columns, and who won each row.
import { standingOf } from "../../report/claims.js";
import { programOf } from "../../report/names.js";
import { rank, scaleFor, timeTaken } from "../../report/ranking.js";
import { readerName } from "../../report/streams.js";
import { CONSOLE_LOG, conditionsOffBoard, isStream } from "./cases.js";
import { startsOf, waitsForReader } from "./panels.js";

/** @import { Case } from "../../measure/case.js" */
/** @import { Claim } from "../../report/claims.js" */
/** @import { Entry, Measure } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */

/**
 * @typedef {object} Contest One row of the scoreboard.
 * @property {"console.log" | "native" | "sync" | "bulk" | "other reader" | "start-up" | "memory"} id
 * @property {string} name Its name in the table.
 * @property {string} topic Its name in a sentence, after "won at".
 * @property {string} [context] Opens a sentence about it.
 * @property {boolean} [namesCondition] True if its name is the reader, the destination or the job.
 * @property {Measure} measure
 * @property {Entry[]} runtimes
 * @property {Entry[]} others The programs that are not ports, such as GNU yes.
 * @property {ReturnType<typeof scaleFor>} scale
 * @property {Claim | undefined} standing How the runtimes stand. There is none without samples.
 */

/** @type {Measure} Its rates are 1 divided by the bytes, so that more is better, as for a speed. */
const MEMORY = {
  title: "peak memory",
  show: (rate, digits = String) => `${digits(1 / rate / 2 ** 20)} MiB`,
  length: (rate) => 1 / rate,
  unitFor: () => ["MiB", 2 ** 20],
  better: "lower is better",
};

/** Each of these rows has the cases of one group, under the first condition. */
const PLAIN_ROWS = /** @type {const} */ ([
  { id: "native", name: "Own stream API", topic: "streams", context: "With the stream APIs" },
  {
    id: "sync",
    name: "Blocking writes",
    topic: "blocking writes",
    context: "With blocking writes",
  },
  { id: CONSOLE_LOG, name: "console.log", topic: "console.log" },
]);
const START_UP = /** @type {const} */ ({ id: "start-up", name: "Start-up", topic: "start-up" });
const PEAK_MEMORY = /** @type {const} */ ({ id: "memory", name: "Peak memory", topic: "memory" });
/** Both engines use zero-copy for a fast reader, so they share a row. The default is preferred. */
const BULK_ENGINES = ["auto", "zero-copy"];
export const ZERO_COPY = "Zero-copy";

/**
 * Returns one entry for each runtime. If a runtime ran several of the engines, the one that had the
 * most rounds speaks for it, but a failure is never hidden behind a later engine.
 * @template {Entry} E
 * @param {E[]} entries
 * @param {string[]} groups
 */
function portsUsing(entries, groups) {
  const ports = entries.filter(({ case: { runtime, group } }) => runtime && groups.includes(group));
  return [...new Set(ports.map((entry) => entry.case.runtime))].map((runtime) =>
    ports
      .filter((entry) => entry.case.runtime === runtime)
      .reduce((first, later) =>
        first.case.state !== "failed" && later.samples.length > first.samples.length
          ? later
          : first,
      ),
  );
}

/** @param {Entry[]} entries @returns The ports, with the best of the engines that ran. */
export const fastestEngineIn = (entries) =>
  [BULK_ENGINES, ["sync"], ["native"]]
    .map((groups) => portsUsing(entries, groups))
    .find((ports) => ports.length > 0) ?? [];

/**
 * @param {Pick<Contest, "id" | "name" | "topic" | "context" | "namesCondition">} names
 * @param {{ entries: Entry[], measure: Measure }} from
 * @param {string[]} groups The engines, or console.log, that the row is about.
 * @returns {Contest}
 */
function contest(names, { entries, measure }, groups) {
  const runtimes = portsUsing(entries, groups);
  // Another program has no console.log, and its speed would be thousands of times off that scale.
  const others = names.id === CONSOLE_LOG ? [] : entries.filter((entry) => !entry.case.runtime);
  const isSpeed = !["start-up", "memory"].includes(names.id);
  const [standing] = standingOf(runtimes, (entry) => isSpeed && waitsForReader(entry));
  // The rows of one condition share a unit, so that their figures can be compared down a column.
  const scale = scaleFor(
    names.id === CONSOLE_LOG || !isSpeed ? [...runtimes, ...others] : entries,
    measure,
  );
  return { ...names, measure, runtimes, others, scale, standing };
}

/**
 * The default engine makes plain writes where it has no FFI, and at the start of any job. So its row
 * is called zero-copy only for an endless run in which that engine is seen to work on every runtime.
 * @param {Panel} panel
 */
function usesZeroCopy({ entries }) {
  const ports = portsUsing(entries, BULK_ENGINES).filter(({ rate }) => rate);
  const able = portsUsing(entries, ["zero-copy"]).filter((entry) => entry.case.state === "ok");
  return (
    ports.length > 0 &&
    ports.every(
      ({ case: { runtime, facts } }) =>
        !facts.jobBytes && able.some((one) => one.case.runtime === runtime),
    )
  );
}

/** @param {Panel} panel @returns The names of a row that stands for its condition. */
function namesFor({ condition, title, measure }) {
  if (condition === "pv -C")
    return { name: "  when pv reads it", topic: "writing when pv reads the bytes" };
  return {
    name: title,
    context: title,
    namesCondition: true,
    topic: `writing ${measure.isTime ? "" : "through "}${readerName(condition)}`,
  };
}

/** @param {Results} run @param {Panel[]} panels @returns {Contest[]} */
function contestsOf(run, [first, ...later]) {
  if (!first) return [];
  const plain = PLAIN_ROWS.map((row) => contest(row, first, [row.id])).filter(
    ({ runtimes }) => runtimes.length > 0,
  );
  const [best] = fastestEngineIn(first.entries);
  const hasBulk = Boolean(best && BULK_ENGINES.includes(best.case.group));
  // If --only left the default engine out, the last engine on the board gives the later rows.
  const groups = hasBulk || !best ? BULK_ENGINES : [best.case.group];
  const own = usesZeroCopy(first)
    ? { name: ZERO_COPY, context: "With zero-copy" }
    : { name: hasBulk ? "Default engine" : "Speed", context: "With the default engine" };
  const isUsual = ["pv", "pv -C", "built-in"].includes(first.condition);
  const names =
    isUsual || (plain.length > 0 && !first.measure.isTime)
      ? { ...own, topic: "writing in bulk" }
      : namesFor(first);
  const bulk = contest({ id: "bulk", ...names }, first, groups);

  const otherReaders = later
    .filter(({ condition }) => !conditionsOffBoard(run.cases).includes(condition))
    .map((panel) => contest({ id: "other reader", ...namesFor(panel) }, panel, groups));

  const sampled = run.cases
    .filter(isStream)
    .filter(({ condition }) => condition === first.condition)
    .map((result) => ({ ...result, samples: result.samples.filter(({ peakBytes }) => peakBytes) }));
  const peaks = rank(sampled, ({ peakBytes }) => 1 / Number(peakBytes), run.baseline);
  const costs = [
    contest(START_UP, { entries: startsOf(run), measure: timeTaken("time") }, groups),
    contest(PEAK_MEMORY, { entries: peaks, measure: MEMORY }, groups),
  ];
  /** @param {Contest} row */
  const hasFigures = ({ runtimes, others }) => [...runtimes, ...others].some(({ rate }) => rate);
  return [
    ...plain.filter(({ id }) => id !== CONSOLE_LOG),
    ...(groups === BULK_ENGINES ? [bulk] : []),
    ...otherReaders.filter(hasFigures),
    ...plain.filter(({ id }) => id === CONSOLE_LOG),
    ...costs.filter(hasFigures),
  ];
}

/** @param {Case} result @returns {string} The name of the column that it belongs in. */
export const columnOf = ({ runtime, name }) => runtime || name;

/** @param {Results} run @param {Panel[]} panels */
export function scoreboardOf(run, panels) {
  const contests = contestsOf(run, panels);
  const entries = [
    ...contests.flatMap(({ runtimes }) => runtimes),
    ...contests.flatMap(({ others }) => others),
  ];
  const columns = [...new Set(entries.map((entry) => columnOf(entry.case)))]
    // A program that has no figure at all gets a note, and no column.
    .filter((id) => entries.some((entry) => entry.rate && columnOf(entry.case) === id))
    .map((id) => ({ id, ...programOf(run, id) }));
  // The ports are set against the other programs in this row.
  const main = contests.findLast(({ id }) => ["native", "sync", "bulk"].includes(id));
  return { contests, columns, main };
}

/** @typedef {ReturnType<typeof scoreboardOf>} Scoreboard */
