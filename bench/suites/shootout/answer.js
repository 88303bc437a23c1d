// Decides which questions the shootout asks of its samples, and how the contenders are named.
import { groupBy } from "../../base/lists.js";
import { marginsOf, standingOf } from "../../report/claims.js";
import { labelOf } from "../../report/frame.js";
import { listed, runtimesOf } from "../../report/names.js";
import { fastestFirst, timeTaken } from "../../report/ranking.js";
import { say } from "../../report/sentences.js";
import { costsOf } from "../../report/streams.js";
import { methodOf, rowNameOf } from "./methods.js";

/** @import { Entry } from "../../report/ranking.js" */
/** @import { Statement } from "../../report/sentences.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */

/** @param {Entry} entry */
const isPort = (entry) => entry.case.runtime !== "";

/** @param {Panel} panel @returns {(entry: Entry) => boolean} */
const waitsForReader =
  ({ entries }) =>
  (entry) =>
    entries.some((one) => one === entry && costsOf(one.case).readerBound);

/**
 * Says how the ports' fastest method compares with the other programs.
 * @param {Panel} panel
 * @param {Results} run
 * @returns {Statement[]}
 */
export function againstOtherPrograms(panel, run) {
  const { title, entries, measure } = panel;
  const others = fastestFirst(entries.filter((entry) => !isPort(entry)));
  const [fastest] = fastestFirst(entries.filter(isPort));
  const ports = entries.filter((entry) => entry.case.group === fastest?.case.group);
  const method = fastest && methodOf(fastest.case);

  /** @param {Entry[]} named */
  function nameOf(named) {
    if (!named.some(isPort)) {
      return named.length > 2 && named.length === others.length && fastest
        ? "each other program"
        : listed(named.map((entry) => labelOf(run, entry.case.name)));
    }
    if (!method?.ranksRuntimes) return listed(named.map((entry) => rowNameOf(entry.case, run)));
    const isEveryRuntime = named.length > 1 && named.length === ports.length;
    return isEveryRuntime ? method.noun : `${method.noun} on ${runtimesOf(named)}`;
  }
  const claims = fastest
    ? marginsOf(ports, () => others)
    : standingOf(others, waitsForReader(panel));
  return say(claims, { context: title, nameOf, show: measure.show });
}

/**
 * Ranks the runtimes within each method, where they do the same work.
 * @param {Panel} panel
 * @returns {Statement[]}
 */
export const amongRuntimes = (panel) =>
  groupBy(panel.entries, (entry) => entry.case.group).flatMap(([, own]) => {
    const method = own[0] && methodOf(own[0].case);
    if (!method?.ranksRuntimes) return [];
    return say(standingOf(own, waitsForReader(panel)), {
      context: `${panel.title} with ${method.noun}`,
      nameOf: runtimesOf,
      show: panel.measure.show,
    });
  });

/**
 * Returns one start-up for each runtime. It is that of the default engine, unless that was left out.
 * @template {Entry} E
 * @param {E[]} starts
 */
export function usualStarts(starts) {
  const ports = starts.filter((entry) => isPort(entry) && entry.rate);
  return ports.filter((entry) => entry.case.group === ports[0]?.case.group);
}

/** @param {Entry[]} starts @returns {Statement[]} */
export const atStartUp = (starts) =>
  say(standingOf(usualStarts(starts)), {
    context: "Comparing the runtimes' start-up",
    nameOf: runtimesOf,
    show: timeTaken("time").show,
  });

/**
 * The answer sets the ports against the other programs under each featured condition. It then ranks
 * the runtimes under the first.
 * @param {Panel[]} featured
 * @param {Results} run
 */
export const answerOf = (featured, run) => [
  ...featured.flatMap((panel) => againstOtherPrograms(panel, run)),
  ...featured.slice(0, 1).flatMap(amongRuntimes),
];
