import { figure } from "../../base/numbers.js";
import { list, paragraph } from "../../report/document.js";
import { frame, identity, labelOf } from "../../report/frame.js";
import { factor, properName, rounded } from "../../report/lead.js";
import { fastestFirst, METHOD, rank, rankingTable, SPEED } from "../../report/ranking.js";
import {
  COLUMNS,
  costsOf,
  describeReader,
  markOf,
  readerBoundNote,
  speedOf,
  streamRecord,
} from "../../report/streams.js";
import { oldGnuNote } from "../shootout/verdict.js";

/** @import { Results } from "../../results/schema.js" */
/** @import { Rung } from "./schema.js" */

/**
 * Ratios to GNU yes (8.01 GiB/s) in Schahriar SaffarShargh's "How fast is yes in Node?" (2017,
 * Node 8). Its text gives no figure for the other steps.
 */
const ARTICLE = new Map([
  ["01-console-log", 1 / 10_000],
  ["05-readable", 3.25 / 8.01],
  ["06-readable-cached", 4.67 / 8.01],
]);

/** @param {{ group: string }} one */
const groupOf = ({ group }) =>
  ARTICLE.has(group) ? `${group} (in 2017: ${Number(ARTICLE.get(group)?.toPrecision(2))}x)` : group;

/** @param {Rung} result */
const absent = (result) =>
  result.state === "stopped" ? "stopped: it only queues" : identity(result).state;

/** @typedef {import("../../report/ranking.js").Entry<Rung>} Step */

/** @param {string} lesson Such as "05-readable". */
const lessonName = (lesson) => lesson.replace(/^0?(\d+)-/, "$1. ").replaceAll("-", " ");

/** @param {Step[]} entries @param {string} baseline @returns {string[]} */
function verdictOf(entries, baseline) {
  const lessons = entries.filter(({ case: result, rate }) => result.runtime && rate);
  const [top] = fastestFirst(lessons);
  const foot = lessons.find((entry) => entry.case.runtime === top?.case.runtime);
  if (!top || !foot?.rate) return [];
  /** @param {Step} step */
  const number = (step) => Number.parseInt(step.case.group, 10);
  const climb =
    foot === top ? "" : `: ${factor(top.rate / foot.rate)} times lesson ${number(foot)}`;
  const peer = top.ratio
    ? `${climb ? ", and" : ":"} ${factor(top.ratio.value)} times ${baseline}`
    : "";
  return [
    `The fastest is lesson ${number(top)} on ${properName(top.case.runtime)}${climb}${peer}.`,
  ];
}

/** @param {Results<Rung>} run */
export function present(run) {
  const entries = rank(run.cases, speedOf, run.baseline);
  const gnu = entries.find(({ isBaseline }) => isBaseline);
  const baseline = labelOf(run, run.baseline);
  const survived = entries.some(({ case: result, rate }) => result.facts.eatsMemory && rate);

  return frame(run, {
    title: "The ladder: from console.log to zero-copy",
    verdict: verdictOf(entries, baseline),
    cautions: oldGnuNote(run),
    lead: {
      kind: "bars",
      title: `Through ${run.settings.reader}`,
      axis: "speed, on a log scale",
      log: true,
      bars: entries.map(({ case: result, rate }) => ({
        label: result.runtime ? lessonName(result.group) : baseline,
        series: result.runtime,
        value: rate && rate / 2 ** 30,
        text: rate ? rounded(SPEED.show(rate)) : absent(result),
      })),
    },
    readers: run.cases.map(({ facts }) => facts.reader),
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map((entry) =>
      streamRecord(entry, gnu?.case, { article_ratio: ARTICLE.get(entry.case.group) }),
    ),
    blocks: [
      paragraph(describeReader(`${run.settings.reader}`, run.machine) ?? ""),
      {
        kind: "bars",
        title: `Speed, and ratio to ${baseline} (◆ the ratio in 2017)`,
        axis: "GiB/s, log scale",
        log: true,
        bars: entries.map(({ case: result, rate, ratio, isBaseline }) => {
          const then = ARTICLE.get(result.group);
          return {
            label: result.name,
            series: result.runtime,
            value: rate && rate / 2 ** 30,
            mark: then && rate && gnu?.rate && (then * gnu.rate) / 2 ** 30,
            text: rate ? `${figure(isBaseline ? 1 : ratio?.value)}x` : absent(result),
          };
        }),
      },
      rankingTable(entries, {
        measure: SPEED,
        baseline,
        groupOf,
        nameOf: (result) => result.runtime || result.name,
        markOf,
        columns: { "peak MiB": COLUMNS["peak MiB"] },
        log: true,
      }),
      {
        kind: "bars",
        title: "Peak memory",
        axis: "MiB, log scale",
        log: true,
        bars: run.cases.map((result) => {
          const { memory } = costsOf(result);
          return {
            label: result.name,
            series: result.runtime,
            value: memory,
            text: memory?.toFixed(0) ?? absent(result),
          };
        }),
      },
      list([
        METHOD,
        'The bars are on a log scale. The 2017 ratios are from the article "How fast is yes in Node?", against a GNU yes that used plain writes, as those before 9.11 do.',
        ...(survived
          ? [
              "A lesson that warns of eating memory, and shows a speed here, lasted through its short samples. It can still reach the cap with time or a slower reader.",
            ]
          : []),
        ...readerBoundNote(run.cases),
      ]),
    ],
  });
}

/** @type {(result: Rung) => number[]} */
export const ratesOf = ({ samples }) => samples.map(speedOf);
