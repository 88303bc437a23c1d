import { groupBy } from "../../base/lists.js";
import { heading, list, paragraph } from "../../report/document.js";
import { frame } from "../../report/frame.js";
import { properName } from "../../report/names.js";
import { METHOD, rank, rankingTable, SPEED } from "../../report/ranking.js";
import {
  describeReader,
  markOf,
  readerBoundNote,
  speedOf,
  streamRecord,
} from "../../report/streams.js";

export { ratesOf } from "../../report/streams.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Sized } from "./schema.js" */

/**
 * @param {string} runtime
 * @param {Entry<Sized>[]} entries
 * @returns {Block[]}
 */
function drawRuntime(runtime, entries) {
  const points = entries.flatMap(({ case: { group, facts }, rate }) =>
    rate && !facts.tuned
      ? { series: group, x: facts.blockBytes, y: rate / 2 ** 30, ringed: facts.picked }
      : [],
  );
  const title = `${properName(runtime)}: the ring is the size picked`;
  /** @type {Block} */
  const chart = { kind: "lines", title, x: "block size", y: "GiB/s", logX: true, points };
  return [
    heading(properName(runtime)),
    ...(points.length > 0 ? [chart] : []),
    rankingTable(entries, {
      measure: SPEED,
      baseline: "the size picked",
      groupOf: ({ name }) => name,
      nameOf: ({ condition }) => condition,
      markOf,
    }),
  ];
}

/** @param {Results<Sized>} run */
export function present(run) {
  const entries = groupBy(run.cases, ({ name }) => name).flatMap(([, cases]) =>
    rank(
      cases,
      speedOf,
      cases.find(({ facts }) => facts.picked),
    ),
  );
  return frame(run, {
    title: "Speed by block size",
    readers: run.cases.map(({ facts }) => facts.reader),
    noisy: entries.filter(({ noisy }) => noisy).length,
    records: entries.map((entry) => {
      const { blockBytes, picked, tuned } = entry.case.facts;
      return streamRecord(entry, { block_bytes: tuned ? undefined : blockBytes, picked });
    }),
    blocks: [
      paragraph(
        `Each port's own stdout code writes blocks of each size into a default pipe. The size picked is the one that the port chooses for itself. ${describeReader(`${run.settings.reader}`, run.machine)}`,
      ),
      ...groupBy(entries, (entry) => entry.case.runtime).flatMap(([runtime, members]) =>
        drawRuntime(runtime, members),
      ),
      list([METHOD, ...readerBoundNote(run.cases)]),
    ],
  });
}
