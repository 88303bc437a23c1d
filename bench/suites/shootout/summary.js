// Shows the scoreboard: as a table with its notes, and as the charts of a picture.
import { groupBy } from "../../base/lists.js";
import { figure, significant } from "../../base/numbers.js";
import { fit } from "../../base/text.js";
import { identity, labelOf } from "../../report/frame.js";
import { listed } from "../../report/names.js";
import { discardsUnread } from "../../report/streams.js";
import { fitsTerminal } from "../../report/terminal-table.js";
import { CONSOLE_LOG, isControl } from "./cases.js";
import { rowNameOf, runtimesIn } from "./methods.js";
import { isOldGnu } from "./old-gnu.js";
import { columnOf, ZERO_COPY } from "./scoreboard.js";

/** @import { Bars, Table } from "../../report/document.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */
/** @import { Contest, Scoreboard } from "./scoreboard.js" */

/** A longer name would leave no room for the other columns. --full has it whole. */
const LONGEST_HEADING = 16;

/** @param {Contest} row @param {string} column */
const entryIn = ({ runtimes, others }, column) =>
  [...runtimes, ...others].find((entry) => columnOf(entry.case) === column);

/** @param {Contest} row @returns {Entry | undefined} */
const winnerOf = ({ standing }) => (standing?.kind === "lead" ? standing.subjects[0] : undefined);

/**
 * Returns the function that gives an entry's figure. Figures are round, unless that would make the
 * winner look level with another runtime.
 * @param {Contest} row
 * @returns {(entry: Entry | undefined) => string}
 */
function figuresIn(row) {
  const { runtimes, scale } = row;
  /** @param {Entry} entry */
  function round(entry) {
    const { value = 0 } = scale.sizeOf(entry);
    return significant(value, value < 99.5 ? 2 : 3);
  }
  const winner = winnerOf(row);
  const looksLevel = winner && runtimes.filter((one) => round(one) === round(winner)).length > 1;
  return (entry) => {
    if (!entry?.rate) return entry?.case.state === "failed" ? "failed" : "-";
    return looksLevel ? figure(scale.sizeOf(entry).value) : round(entry);
  };
}

/** @param {Contest} row @param {Results} run @returns The best runtime, a draw, or too close to call. */
function resultOf({ standing, runtimes }, run) {
  if (!standing || standing.kind === "alone") return "-";
  const names = runtimesIn(run)(standing.subjects);
  if (standing.kind === "lead") return names;
  if (standing.kind !== "tie" && standing.kind !== "reader-limited") return "too close to call";
  const isEveryRuntime = standing.subjects.length === runtimes.filter(({ rate }) => rate).length;
  return `${isEveryRuntime ? "" : `${names} `}draw${standing.kind === "tie" ? "" : "*"}`;
}

/**
 * @param {Contest[]} contests
 * @param {Scoreboard["columns"]} columns
 * @param {string[] | undefined} results The last column, if the table has one.
 * @returns {Table}
 */
const tableOf = (contests, columns, results) => ({
  kind: "table",
  dense: true,
  columns: [
    { title: "" },
    ...columns.map(({ name, version }) => ({
      title: fit(name, LONGEST_HEADING),
      below: fit(version, LONGEST_HEADING),
      align: /** @type {const} */ ("right"),
    })),
    ...(results ? [{ title: "Best", below: "runtime" }] : []),
  ],
  rows: contests.map((row, i) => {
    const all = [...row.runtimes, ...row.others];
    if (all[0] && !all.some(({ rate }) => rate))
      return { cells: [row.name], note: identity(all[0].case).state };
    const figures = columns.map(({ id }) => entryIn(row, id)).map(figuresIn(row));
    const cells = [`${row.name}, ${row.scale.unit}`, ...figures];
    if (!results) return { cells };
    const tone = winnerOf(row) && /** @type {const} */ ("good");
    return { cells: [...cells, `${results[i]}`], tones: [...cells.map(() => undefined), tone] };
  }),
});

/**
 * Returns the scoreboard as one table. Columns that a terminal has no room for go into further ones.
 * @param {Scoreboard} board
 * @param {Results} run
 * @returns {Table[]}
 */
