// Decides what the full report says below the table of each condition.
import { groupBy } from "../../base/lists.js";
import { marginsOf, standingOf } from "../../report/claims.js";
import { labelOf } from "../../report/frame.js";
import { listed, runtimesOf } from "../../report/names.js";
import { fastestFirst, scaleFor } from "../../report/ranking.js";
import { say } from "../../report/sentences.js";
import { methodOf } from "./methods.js";
import { waitsForReader } from "./panels.js";

/** @import { Entry } from "../../report/ranking.js" */
/** @import { Statement } from "../../report/sentences.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */

/** @param {Entry} entry */
const isPort = (entry) => entry.case.runtime !== "";

/** @param {Panel} panel @returns The wording that gives a figure in the same unit as the table. */
const figuresIn = ({ entries, measure }) => ({
  show: scaleFor(entries, measure).show,
  isTime: measure.isTime,
});

/**
 * Compares the ports with all the other programs at once. If that would leave the baseline out of a
 * claim, the baseline gets claims of its own, since the table's ratios are against it.
 * @param {Entry[]} ports
 * @param {Entry[]} others
 */
export function claimsAgainst(ports, others) {
  const together = marginsOf(ports, () => others);
  const baseline = others.filter(({ isBaseline }) => isBaseline);
  const rest = others.filter(({ isBaseline }) => !isBaseline);
  const namesBaseline = together.every(({ subjects, rivals }) =>
    [...subjects, ...rivals].some(({ isBaseline }) => isBaseline),
  );
  return namesBaseline
    ? together
    : [...marginsOf(ports, () => baseline), ...marginsOf(ports, () => rest)];
}

/**
 * Says how the ports' fastest method compares with the other programs.
 * @param {Panel} panel
 * @param {Results} run
 * @returns {Statement[]}
 */
export function againstOtherPrograms(panel, run) {
  const { title, entries } = panel;
  const others = fastestFirst(entries.filter((entry) => !isPort(entry)));
  // A method that had only a few rounds may come first by luck, and its interval would say little.
  const [fastest] = fastestFirst(entries.filter(isPort)).sort(
    (a, b) => b.samples.length - a.samples.length,
  );
  const ports = entries.filter((entry) => entry.case.group === fastest?.case.group);
  const method = fastest && methodOf(fastest.case);

  /** @param {Entry[]} named */
  function nameOf(named) {
    if (!method || !named.some(isPort))
      return listed(named.map((entry) => labelOf(run, entry.case.name)));
    const isEveryRuntime = named.length > 1 && named.length === ports.length;
    return isEveryRuntime ? method.noun : `${method.noun} on ${runtimesOf(named)}`;
  }
  const claims = fastest ? claimsAgainst(ports, others) : standingOf(others, waitsForReader);
  return say(claims, { ...figuresIn(panel), context: title, nameOf });
}

/**
 * Ranks the runtimes within each method, where they do the same work.
 * @param {Panel} panel
 * @returns {Statement[]}
 */
export const amongRuntimes = (panel) =>
  groupBy(panel.entries, (entry) => entry.case.group).flatMap(([, own]) => {
    const method = own[0] && methodOf(own[0].case);
    if (!method || own.every(({ samples }) => samples.length < 2)) return [];
    return say(standingOf(own, waitsForReader), {
      context: `${panel.title} with ${method.noun}`,
      nameOf: runtimesOf,
      field: "runtime",
      ...figuresIn(panel),
    });
  });
