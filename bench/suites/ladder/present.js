import { groupBy, list, paragraph, table } from "../../report/document.js";
import { frame, identity, whyNoFigure } from "../../report/frame.js";
import { figure, interval, times } from "../../report/text.js";
import { READER_BOUND_NOTE, READERS, summarise } from "../../report/throughput.js";

/**
 * Ratios to GNU yes (8.01 GiB/s) in Schahriar SaffarShargh's "How fast is yes in Node?" (2017,
 * Node 8). Its text gives no figure for the other steps.
 * @type {Record<string, number>}
 */
const ARTICLE = {
  "01-console-log": 1 / 10_000,
  "05-readable": 3.25 / 8.01,
  "06-readable-cached": 4.67 / 8.01,
};

/** @param {import("../../results/schema.js").Results<import("./suite.js").Case>} run */
export function present(run) {
  const baseline = run.cases.find(({ name }) => name === run.baseline);
  const summaries = run.cases.map((one) => summarise(one, baseline));
  const logs = summaries.flatMap(({ speed }) => (speed ? Math.log10(speed) : []));
  const floor = Math.min(...logs) - 0.3;

  const rows = groupBy(summaries, (one) => one.case.group).flatMap(([lesson, members]) => [
    { group: ARTICLE[lesson] ? `${lesson} (in 2017: ${figure(ARTICLE[lesson])}x)` : lesson },
    ...members.map(({ case: one, speed = 0, speedText, ratio, memory }) => {
      const note = whyNoFigure(one);
      const name = one.runtime || one.name;
      if (note) return { cells: [name], note };
      return {
        cells: [
          name,
          speedText,
          one === baseline ? "baseline" : times(ratio),
          interval(ratio),
          memory?.toFixed(0) ?? "-",
        ],
        bar: (Math.log10(speed) - floor) / (Math.max(...logs) - floor),
      };
    }),
  ]);

  const baseSpeed = summaries.find((one) => one.case === baseline)?.speed;
  /** @param {import("../../results/schema.js").Case} one */
  const place = (one) => ({ label: one.name, series: one.runtime });
  /** @param {import("../../results/schema.js").Case} one */
  const absent = (one) =>
    one.state === "stopped" ? "stopped at the memory cap" : identity(one).state;

  return frame(run, {
    title: "The ladder: from console.log to zero-copy",
    readers: run.cases.map(({ facts }) => facts.reader),
    noisy: summaries.filter(({ noisy }) => noisy).length,
    records: summaries.map(({ record }) => ({ ...record, article_ratio: ARTICLE[record.group] })),
    blocks: [
      paragraph(READERS[`${run.settings.reader}`] ?? ""),
      {
        kind: "bars",
        title: `Speed, and ratio to ${run.baseline} (◆ the ratio in 2017)`,
        axis: "GiB/s, log scale",
        log: true,
        bars: summaries.map(({ case: one, speed, ratio }) => {
          const then = ARTICLE[one.group];
          return {
            ...place(one),
            value: speed,
            mark: then && speed && baseSpeed && then * baseSpeed,
            text: speed ? `${figure(one === baseline ? 1 : ratio?.value)}x` : absent(one),
          };
        }),
      },
      table(["", "GiB/s", "ratio", "95% interval", "peak MiB"], 1, rows),
      {
        kind: "bars",
        title: "Peak memory",
        axis: "MiB, log scale",
        log: true,
        bars: summaries.map(({ case: one, memory }) => ({
          ...place(one),
          value: memory,
          text: memory?.toFixed(0) ?? absent(one),
        })),
      },
      list([
        'The bars are on a log scale. The 2017 ratios are from the article "How fast is yes in Node?", against a GNU yes that used plain writes, as 9.1 still does.',
        "A lesson that warns of eating memory, and shows a speed here, lasted through its short samples. It can still reach the cap with time or a slower reader.",
        READER_BOUND_NOTE,
      ]),
    ],
  });
}
