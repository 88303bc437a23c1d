import { groupBy, heading, paragraph, table } from "../../report/document.js";
import { frame, whyNoFigure } from "../../report/frame.js";
import { interval, times } from "../../report/text.js";
import { READER_BOUND_NOTE, READERS, summarise } from "../../report/throughput.js";

/** @typedef {ReturnType<typeof summarise<import("./suite.js").Case>>} Summary */

/**
 * @param {string} runtime
 * @param {Summary[]} summaries
 * @returns {import("../../report/document.js").Block[]}
 */
function sweep(runtime, summaries) {
  const fastest = Math.max(...summaries.map(({ speed }) => speed ?? 0));
  const points = summaries.flatMap(({ case: { group, facts }, speed }) =>
    speed === undefined
      ? []
      : { series: group, x: facts.blockBytes, y: speed, ringed: facts.picked },
  );
  const rows = groupBy(summaries, (one) => one.case.name).flatMap(([group, members]) => [
    { group },
    ...members.map(({ case: one, speed = 0, speedText, ratio }) => {
      const note = whyNoFigure(one);
      if (note) return { cells: [one.condition], note };
      const against = one.facts.picked ? "picked" : times(ratio);
      return { cells: [one.condition, speedText, against, interval(ratio)], bar: speed / fastest };
    }),
  ]);
  const title = `${runtime}: speed by block size; the ring is the size picked`;
  return [
    heading(runtime),
    ...(points.length > 0
      ? [
          /** @type {const} */ ({
            kind: "lines",
            title,
            x: "block size",
            y: "GiB/s",
            logX: true,
            points,
          }),
        ]
      : []),
    table(["block", "GiB/s", "to picked", "95% interval"], 1, rows),
  ];
}

/** @param {import("../../results/schema.js").Results<import("./suite.js").Case>} run */
export function present(run) {
  const summaries = run.cases.map((one) =>
    summarise(
      one,
      run.cases.find(({ name, facts }) => name === one.name && facts.picked),
    ),
  );
  return frame(run, {
    title: "Block sizes",
    readers: run.cases.map(({ facts }) => facts.reader),
    noisy: summaries.filter(({ noisy }) => noisy).length,
    records: summaries.map(({ record, case: { facts } }) => ({
      ...record,
      block_bytes: facts.blockBytes,
      picked: facts.picked,
    })),
    blocks: [
      paragraph(
        `Each port's own stdout code writes blocks of each size into a default pipe. The size picked is the one that the port itself settled on, in one run with the same reader. ${READERS[`${run.settings.reader}`] ?? ""}`,
      ),
      ...groupBy(summaries, (one) => one.case.runtime).flatMap(([runtime, members]) =>
        sweep(runtime, members),
      ),
      ...(summaries.some(({ readerBound }) => readerBound) ? [paragraph(READER_BOUND_NOTE)] : []),
    ],
  });
}