export function tablesOf({ contests, columns, main }, run) {
  const results = contests.map((row) => resultOf(row, run));
  /** @param {number} start @param {number} end */
  function tableFor(start, end) {
    const own = columns.slice(start, end);
    if (start === 0)
      return tableOf(contests, own, results.some((text) => text !== "-") ? results : undefined);
    // Another program has one speed, which need not be repeated for each of the ports' engines.
    const rows = contests.filter(
      (row) =>
        row === main ||
        ![CONSOLE_LOG, "native", "sync"].includes(row.id) ||
        own.some(({ id }) => row.runtimes.some((one) => one.case.runtime === id)),
    );
    return tableOf(rows, own, undefined);
  }
  const tables = [];
  for (let start = 0, end = 0; start < columns.length || tables.length === 0; start = end) {
    for (end = start + 1; end < columns.length && fitsTerminal(tableFor(start, end + 1)); ) end++;
    tables.push(tableFor(start, end));
  }
  return tables;
}

/** @param {Panel} first @returns {string[]} Why some programs have no figures. */
const skipsIn = ({ entries }) =>
  groupBy(
    entries.map((entry) => entry.case).filter(({ state }) => state === "skipped"),
    ({ reason }) => reason,
  ).map(([reason, own]) => `Skipped ${listed(own.map(({ name }) => name))}: ${reason}.`);

/** @param {Scoreboard} board @param {Panel} first @param {Results} run @returns The table's notes. */
export function notesOf({ contests, main }, first, run) {
  const hasDefault = contests.some(({ runtimes }) => runtimes[0]?.case.group === "auto");
  const isLimited = contests.some(({ standing }) => standing?.kind === "reader-limited");
  const pvDoes = discardsUnread("pv", run.machine)
    ? "discards the bytes unread"
    : "reads every byte";
  return [
    isLimited && "* They were faster than the reader could take, so it set the pace.",
    contests.some(({ id }) => id === "native") &&
      "Of the three stream APIs, only Deno.stdout.write uses another thread.",
    main?.name === ZERO_COPY
      ? "Zero-copy is Linux passing memory on. The ports ask for it through FFI."
      : hasDefault && "Where it can, the default engine calls C through FFI, to avoid copying.",
    first.condition === "pv" && `pv is a tool that times a pipe. Here it ${pvDoes}.`,
    run.cases.some(isControl) &&
      "A control is shown for comparison, and does not count as a rival.",
    ...skipsIn(first),
  ].flatMap((note) => note || []);
}

const CHART_TITLES = new Map([
  ["Own stream API", "Each runtime's own stream API"],
  [ZERO_COPY, "Zero-copy, through FFI"],
  ["console.log", "console.log in a loop"],
]);

/**
 * Returns the charts of the picture: the stream APIs, the ports against their rivals, console.log and
 * start-up. The stream APIs make plain writes, so they stand beside a GNU yes that does, if one ran.
 * @param {Scoreboard} board
 * @param {Panel} first
 * @param {Results} run
 * @returns {Bars[]}
 */
export const chartsOf = ({ contests, main }, first, run) =>
  contests
    .filter((row) => row === main || ["native", CONSOLE_LOG, "start-up"].includes(row.id))
    .flatMap((row) => {
      const figureOf = figuresIn(row);
      /** @param {Entry} entry */
      const textOf = (entry) => `${figureOf(entry)} ${row.scale.unit}`;
      const rivals = row.others.filter((entry) => entry.rate && !isControl(entry.case));
      const gnu = rivals.find((entry) => isOldGnu(run, entry)) ?? rivals[0];
      const beside = row === main ? rivals : row.id === "native" && gnu ? [gnu] : [];
      const ports = row.runtimes.filter((entry) => entry.case.state !== "skipped");
      const bars = [...ports, ...beside].map((entry) => ({
        ...row.scale.sizeOf(entry),
        label:
          row.id === "native" ? rowNameOf(entry.case, run) : labelOf(run, columnOf(entry.case)),
        series: entry.case.runtime,
        text: entry.rate ? textOf(entry) : identity(entry.case).state,
        isWinner: entry === winnerOf(row),
      }));
      // A bar for a C program's start-up would be too short to see.
      const inWords = beside.length === 0 && rivals[0];
      const caption = [
        row.measure.better +
          (inWords ? ` (${rowNameOf(inWords.case, run)}: ${textOf(inWords)})` : ""),
        row === main && discardsUnread(first.condition, run.machine) && "the bytes go unread",
      ];
      const title = CHART_TITLES.get(row.name) ?? row.name;
      return bars.length > 0
        ? { kind: "bars", title, caption: caption.filter(Boolean).join("; "), bars }
        : [];
    });
