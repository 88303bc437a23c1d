// Splits a shootout into panels. A panel has the ranked contenders for one reader or one job.
import { groupBy } from "../../base/lists.js";
import { rank, SPEED, timeTaken } from "../../report/ranking.js";
import { costsOf, readerName, speedOf } from "../../report/streams.js";
import { CONSOLE_LOG, isEmptyScript, isStartUp, isStream } from "./cases.js";

/** @import { Entry, Measure } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Stream } from "./schema.js" */

/** @typedef {{ condition: string, title: string, measure: Measure, entries: Entry<Stream>[] }} Panel */

/** @param {Results} run @returns {Panel[]} */
export const panelsOf = (run) =>
  groupBy(run.cases.filter(isStream), ({ condition }) => condition).map(([condition, cases]) => {
    const bytes = cases[0]?.facts.jobBytes;
    return {
      condition,
      title: `${bytes ? "For" : "Through"} ${readerName(condition)}`,
      measure: bytes ? timeTaken("time", bytes) : SPEED,
      entries: rank(cases, speedOf, run.baseline),
    };
  });

/** @param {Results} run */
export const emptiesOf = (run) => rank(run.cases.filter(isEmptyScript), (s) => 1 / s.seconds, null);

/** @param {Results} run */
export const startsOf = (run) =>
  rank(run.cases.filter(isStartUp), (s) => 1000 / s.firstByteMs, run.baseline);

/**
 * A reader that takes gigabytes a second is not what limits console.log, however busy the small
 * writes keep it.
 * @param {Entry} entry
 */
export const waitsForReader = ({ case: result }) =>
  isStream(result) && result.group !== CONSOLE_LOG && costsOf(result).readerBound;
