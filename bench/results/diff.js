// Pairs the cases of two saved runs.
import { caseKey } from "./file.js";
import { unpairedRatio } from "./statistics.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Results } from "./schema.js" */

/**
 * @param {Results} before
 * @param {Results} after
 * @param {(result: Case) => number[]} ratesOf More is faster.
 * @param {number | undefined} floor From --fail-below.
 */
export function diffRuns(before, after, ratesOf, floor) {
  const [old, fresh] = [before, after].map(
    ({ cases }) => new Map(cases.map((result) => [caseKey(result), result])),
  );
  /** @param {Case | undefined} result */
  const rates = (result) => (result?.state === "ok" ? ratesOf(result) : []);
  return [...new Map([...(old ?? []), ...(fresh ?? [])])].flatMap(([key, result]) => {
    const [was, now] = [rates(old?.get(key)), rates(fresh?.get(key))];
    if (was.length === 0 && now.length === 0) return [];
    const ratio = was.length > 0 && now.length > 0 ? unpairedRatio(now, was) : undefined;
    const change = ratio ? "paired" : now.length > 0 ? "added" : "gone";
    const fails =
      floor !== undefined && (change === "gone" || (ratio?.interval?.[1] ?? Infinity) < floor);
    return { case: result, stillListed: fresh?.has(key), change, ratio, fails };
  });
}

/** @param {Results} run @returns {Map<string, string>} All that could explain a change. */
const circumstancesOf = ({ software, machine, settings, baseline }) =>
  new Map(
    [
      ...software.map(({ name, version }) => [name, version]),
      ...Object.entries({ ...machine, ...settings, baseline }),
    ].map(([name, value]) => [`${name}`, `${value}`]),
  );

/** @param {Results} before @param {Results} after @returns {string[][]} [what, before, after] */
export function differences(before, after) {
  const [old, fresh] = [circumstancesOf(before), circumstancesOf(after)];
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .filter((name) => old.get(name) !== fresh.get(name))
    .map((name) => [name, old.get(name) ?? "-", fresh.get(name) ?? "-"]);
}
