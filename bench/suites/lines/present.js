import { groupBy, itemAt } from "../../base/lists.js";
import { perSecond } from "../../base/numbers.js";
import { heading, list, table } from "../../report/document.js";
import { frame, labelOf, whyNoFigure } from "../../report/frame.js";
import {
  describeLead,
  leadOf,
  listed,
  properName,
  sayLead,
  sayMargins,
} from "../../report/lead.js";
import {
  fastestFirst,
  METHOD,
  rank,
  rankingChart,
  rankingCharts,
  rankingTable,
} from "../../report/ranking.js";
import { raceRecord } from "../race/present.js";

/** @import { Entry, Measure } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Raced } from "../race/schema.js" */

const LIBRARY = "yes-ports/stdout";
const TEMPLATE = "yes-ports/stdout template";
const BASELINE = "console.log";
/** Rows that fit in a small table. */
const FEW = 10;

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

/** @param {Entry<Raced>} entry */
const runtimeOf = (entry) => properName(entry.case.runtime);

/** @param {Entry<Raced>[]} entries Of one kind of line. @returns The rows that answer, by what they show. */
function featuredOf(entries) {
  /** @param {string} way */
  const using = (way) => entries.filter((entry) => entry.case.group === way);
  const builtIn = entries.filter(
    ({ case: { runtime, group }, case: result }) =>
      runtime && !/yes-ports|register/.test(group) && exactness(result) === "exact",
  );
  return {
    usual: using(BASELINE),
    own: groupBy(builtIn, runtimeOf).flatMap(([, own]) => fastestFirst(own).slice(0, 1)),
    library: using(TEMPLATE).length > 0 ? using(TEMPLATE) : using(LIBRARY),
    peers: fastestFirst(entries.filter((entry) => !entry.case.runtime)).slice(0, 1),
  };
}

/** @param {string} kind @param {ReturnType<typeof featuredOf>} featured @returns {string[]} */
function verdictOf(kind, { usual, own, library, peers }) {
  /** @type {Measure} */
  const inWords = { ...LINES, show: (rate) => `${perSecond(rate)} lines a second` };
  const plain = describeLead(usual, inWords, runtimeOf);
  const [best, ours] = [leadOf(own), leadOf(library)];
  const sentences = plain ? [`Printing ${kind} with console.log, ${plain}.`] : [];
  if (best && !best.front.every((entry) => usual.includes(entry))) {
    const who = listed(best.front.map((entry) => `${runtimeOf(entry)}'s ${entry.case.group}`));
    sentences.push(`Of the built-in ways that stay exact, ${sayLead(best, LINES, who)}.`);
  }
  if (ours) {
    const said = sayLead(ours, plain ? LINES : inWords, listed(ours.front.map(runtimeOf)));
    const margins = sayMargins(ours, peers, (entry) => entry.case.name);
    sentences.push(`With this project's library, ${said}${margins}.`);
  }
  return sentences;
}

/** @param {{ kind: string, entries: Entry<Raced>[] }} panel */
function summarise({ kind, entries }) {
  const featured = featuredOf(entries);
  const chosen = Object.values(featured).flat();
  // After --only, what is left was asked for.
  const shown =
    chosen.length > featured.peers.length && entries.length > FEW ? [...new Set(chosen)] : entries;
  /** @param {Raced} result */
  const nameOf = ({ runtime, group }) => (runtime ? `${properName(runtime)}, ${group}` : group);
  const chart = rankingChart(shown, { title: `Printing ${kind}`, measure: LINES, nameOf });
  for (const [i, bar] of chart.bars.entries()) {
    const state = exactness(itemAt(shown, i).case);
    if (bar.value && state !== "exact") bar.text += ` (${state})`;
  }
  const most = fastestFirst(shown)[0]?.rate ?? 1;
  const rows = shown.map(({ case: result, rate }) =>
    rate
      ? { cells: [nameOf(result), perSecond(rate), exactness(result)], bar: rate / most }
      : { cells: [nameOf(result)], note: whyNoFigure(result) ?? "" },
  );
  return {
    verdict: verdictOf(kind, featured),
    summary: [table([`Printing ${kind}`, LINES.title, "under a slow reader"], 1, rows)],
    lead: { ...chart, subtitle: "In brackets: what a slow or non-blocking reader does to it" },
  };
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
    title: "Which runtime prints fastest?",
    ...(panels[0] && summarise(panels[0])),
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
        list(verdictOf(panel.kind, featuredOf(panel.entries))),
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
