import { groupBy } from "../../base/lists.js";
import { perSecond } from "../../base/numbers.js";
import { heading, list } from "../../report/document.js";
import { frame, labelOf } from "../../report/frame.js";
import {
  fastestFirst,
  METHOD,
  rank,
  rankingCharts,
  rankingTable,
  versus,
} from "../../report/ranking.js";
import { times } from "../../report/ratios.js";
import { raceRecord } from "../race/present.js";

/** @import { Entry, Measure } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Raced } from "../race/schema.js" */

const LIBRARY = "yes-ports/stdout";
const BASELINE = "console.log";

/** @type {Measure} */
const LINES = {
  title: "lines a second",
  show: perSecond,
  length: (rate) => rate,
  axis: () => ({ label: "million lines a second; longer is faster", unit: 1e6 }),
};

/** @param {Raced["samples"][number]} sample @param {Raced} one */
export const linesPerSecond = ({ seconds }, { facts }) => (facts.lines ?? 1) / seconds;

/** @param {Raced} one */
function exactness({ facts: { damage } }) {
  if (!damage) return "not tested";
  if (damage.includes("wrong-bytes")) return "garbled";
  return damage.includes("cut-output") ? "cut" : damage.length > 0 ? "fails" : "exact";
}

/** @param {Raced[]} cases Of one kind of line. Each is set against console.log on its own runtime. */
const rankByRuntime = (cases) =>
  groupBy(cases, ({ runtime }) => runtime).flatMap(([runtime, own]) =>
    rank(own, linesPerSecond, `${BASELINE} on ${runtime}`),
  );

/** @param {string} kind @param {Entry<Raced>[]} entries @param {Results} run */
function verdictOf(kind, entries, run) {
  const [best] = fastestFirst(entries.filter((entry) => entry.case.runtime));
  if (!best) return [];
  const leads = groupBy(entries, (entry) => entry.case.runtime).flatMap(([runtime, own]) => {
    const ours = own.find((entry) => entry.case.group === LIBRARY);
    const [other] = fastestFirst(own.filter((entry) => entry !== ours));
    const ratio = ours && other && versus(ours, other);
    return ratio ? `${times(ratio)} ${other.case.group} on ${runtime}` : [];
  });
  const seq = entries.find((entry) => !entry.case.runtime);
  const gap = seq && versus(best, seq);
  return [
    `For ${kind}, the fastest is ${best.case.name}, at ${perSecond(best.rate)} lines a second${gap ? `: ${times(gap)} ${labelOf(run, seq.case.name)}` : ""}.${leads.length > 0 ? ` Against the best other way, the library is ${leads.join(", ")}.` : ""}`,
  ];
}

/** @param {Results<Raced>} run */
export function present(run) {
  const panels = groupBy(run.cases, ({ condition }) => condition).map(([kind, cases]) => ({
    kind,
    entries: rankByRuntime(cases),
  }));
  const entries = panels.flatMap((panel) => panel.entries);
  const layout = { measure: LINES, baseline: BASELINE };
  return frame(run, {
    title: "Ways to print a line",
    verdict: panels.flatMap((panel) => verdictOf(panel.kind, panel.entries, run)),
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map((entry) => ({
      ...raceRecord(entry),
      hard_readers: exactness(entry.case),
    })),
    blocks: [
      ...panels.flatMap((panel) => [
        heading(`Printing ${panel.kind}`),
        ...rankingCharts(panel.entries, { ...layout, title: `Printing ${panel.kind}` }),
        rankingTable(panel.entries, {
          ...layout,
          groupOf: ({ runtime }) => labelOf(run, runtime),
          nameOf: ({ group }) => group,
          columns: { "hard readers": (entry) => exactness(entry.case) },
        }),
      ]),
      heading("How to read this"),
      list([
        METHOD,
        "Each figure is a whole run into a pipe, start-up included, with one call for each line. The ways that batch print more lines than the others. A ratio is to console.log on the same runtime.",
        "The hard readers are check's late and slow ones, on a pipe, a socket and a non-blocking pipe. Each way met them once, with non-ASCII text.",
      ]),
    ],
  });
}

/** @type {(result: Raced) => number[]} */
export const ratesOf = (result) => result.samples.map((sample) => linesPerSecond(sample, result));
