import { groupBy } from "../../base/lists.js";
import { figure } from "../../base/numbers.js";
import { heading, list, paragraph, table } from "../../report/document.js";
import { frame, identity, whyNoFigure } from "../../report/frame.js";
import { medianOf } from "../../results/statistics.js";
import { advice } from "./advice.js";
import { articlePercent } from "./article.js";
import { fastest, singleProcess, summarise, ties } from "./summary.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Batch, Case, Server } from "./suite.js" */
/** @import { Summary } from "./summary.js" */

/** @param {number | undefined} value */
const percent = (value) => (value === undefined ? "-" : `${value.toFixed(0)}%`);

/** @param {Summary} one @param {Summary[]} all */
function standing(one, all) {
  const { condition, runtime, facts } = one.case;
  const best = fastest(
    singleProcess(
      all.filter((other) => other.case.condition === condition && other.case.runtime === runtime),
    ),
  );
  return {
    ...one,
    share: one.rate && best?.rate ? (100 * one.rate) / best.rate : undefined,
    tie: best && best !== one && ties(one, best),
    article: articlePercent(facts),
  };
}

/** @param {string} title @param {ReturnType<typeof standing>[]} results @returns {Block[]} */
function workload(title, results) {
  const top = fastest(results)?.rate;
  const reasons = new Set(results.map((one) => whyNoFigure(one.case)));
  if (!top && reasons.size === 1)
    return [heading(`Reading ${title}`), paragraph([...reasons].join())];
  const runtimes = groupBy(results, (one) => one.case.runtime);
  const rows = runtimes.flatMap(([group, own]) => [
    { group },
    ...own.map(({ case: one, rate = 0, noisy, share, tie, article, cpu, stallMs }) => {
      const note = whyNoFigure(one);
      if (note) return { cells: [one.name], note };
      const speed = `${noisy ? "~" : ""}${figure(rate)}`;
      return {
        cells: [
          one.name,
          speed,
          `${tie ? "tie " : ""}${percent(share)}`,
          percent(article),
          percent(cpu),
          figure(stallMs),
        ],
        bar: rate / (top ?? 1),
      };
    }),
  ]);
  const bars = runtimes.flatMap(([runtime, own]) =>
    own.map(({ case: one, rate, stallMs }) => ({
      label: `${runtime} ${one.name}`,
      series: runtime,
      value: rate && rate / 1000,
      text: rate ? `${figure(rate / 1000)} (${figure(stallMs)} ms)` : identity(one).state,
    })),
  );
  return [
    heading(`Reading ${title}`),
    {
      kind: "bars",
      title: `Reading ${title}`,
      axis: "thousand reads a second (longest stall)",
      bars,
    },
    table(["", "reads/s", "of best", "article", "CPU", "stall ms"], 1, rows),
  ];
}

/** @param {Server} one */
function summariseRequests(one) {
  const orders = groupBy(one.samples, ({ order }) => order.join(", ")).sort(
    (a, b) => b[1].length - a[1].length,
  );
  const [p1, p2] = [0, 1].map((i) =>
    medianOf(one.samples, ({ latencyMs }) => latencyMs[i] ?? null),
  );
  return { case: one, order: orders[0]?.[0], p1, p2 };
}

/** @param {ReturnType<typeof summariseRequests>[]} results @returns {Block[]} */
function server(results) {
  if (results.length === 0) return [];
  const rows = groupBy(results, (one) => one.case.condition).flatMap(([group, own]) => [
    { group },
    ...own.map(({ case: one, order = "", p1, p2 }) => {
      const name = `${one.runtime} ${one.name}`;
      const note = whyNoFigure(one);
      return note ? { cells: [name], note } : { cells: [name, order, figure(p1), figure(p2)] };
    }),
  ]);
  return [
    heading("Two requests at once"),
    paragraph(
      "P1 and P2 reach a loopback server together, and each needs a cached file. The server traces the order; the client times the answers.",
    ),
    table(["", "commonest order", "P1 ms", "P2 ms"], 2, rows),
  ];
}

/** @param {Results<Case>} run */
export function present(run) {
  const summaries = /** @type {Batch[]} */ (
    run.cases.filter(({ group }) => group !== "server")
  ).map(summarise);
  const batches = summaries.map((one) => standing(one, summaries));
  const requests = /** @type {Server[]} */ (
    run.cases.filter(({ group }) => group === "server")
  ).map(summariseRequests);
  return frame(run, {
    title: "Blocking against non-blocking file reads",
    noisy: batches.filter(({ noisy }) => noisy).length,
    records: [
      ...batches.map((one) => ({
        ...identity(one.case),
        reads_per_second: one.rate,
        batches_per_second: one.rate && one.rate / one.case.facts.count,
        percent_of_best: one.share,
        article_percent: one.article,
        cpu_percent: one.cpu,
        longest_stall_ms: one.stallMs,
      })),
      ...requests.map((one) => ({
        ...identity(one.case),
        order: one.order,
        p1_ms: one.p1,
        p2_ms: one.p2,
      })),
    ],
    blocks: [
      list([
        "Process start-up is not counted, for F and G either: the clock starts when every process is ready.",
        '"of best" is against the fastest single process on the same runtime; "article" is the same figure from 2017 (Node 8, a hard disk). CPU is of one core.',
        '"stall ms" is the longest time that a 1 ms timer could not run. For F and G it is in the child processes.',
        "Uncached files are evicted before every sample, and a sample counts only if the kernel says that all its bytes came from the disk.",
      ]),
      ...groupBy(batches, (one) => one.case.condition).flatMap(([title, results]) =>
        workload(title, results),
      ),
      ...server(requests),
      ...advice(batches),
    ],
  });
}
