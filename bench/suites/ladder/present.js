// Turns a run of the ladder into a document.
import { groupBy } from "../../base/lists.js";
import { roughly } from "../../base/numbers.js";
import { marginsOf } from "../../report/claims.js";
import { list, paragraph } from "../../report/document.js";
import { frame, identity, labelOf, machineInBrief } from "../../report/frame.js";
import { listed, properName } from "../../report/names.js";
import { fastestFirst, METHOD, rank, rankingTable, SPEED, scaleFor } from "../../report/ranking.js";
import { say } from "../../report/sentences.js";
import {
  COLUMNS,
  costsOf,
  describeReader,
  markOf,
  readerBoundNote,
  readerName,
  speedOf,
  streamRecord,
} from "../../report/streams.js";
import { easyRivalWarning } from "../shootout/old-gnu.js";

export { ratesOf } from "../../report/streams.js";

/** @import { Bar, Bars } from "../../report/document.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Rung } from "./schema.js" */

/** @typedef {Entry<Rung>} Step */

/**
 * These are the ratios to GNU yes (8.01 GiB/s) in Schahriar SaffarShargh's "How fast is yes in
 * Node?" (2017, Node 8). The article gives no figure for its other steps.
 */
const ARTICLE = new Map([
  ["01-console-log", 1 / 10_000],
  ["05-readable", 3.25 / 8.01],
  ["06-readable-cached", 4.67 / 8.01],
]);

/** The lessons' speeds span five powers of ten, and this unit gives the shortest figures for them. */
const MEBIBYTES = { ...SPEED, unitFor: () => /** @type {[string, number]} */ (["MiB/s", 2 ** 20]) };

const DIAMOND = "A diamond shows the ratio to GNU yes in 2017.";

/** @param {{ group: string }} result */
const groupOf = ({ group }) =>
  ARTICLE.has(group) ? `${group} (in 2017: ${Number(ARTICLE.get(group)?.toPrecision(2))}x)` : group;

/** @param {Rung} result @returns {string} The reason that it has no bar, in a word or two. */
function whyNoBar(result) {
  const { stoppedFor } = result.facts;
  if (!stoppedFor) return identity(result).state;
  return stoppedFor === "memory" ? "out of memory" : "stalled";
}

/** @param {Rung[]} cases @returns {string[]} The reasons that are too long to stand in the chart. */
const explainGaps = (cases) =>
  groupBy(
    cases.filter(({ state }) => state !== "ok"),
    ({ state, reason }) => `${state}: ${reason}`,
  ).map(([why]) => `Marked as ${why}.`);

/** @param {string} lesson Such as "05-readable". */
const lessonName = (lesson) => lesson.replace(/^0?(\d+)-/, "$1. ").replaceAll("-", " ");

/**
 * Returns a chart for each runtime. They share one log scale, and each ends with GNU yes.
 * @param {Step[]} entries
 * @param {Results} run
 * @param {string} caption
 * @param {(step: Step) => Pick<Bar, "value" | "range" | "mark">} sizeOf
 * @returns {Bars[]}
 */
function lessonCharts(entries, run, caption, sizeOf) {
  const bars = entries.map((step) => {
    const { runtime, group } = step.case;
    const size = sizeOf(step);
    return {
      ...size,
      label: runtime ? lessonName(group) : labelOf(run, group),
      series: runtime,
      text: size.value ? roughly(size.value) : whyNoBar(step.case),
    };
  });
  const values = bars.flatMap(({ value }) => value || []);
  return [...new Set(bars.flatMap(({ series }) => series || []))].map((runtime) => ({
    kind: "bars",
    title: properName(runtime),
    caption,
    ...(values.length > 0 && { log: true, domain: [Math.min(...values) / 4, Math.max(...values)] }),
    bars: bars.filter(({ series }) => series === runtime || !series),
  }));
}

/**
 * Says how far each runtime climbs, from its first lesson to its fastest, and how the top of the
 * ladder compares with GNU yes. The runtimes are not ranked, because they do not all run the same lessons.
 * @param {Step[]} entries
 * @param {Results} run
 */
function answerOf(entries, run) {
  const gnu = entries.filter(({ isBaseline }) => isBaseline);
  const lessons = entries.filter(({ case: result, rate }) => result.runtime && rate);
  const [fastest] = fastestFirst(lessons);
  /** @param {Entry[]} named */
  const nameOf = (named) =>
    listed(
      named.map(({ case: { runtime, group, name } }) =>
        runtime ? `lesson ${Number.parseInt(group, 10)}` : labelOf(run, name),
      ),
    );
  return groupBy(lessons, (step) => step.case.runtime).flatMap(([runtime, own]) => {
    const top = fastestFirst(own).slice(0, 1);
    const first = own.slice(0, 1).filter((step) => step !== top[0]);
    const claims = [
      ...marginsOf(top, () => first),
      ...marginsOf(
        top.filter((step) => step === fastest),
        () => gnu,
      ),
    ];
    return say(claims, { context: `On ${properName(runtime)}`, nameOf, show: SPEED.show });
  });
}

/** @param {Results<Rung>} run */
export function present(run) {
  const entries = rank(run.cases, speedOf, run.baseline);
  const gnu = entries.find(({ isBaseline }) => isBaseline);
  const reader = `${run.settings.reader}`;
  const { sizeOf } = scaleFor(entries, MEBIBYTES);
  const survived = entries.some(({ case: result, rate }) => result.facts.eatsMemory && rate);

  /** @param {Step} step @returns The speed that the article's ratio to GNU yes would give today. */
  function articleSpeed({ case: { group, runtime } }) {
    const [ratio, speed] = [ARTICLE.get(group), gnu && sizeOf(gnu).value];
    return runtime === "node" && ratio && speed ? ratio * speed : undefined;
  }
  const speeds = lessonCharts(
    entries,
    run,
    `MiB/s through ${readerName(reader)}, on a log scale`,
    (step) => ({
      ...sizeOf(step),
      mark: step.rate && articleSpeed(step),
    }),
  );
  const memory = lessonCharts(entries, run, "peak memory in MiB, on a log scale", (step) => ({
    value: costsOf(step.case).memory,
  }));

  return frame(run, {
    title: "The ladder: from console.log to zero-copy",
    statements: answerOf(entries, run),
    cautions: easyRivalWarning(run, gnu ? [gnu] : []),
    lead: speeds,
    picture: { footer: `${DIAMOND} ${machineInBrief(run)}.` },
    key: [DIAMOND, ...explainGaps(run.cases)],
    readers: run.cases.map(({ facts }) => facts.reader),
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map((entry) =>
      streamRecord(entry, { article_ratio: ARTICLE.get(entry.case.group) }),
    ),
    blocks: [
      paragraph(describeReader(reader, run.machine)),
      ...speeds,
      rankingTable(entries, {
        measure: SPEED,
        baseline: labelOf(run, run.baseline),
        groupOf,
        nameOf: (result) => result.runtime || result.name,
        markOf,
        columns: { "peak MiB": COLUMNS["peak MiB"] },
        log: true,
      }),
      ...memory,
      list([
        METHOD,
        'The bars are on a log scale. The 2017 ratios are from the article "How fast is yes in Node?". Its GNU yes used plain writes, as every version before 9.11 does.',
        ...(survived
          ? [
              "A lesson that warns of eating memory can still show a speed here, because the samples are short. With more time or a slower reader, it can reach the memory cap.",
            ]
          : []),
        ...readerBoundNote(run.cases),
      ]),
    ],
  });
}
