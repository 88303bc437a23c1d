// Shows the scoreboard: as a table with its notes, and as the charts of a picture.
import { groupBy } from "../../base/lists.js";
import { figure, significant } from "../../base/numbers.js";
import { fit } from "../../base/text.js";
import { headingOf } from "../../report/document.js";
import { identity } from "../../report/frame.js";
import { listed, runtimesOf } from "../../report/names.js";
import { fitsTerminal } from "../../report/terminal-table.js";
import { CONSOLE_LOG } from "./cases.js";
import { isDraw } from "./findings.js";
import { portOf } from "./methods.js";
import { columnOf, isInPicture } from "./scoreboard.js";

/** @import { Bars, Table } from "../../report/document.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Panel } from "./panels.js" */
/** @import { Contest, Scoreboard } from "./scoreboard.js" */

/** @typedef {Scoreboard["columns"]} Columns */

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

/** @param {Contest} row @returns {string} The best runtime, a draw, or too close to call. */
function resultOf({ standing, runtimes }) {
  if (!standing || standing.kind === "alone") return "-";
  if (standing.kind === "lead") return runtimesOf(standing.subjects);
  if (!isDraw(standing)) return "too close to call";
  const isEveryRuntime = standing.subjects.length === runtimes.filter(({ rate }) => rate).length;
  const mark = standing.kind === "reader-limited" ? "*" : "";
  return `${isEveryRuntime ? "" : `${runtimesOf(standing.subjects)} `}draw${mark}`;
}

/** @param {Contest[]} contests @param {Columns} columns @param {boolean} withResults @returns {Table} */
const tableOf = (contests, columns, withResults) => ({
  kind: "table",
  dense: true,
  columns: [
    { title: "" },
    ...columns.map(({ name, version }) => ({
      title: fit(name, LONGEST_HEADING),
      below: fit(version, LONGEST_HEADING),
      align: /** @type {const} */ ("right"),
    })),
    ...(withResults ? [{ title: "Best", below: "runtime" }] : []),
  ],
  rows: contests.map((row) => {
    const figures = columns.map(({ id }) => entryIn(row, id)).map(figuresIn(row));
    const hasFigures = [...row.runtimes, ...row.others].some(({ rate }) => rate);
    const [first] = [...row.runtimes, ...row.others];
    const cells = [
      `${row.name}, ${row.scale.unit}`,
      ...figures,
      ...(withResults ? [resultOf(row)] : []),
    ];
    if (!hasFigures && first) return { cells: [row.name], note: identity(first.case).state };
    const tones = cells.map((_, i) =>
      withResults && i === cells.length - 1 && winnerOf(row)
        ? /** @type {const} */ ("good")
        : undefined,
    );
    return { cells, tones };
  }),
});

/**
 * Returns the scoreboard as one table. Columns that a terminal has no room for go into further ones.
 * @param {Scoreboard} board
 * @returns {Table[]}
 */
export function tablesOf({ contests, columns, main }) {
  const hasResults = contests.some((row) => resultOf(row) !== "-");
  /** @type {Table[]} */
  const tables = [];
  for (let start = 0, end = 0; start < columns.length || tables.length === 0; start = end) {
    /** @param {number} last */
    function upTo(last) {
      const own = columns.slice(start, last);
      // Another program has one speed, which need not be repeated for each of the ports' engines.
      const rows = contests.filter(
        (row) =>
          start === 0 ||
          own.some(({ id }) => row.runtimes.some((one) => one.case.runtime === id)) ||
          row === main ||
          ![CONSOLE_LOG, "native", "sync"].includes(row.id),
      );
      return tableOf(rows, own, hasResults && start === 0);
    }
    for (end = start + 1; end < columns.length && fitsTerminal(upTo(end + 1)); ) end++;
    tables.push(upTo(end));
  }
  return tables;
}

/** @param {Panel} first @returns {string[]} Why some programs have no figures. */
const skipsIn = ({ entries }) =>
  groupBy(
    entries.map((entry) => entry.case).filter(({ state }) => state === "skipped"),
    ({ reason }) => reason,
  ).map(([reason, own]) => `Skipped ${listed(own.map(({ name }) => name))}: ${reason}.`);

/** @param {Scoreboard} board @param {Panel} first @returns {string[]} The notes below the table. */
export function notesOf({ contests, isZeroCopy }, first) {
  const streams = contests.find(({ id }) => id === "native")?.runtimes ?? [];
  const hasThread = streams.some((entry) => entry.rate && portOf(entry.case) === "deno");
  const hasDefault = contests.some(({ runtimes }) => runtimes[0]?.case.group === "auto");
  const isLimited = contests.some(({ standing }) => standing?.kind === "reader-limited");
  return [
    isLimited && "* They were faster than the reader could take, so it set the pace.",
    isZeroCopy
      ? "Zero-copy passes memory on without copying it. FFI lets JavaScript call C."
      : hasDefault && "Where it can, the default engine calls C through FFI, to avoid copying.",
    first.condition === "pv" &&
      "pv is a tool that times a pipe. By default, it discards the bytes unread.",
    hasThread && "Of the stream APIs, only Deno's hands each write to a thread.",
    ...skipsIn(first),
  ].flatMap((note) => note || []);
}

const CHART_TITLES = new Map([
  ["console.log", "console.log in a loop"],
  ["Zero-copy", "In bulk: zero-copy through FFI"],
]);

/**
 * Returns the charts of the picture. The last sets the ports against the other programs. The rest
 * rank the runtimes, so they give the baseline's figure in words, and not as a bar.
 * @param {Scoreboard} board
 * @param {Panel} first
 * @returns {Bars[]}
 */
export function chartsOf(board, first) {
  const { contests, columns, main } = board;
  return [
    ...contests.filter((row) => row !== main && isInPicture(row, board)),
    ...(main ? [main] : []),
  ].flatMap((row) => {
    const figureOf = figuresIn(row);
    /** @param {Entry} entry */
    const textOf = (entry) =>
      entry.rate ? `${figureOf(entry)} ${row.scale.unit}` : identity(entry.case).state;
    const bars = columns.flatMap(({ id, name, version }) => {
      const entry = entryIn(row, id);
      if (!entry || (row !== main && !entry.case.runtime)) return [];
      const label = headingOf({ title: name, below: version });
      const isWinner = entry === winnerOf(row);
      const series = entry.case.runtime;
      return { ...row.scale.sizeOf(entry), label, series, text: textOf(entry), isWinner };
    });
    const baseline = row !== main && row.others.find(({ isBaseline, rate }) => isBaseline && rate);
    const caption = [
      row.measure.better + (baseline ? ` (${baseline.case.name}: ${textOf(baseline)})` : ""),
      row === main && first.condition === "pv" && "the reader discards the bytes unread",
      row.standing?.kind === "reader-limited" && "the runtimes outran the reader",
    ]
      .filter(Boolean)
      .join("; ");
    const title = CHART_TITLES.get(row.name) ?? row.name;
    return bars.length > 0 ? { kind: /** @type {const} */ ("bars"), title, caption, bars } : [];
  });
}
