import { groupBy } from "../../base/lists.js";
import { heading, list, paragraph } from "../../report/document.js";
import { frame } from "../../report/frame.js";
import { properName } from "../../report/names.js";
import { METHOD, rank, rankingTable, SPEED, versus } from "../../report/ranking.js";
import {
  describeReader,
  markOf,
  readerBoundNote,
  speedOf,
  streamRecord,
} from "../../report/streams.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Sized } from "./schema.js" */

/**
 * Compares each block size with the size that the port picked.
 * @param {Sized[]} cases The cases of one runtime and engine.
 */
function sweep(cases) {
  const entries = rank(cases, speedOf, null);
  const picked = entries.find((entry) => entry.case.facts.picked);
  return entries.map((entry) => ({
    ...entry,
    isBaseline: entry === picked,
    ratio: picked && entry !== picked ? versus(entry, picked) : undefined,
    picked: picked?.case,
  }));
}

/**
 * @param {string} runtime
 * @param {ReturnType<typeof sweep>} entries
 * @returns {Block[]}
 */
function drawRuntime(runtime, entries) {
  const points = entries.flatMap(({ case: { group, facts }, rate }) =>
    rate && !facts.tuned
      ? { series: group, x: facts.blockBytes, y: rate / 2 ** 30, ringed: facts.picked }
      : [],
  );
  const title = `${properName(runtime)}: the ring is the size picked`;
  const chart = /** @type {const} */ ({
    kind: "lines",
    title,
    x: "block size",
    y: "GiB/s",
    logX: true,
    points,
  });
  return [
    heading(runtime),
    ...(points.length > 0 ? [chart] : []),
    rankingTable(entries, {
      measure: SPEED,
      baseline: "the size picked",
      groupOf: ({ name }) => name,
      nameOf: ({ condition, facts }) => (facts.tuned ? "its own choice" : condition),
      markOf,
    }),
  ];
}

/** @param {Results<Sized>} run */
export function present(run) {
  const entries = groupBy(run.cases, ({ name }) => name).flatMap(([, cases]) => sweep(cases));
  return frame(run, {
    title: "Speed by block size",
    readers: run.cases.map(({ facts }) => facts.reader),
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map((entry) => {
      const { blockBytes, picked, tuned } = entry.case.facts;
      return streamRecord(entry, entry.picked, {
        block_bytes: tuned ? undefined : blockBytes,
        picked,
      });
    }),
    blocks: [
      paragraph(
        `Each port's own stdout code writes blocks of each size into a default pipe. The size picked is the one that the port chooses for itself, and the row 'its own choice' runs the port as it comes. ${describeReader(`${run.settings.reader}`, run.machine) ?? ""}`,
      ),
      ...groupBy(entries, (entry) => entry.case.runtime).flatMap(([runtime, members]) =>
        drawRuntime(runtime, members),
      ),
      list([METHOD, ...readerBoundNote(run.cases)]),
    ],
  });
}

/** @type {(result: Sized) => number[]} */
export const ratesOf = ({ samples }) => samples.map(speedOf);
