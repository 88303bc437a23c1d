import { byteRate, duration, perSecond, size } from "../../base/numbers.js";
import { fit } from "../../base/text.js";
import { heading, list, paragraph, table } from "../../report/document.js";
import { frame, identity, labelOf, whyNoFigure } from "../../report/frame.js";
import { describeLead, properName } from "../../report/lead.js";
import { METHOD, rank, rankingChart, rankingTable, timeTaken } from "../../report/ranking.js";
import { ratioColumns } from "../../report/ratios.js";
import { callOf, geometricMean, medianOf } from "../../results/statistics.js";

/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Raced } from "./schema.js" */

/** A command can be far too long to head a column. */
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

/** @param {string} name A command's own words must not run into the sentence's. */
const inSentence = (name) => (name.includes(" ") ? `'${fit(name, 50)}'` : properName(name));

/** @param {Results<Raced>} run */
export function present(run) {
  const entries = rank(run.cases, ({ seconds }) => 1 / seconds, run.baseline);
  const baseline = labelOf(run, run.baseline);
  const layout = {
    title: "Time to finish",
    measure: timeTaken("time"),
    baseline: baseline.length > LONGEST_HEADING ? "the baseline" : baseline,
  };
  const ran = run.cases.filter((result) => !whyNoFigure(result));
  const compared = run.settings.outputs === "compared";
  const lead = describeLead(entries, layout.measure, (entry) => inSentence(entry.case.name));
  const rows = run.cases.flatMap(costs);
  const chart = rankingChart(entries, layout);
  const tables = [
    rankingTable(entries, layout),
    ...(rows.length > 0
      ? [table(["", "output", "lines a second", "CPU time", "peak memory"], 1, rows)]
      : []),
  ];
  const hint = run.cases.some(({ reason }) => reason.startsWith("its output differs"))
    ? [paragraph("To time programs that print different things, add --any-output.")]
    : [];
  const bytes = compared
    ? "In a run before the timed ones, they printed the same bytes."
    : "Their outputs were not compared.";
  return frame(run, {
    title: `Which ${run.settings.script ? `runs ${run.settings.script}` : "is"} fastest?`,
    verdict: [...(lead ? [`${lead}.`] : []), ...(ran.length > 1 ? [bytes] : [])],
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map(raceRecord),
    lead: chart,
    summary: [rankingTable(entries, { ...layout, brief: true }), ...tables.slice(1), ...hint],
    blocks: [
      chart,
      ...tables,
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
