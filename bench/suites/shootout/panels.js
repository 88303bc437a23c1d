// Splits a shootout into panels. A panel has the ranked contenders for one reader or one job.
import { groupBy } from "../../base/lists.js";
import { rank, SPEED, timeTaken } from "../../report/ranking.js";
import { readerInBrief, speedOf } from "../../report/streams.js";
import { isEmptyScript, isStream } from "./cases.js";
import { featuredConditions, featuredContenders } from "./featured.js";

/** @import { Results } from "../../results/schema.js" */
/** @import { Stream } from "./schema.js" */

/** @typedef {import("../../report/overview.js").Panel<Stream> & { condition: string }} Panel */

/** @param {Results} run @returns {Panel[]} */
export const panelsOf = (run) =>
  groupBy(run.cases.filter(isStream), ({ condition }) => condition).map(([condition, cases]) => {
    const bytes = cases[0]?.facts.jobBytes;
    return {
      condition,
      title: `${bytes ? "For" : "Through"} ${condition}`,
      note: readerInBrief(condition, run.machine),
      measure: bytes ? timeTaken("time", bytes) : SPEED,
      entries: rank(cases, speedOf, run.baseline),
    };
  });

/** @param {Results} run */
export const emptiesOf = (run) => rank(run.cases.filter(isEmptyScript), (s) => 1 / s.seconds, null);

/** @param {Panel[]} panels @returns {Panel[]} The panels and the rows of the short report. */
export function featuredPanels(panels) {
  const conditions = featuredConditions(panels.map(({ condition }) => condition));
  const cases = panels[0]?.entries.map((entry) => entry.case) ?? [];
  /** @param {string} engine */
  const roundsOf = (engine) =>
    Math.max(0, ...cases.map(({ group, samples }) => (group === engine ? samples.length : 0)));
  // `auto` and `zero-copy` write in the same way, so if one had fewer rounds, it is the one left out.
  // A default run favours `zero-copy`, but one saved by an earlier release favoured `auto`.
  const [fewer = "", more = ""] = ["auto", "zero-copy"].sort((a, b) => roundsOf(a) - roundsOf(b));
  const isUneven = roundsOf(fewer) > 0 && roundsOf(fewer) < roundsOf(more);
  const shown = isUneven ? cases.filter(({ group }) => group !== fewer) : featuredContenders(cases);
  const names = shown.map(({ name }) => name);
  return panels
    .filter(({ condition }) => conditions.includes(condition))
    .map((panel) => ({
      ...panel,
      entries: panel.entries.filter((entry) => entry.isBaseline || names.includes(entry.case.name)),
    }));
}
