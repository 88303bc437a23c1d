// Turns a run of `reads` into a document.
import { groupBy } from "../../base/lists.js";
import { figure, perSecond, roughly } from "../../base/numbers.js";
import { heading, list, paragraph, table } from "../../report/document.js";
import { frame, identity, whyNoFigure } from "../../report/frame.js";
import { properName } from "../../report/names.js";
import { fastestFirst, METHOD, versus } from "../../report/ranking.js";
import { sentencesOf } from "../../report/sentences.js";
import { callOf, meanWithInterval, medianOf } from "../../results/statistics.js";
import { articleToday, choicesFor, HOW_TO_CHOOSE } from "./advice.js";
import { articlePercent } from "./article.js";
import { isBatch, isServer, singleProcess, summarise } from "./summary.js";

/** @import { Bars, Block } from "../../report/document.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Batch, Server } from "./schema.js" */
/** @import { Summary } from "./summary.js" */

/** @param {number | undefined} value */
const percent = (value) => (value === undefined ? "-" : `${value.toFixed(0)}%`);

/**
 * Compares a strategy with the best single process on the same runtime, and with the article.
 * @param {Summary} entry
 * @param {Summary[]} all
 */
function standing(entry, all) {
  const { condition, runtime, facts } = entry.case;
  const singles = singleProcess(
    all.filter((other) => other.case.condition === condition && other.case.runtime === runtime),
  );
  /** @param {"rate" | "median"} average */
  function percentOfBest(average) {
    const [own, best] = [entry[average], Math.max(0, ...singles.map((one) => one[average] ?? 0))];
    return own && best ? (100 * own) / best : undefined;
  }
  const [best] = fastestFirst(singles);
  const ratio = best && best !== entry ? versus(entry, best) : undefined;
  return {
    ...entry,
    share: percentOfBest("rate"),
    medianShare: percentOfBest("median"),
    tie: ratio && callOf(ratio) === "tie",
    article: articlePercent(facts),
  };
}

/** @param {string} title @param {Summary[]} results @returns {Bars[]} One chart for each runtime. */
const chartsOf = (title, results) =>
  groupBy(results, (entry) => entry.case.runtime).map(([runtime, own]) => ({
    kind: "bars",
    title: `${properName(runtime)}, reading ${title}`,
    caption: "reads a second (and the longest stall)",
    domain: [0, fastestFirst(results)[0]?.rate ?? 1],
    bars: own.map(({ case: result, rate, rates, stallMs = 0 }) => ({
      label: result.name,
      series: runtime,
      value: rate,
      range: meanWithInterval(rates)?.interval,
      text: rate ? `${perSecond(rate, roughly)} (${roughly(stallMs)} ms)` : identity(result).state,
    })),
  }));

/** @param {string} title @param {ReturnType<typeof standing>[]} results @returns {Block[]} */
function workload(title, results) {
  const top = fastestFirst(results)[0]?.rate;
  const reasons = new Set(results.map((entry) => whyNoFigure(entry.case)));
  if (!top && reasons.size === 1)
    return [heading(`Reading ${title}`), paragraph([...reasons].join())];
  const runtimes = groupBy(results, (entry) => entry.case.runtime);
  const rows = runtimes.flatMap(([group, own]) => [
    { group },
    ...own.map(({ case: result, rate = 0, noisy, share, tie, article, cpu, stallMs }) => {
      const note = whyNoFigure(result);
      if (note) return { cells: [result.name], note };
      const speed = `${noisy ? "~" : ""}${figure(rate)}`;
      const ofBest = `${tie ? "tie " : ""}${percent(share)}`;
      return {
        cells: [result.name, speed, ofBest, percent(article), percent(cpu), figure(stallMs)],
        bar: { share: rate / (top ?? 1), series: group },
      };
    }),
  ]);
  return [
    heading(`Reading ${title}`),
    ...chartsOf(title, results),
    table(["", "reads/s", "of best", "in 2017", "CPU", "stall ms"], 1, rows),
    list(sentencesOf(choicesFor(results))),
  ];
}

/** @param {Server} result */
function summariseRequests(result) {
  const orders = groupBy(result.samples, ({ order }) => order.join(", ")).sort(
    (a, b) => b[1].length - a[1].length,
  );
  const [p1, p2] = [0, 1].map((i) =>
    medianOf(result.samples, ({ latencyMs }) => latencyMs[i] ?? null),
  );
  return { case: result, order: orders[0]?.[0], p1, p2 };
}

/** @param {ReturnType<typeof summariseRequests>[]} results @returns {Block[]} */
function server(results) {
  if (results.length === 0) return [];
  const rows = groupBy(results, (entry) => entry.case.condition).flatMap(([group, own]) => [
    { group },
    ...own.map(({ case: result, order = "", p1, p2 }) => {
      const name = `${result.runtime} ${result.name}`;
      const note = whyNoFigure(result);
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

/** @param {Results<Batch | Server>} run */
export function present(run) {
  const summaries = summarise(run.cases.filter(isBatch));
  const batches = summaries.map((entry) => standing(entry, summaries));
  const requests = run.cases.filter(isServer).map(summariseRequests);
  const workloads = groupBy(batches, (entry) => entry.case.condition);
  const [title, firstWorkload = []] = workloads[0] ?? [];
  const statements = choicesFor(firstWorkload);
  return frame(run, {
    title: "Blocking against non-blocking file reads",
    statements,
    picture: {
      sentences: sentencesOf(statements.filter(({ claim }) => claim.kind === "lead")).slice(0, 3),
    },
    lead: chartsOf(`${title}`, firstWorkload),
    verdict:
      workloads.length > 1
        ? [
            `These answers are for reading ${title}. Each other workload has its own, below its table.`,
          ]
        : [],
    noisy: batches.filter(({ noisy }) => noisy).length,
    records: [
      ...batches.map((entry) => ({
        ...identity(entry.case),
        reads_per_second: entry.median,
        batches_per_second: entry.median && entry.median / entry.case.facts.count,
        percent_of_best: entry.medianShare,
        article_percent: entry.article,
        cpu_percent: entry.cpu,
        longest_stall_ms: entry.stallMs,
      })),
      ...requests.map((entry) => ({
        ...identity(entry.case),
        order: entry.order,
        p1_ms: entry.p1,
        p2_ms: entry.p2,
      })),
    ],
    blocks: [
      list([
        METHOD,
        'Each strategy has a letter and a name. "loop" and "chain" read one file after another, "all" starts every read at once with Promise.all, and "pool" keeps a few going. "on every core" shares the reads among one process for each core.',
        "Start-up is not counted. Strategies F and G use several processes, and their clock starts when every process is ready.",
        '"of best" compares a strategy with the fastest single process on the same runtime. "in 2017" is the same figure from an article that tried strategies A to G on Node 8.4 and a hard disk. "CPU" is a share of one core.',
        '"stall ms" is the longest time that a 1 ms timer could not run. For F and G, the timer is in the child processes.',
        "Uncached files are evicted before every sample, and a sample counts only if the kernel says that all its bytes came from the disk.",
      ]),
      paragraph(HOW_TO_CHOOSE),
      ...workloads.flatMap(([name, results]) => workload(name, results)),
      ...server(requests),
      ...articleToday(batches),
    ],
  });
}

/** @type {(result: Batch | Server) => number[]} */
export const ratesOf = ({ samples }) =>
  samples.map((s) => ("reads" in s ? s.reads / s.seconds : 1 / Math.max(...s.latencyMs)));
