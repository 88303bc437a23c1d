// Draws the table in docs/reads.md, which gives the main answers from a run of `reads` in words.
import { groupBy } from "../bench/base/lists.js";
import { duration, perSecond } from "../bench/base/numbers.js";
import { table } from "../bench/report/document.js";
import { labelOf } from "../bench/report/frame.js";
import { versus } from "../bench/report/ranking.js";
import { callOf } from "../bench/results/statistics.js";
import { isBatch, summarise } from "../bench/suites/reads/summary.js";

/** @import { Table } from "../bench/report/document.js" */
/** @import { Results } from "../bench/results/schema.js" */
/** @import { Summary } from "../bench/suites/reads/summary.js" */

const LOOP = { letter: "A", title: "A loop of readFileSync" };
const ALL = { letter: "E", title: "Promise.all of readFile" };
const POOL = { letter: "H", title: "A pool of 16 readFile" };

const SMALL = "a cached 3.3 kB file 10,000 times";
const WORKLOADS = [SMALL, "a cached 6.5 MB file 100 times", "1,000 uncached 3.3 kB files"];

/** @param {Summary} entry @param {Summary} loop */
function against(entry, loop) {
  const ratio = versus(entry, loop);
  if (!ratio?.interval) throw new Error("the run of reads needs at least two rounds");
  const call = callOf(ratio);
  if (call === "tie") return "a tie";
  if (call === "unclear") return "too noisy to say";
  const factor = Math.max(ratio.value, 1 / ratio.value);
  return `${factor.toFixed(factor < 1.1 ? 2 : 1)}x ${call}`;
}

/**
 * @param {Results} run
 * @returns {Table}
 */
export function readsTable(run) {
  const runtimes = groupBy(summarise(run.cases.filter(isBatch)), (entry) => entry.case.runtime);
  /**
   * @param {string} title
   * @param {string} workload
   * @param {(find: (strategy: typeof LOOP) => Summary) => string} cellOf
   */
  function row(title, workload, cellOf) {
    const cells = runtimes.map(([runtime, own]) =>
      cellOf((strategy) => {
        const found = own.find(
          ({ case: { facts, condition }, rate }) =>
            rate && facts.strategy === strategy.letter && condition === workload,
        );
        if (!found)
          throw new Error(
            `the run of reads has no figure for ${runtime}: ${strategy.title}, ${workload}`,
          );
        return found;
      }),
    );
    return { cells: [title, ...cells] };
  }
  return table(["", ...runtimes.map(([runtime]) => labelOf(run, runtime))], 1, [
    { group: `${LOOP.title}: reads a second` },
    ...WORKLOADS.map((workload) => row(workload, workload, (find) => perSecond(find(LOOP).rate))),
    ...[ALL, POOL].flatMap((strategy) => [
      { group: `${strategy.title}, against that loop` },
      ...WORKLOADS.map((workload) =>
        row(workload, workload, (find) => against(find(strategy), find(LOOP))),
      ),
    ]),
    { group: `The longest stall, reading ${SMALL}` },
    ...[LOOP, ALL, POOL].map((strategy) =>
      row(strategy.title, SMALL, (find) => duration((find(strategy).stallMs ?? 0) / 1000)),
    ),
  ]);
}
