// Turns a race into a document.
import { basename } from "node:path";
import { byteRate, duration, perSecond, size } from "../../base/numbers.js";
import { marginsOf, standingOf } from "../../report/claims.js";
import { heading, list, paragraph, table } from "../../report/document.js";
import { frame, identity, labelOf, whyNoFigure } from "../../report/frame.js";
import { fastestFirst, METHOD, rank, rankingTable, timeTaken } from "../../report/ranking.js";
import { rankingChart } from "../../report/ranking-charts.js";
import { ratioColumns } from "../../report/ratios.js";
import { say } from "../../report/sentences.js";
import { INTERVAL_KEY } from "../../report/terminal-table.js";
import { callOf, geometricMean, medianOf } from "../../results/statistics.js";
import { namesFor } from "./names.js";

/** @import { Claim } from "../../report/claims.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Raced } from "./schema.js" */

/** A baseline with a longer name than this is called "the baseline" in a column's heading. */
const LONGEST_HEADING = 20;

/** @param {Raced} one */
export function figuresOf({ samples, facts }) {
  const seconds = geometricMean(samples.map((sample) => sample.seconds));
  const bytes = medianOf(samples, (sample) => sample.bytes);
  return {
    seconds,
    speed: seconds && bytes && bytes / seconds,
    linesPerSecond: seconds && facts.lines !== undefined ? facts.lines / seconds : undefined,
    cpu: medianOf(samples, ({ writerCpu }) => writerCpu),
    peakBytes: seconds && facts.peakBytes ? facts.peakBytes : undefined,
  };
}

/** @param {Entry<Raced>} entry */
export function raceRecord({ case: result, ratio }) {
  const { seconds, speed, linesPerSecond, cpu, peakBytes } = figuresOf(result);
  return {
    ...identity(result),
    seconds,
    mib_per_second: speed && speed / 2 ** 20,
    lines_per_second: linesPerSecond,
    cpu_seconds: cpu,
    peak_mib: peakBytes && peakBytes / 2 ** 20,
    ...ratioColumns(ratio),
    call: ratio && callOf(ratio),
  };
}

/** @param {Raced} result */
function costs(result) {
  const { seconds, speed = 0, linesPerSecond, cpu = 0, peakBytes } = figuresOf(result);
  if (!seconds) return [];
  return {
    cells: [
      result.name,
      byteRate(speed),
      perSecond(linesPerSecond),
      duration(cpu),
      peakBytes ? size(peakBytes) : "-",
    ],
  };
}

/**
 * Says who is in front, and by how much. The margin is over the baseline, or over the runner-up if
 * the baseline is in front itself. Either way, the table has the interval that it comes from.
 * @param {Entry<Raced>[]} entries
 * @returns {Claim[]}
 */
function claimsOf(entries) {
  const standing = standingOf(entries);
  /** @type {Entry[]} */
  const front = standing.flatMap(({ subjects }) => subjects);
  const behind = fastestFirst(entries).filter((entry) => !front.includes(entry));
  const baseline = entries.filter(({ isBaseline }) => isBaseline);
  const margins = behind.some(({ isBaseline }) => isBaseline)
    ? marginsOf(fastestFirst(front).slice(0, 1), () => baseline)
    : marginsOf(baseline, () => behind.slice(0, 1));
  return [...standing, ...margins.filter(({ kind }) => kind === "margin")];
}

/** @param {Results<Raced>} run */
export function present(run) {
  const entries = rank(run.cases, ({ seconds }) => 1 / seconds, run.baseline);
  const baseline = labelOf(run, run.baseline);
  const { sayNames, ...names } = namesFor(run.cases);
  const layout = {
    ...names,
    title: "Time to finish",
    measure: timeTaken("time"),
    baseline: baseline.length > LONGEST_HEADING ? "the baseline" : baseline,
  };
  const ran = run.cases.filter((result) => !whyNoFigure(result));
  const compared = run.settings.outputs === "compared";
  const rows = run.cases.flatMap(costs);
  const chart = rankingChart(entries, layout);
  const tables = [
    rankingTable(entries, layout),
    ...(rows.length > 0
      ? [table(["", "output", "lines a second", "CPU time", "peak memory"], 1, rows)]
      : []),
  ];
  const hint = run.cases.some(({ facts }) => facts.outputDiffers)
    ? [paragraph("To time programs that print different things, add --any-output.")]
    : [];
  const bytes = compared
    ? "In a run before the timed ones, the programs printed the same bytes."
    : "The programs' outputs were not compared.";
  return frame(run, {
    title: `Which ${run.settings.script ? `runs ${basename(`${run.settings.script}`)}` : "is"} fastest?`,
    statements: say(claimsOf(entries), {
      nameOf: sayNames,
      show: layout.measure.show,
      isTime: true,
    }),
    verdict: ran.length > 1 ? [bytes] : [],
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map(raceRecord),
    lead: [chart],
    summaryKey: entries.some(({ rates }) => rates.length > 1)
      ? [`A shorter bar is faster. ${INTERVAL_KEY}`]
      : [],
    summary: [rankingTable(entries, { ...layout, brief: true }), ...tables.slice(1), ...hint],
    blocks: [
      chart,
      ...tables,
      heading("How to read this"),
      list([
        METHOD,
        "Each time is a whole run into a pipe that wc reads, start-up included. The output was compared and the memory was sampled in one run beforehand. In the timed runs, only the length of the output was checked.",
      ]),
    ],
  });
}

/** @type {(result: Raced) => number[]} */
export const ratesOf = ({ samples }) => samples.map(({ seconds }) => 1 / seconds);
