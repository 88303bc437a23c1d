import { byteRate, duration, perSecond, size } from "../../base/numbers.js";
import { heading, list, table } from "../../report/document.js";
import { frame, identity, labelOf, whyNoFigure } from "../../report/frame.js";
import {
  describeLead,
  METHOD,
  rank,
  rankingCharts,
  rankingTable,
  timeTaken,
} from "../../report/ranking.js";
import { ratioColumns } from "../../report/ratios.js";
import { callOf, geometricMean, medianOf } from "../../results/statistics.js";

/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Raced } from "./schema.js" */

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

/** @param {Results<Raced>} run */
export function present(run) {
  const entries = rank(run.cases, ({ seconds }) => 1 / seconds, run.baseline);
  const layout = {
    title: "Time to finish",
    measure: timeTaken("time"),
    baseline: labelOf(run, run.baseline),
  };
  const ran = run.cases.filter((result) => !whyNoFigure(result));
  const failed = run.cases.filter(({ state }) => state === "failed");
  const compared = run.settings.outputs === "compared";
  const lead = describeLead(entries, layout.measure, ({ name }) => labelOf(run, name));
  const rows = run.cases.flatMap(costs);
  return frame(run, {
    title: "Race",
    verdict: [
      ...(lead ? [`To finish, ${lead}`] : []),
      ...(ran.length > 1
        ? [compared ? "Those printed the very same bytes." : "Their outputs were not compared."]
        : []),
      ...failed.map(({ name, reason }) => `${name} failed: ${reason}.`),
    ],
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map(raceRecord),
    blocks: [
      ...rankingCharts(entries, layout),
      rankingTable(entries, layout),
      ...(rows.length > 0
        ? [table(["", "output", "lines a second", "CPU time", "peak memory"], 1, rows)]
        : []),
      heading("How to read this"),
      list([
        METHOD,
        "Each time is a whole run into a pipe that wc reads, start-up included. Output was compared, and memory sampled, in one run beforehand; the timed runs had their length checked.",
      ]),
    ],
  });
}

/** @type {(result: Raced) => number[]} */
export const ratesOf = ({ samples }) => samples.map(({ seconds }) => 1 / seconds);
