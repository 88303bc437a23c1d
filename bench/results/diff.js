// Pairs the cases of two saved runs.
import { caseKey } from "./file.js";
import { geometricMean, unpairedRatio } from "./statistics.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Results } from "./schema.js" */

/** @typedef {"seconds" | "bytes a second" | "lines a second" | "reads a second"} Unit */

/**
 * Returns the unit that a case's own report uses, and a function that turns a rate into that unit.
 * @param {string} benchmark
 * @param {object} sample
 * @returns {{ unit: Unit, of: (rate: number) => number }}
 */
function scaleOf(benchmark, sample) {
  if (benchmark === "lines") return { unit: "lines a second", of: (rate) => rate };
  if ("reads" in sample) return { unit: "reads a second", of: (rate) => rate };
  if (benchmark !== "race" && "bytes" in sample)
    return { unit: "bytes a second", of: (rate) => rate };
  // The samples with no `seconds` are in milliseconds.
  return { unit: "seconds", of: (rate) => ("seconds" in sample ? 1 : 0.001) / rate };
}

/**
 * Returns a case's command without the runtime's file name. Trying another build of a runtime is
 * what diff is for, so that does not count as running another program.
 * @param {Case} result
 */
const programOf = ({ command, runtime }) => (runtime ? command.replace(/^\S+/, "") : command);

/**
 * @param {Results} before
 * @param {Results} after
 * @param {(result: Case) => number[]} ratesOf Gives a rate for each sample. More is faster.
 * @param {number | undefined} floor The value of --fail-below.
 */
export function diffRuns(before, after, ratesOf, floor) {
  const [old, fresh] = [before, after].map(
    ({ cases }) => new Map(cases.map((result) => [caseKey(result), result])),
  );
  /** @param {Case | undefined} result */
  const rates = (result) => (result?.state === "ok" ? ratesOf(result) : []);
  // A shootout samples some cases only once, for a rough figure. That is too little to fail on.
  const hasIntervals = [before, after].every(({ cases }) =>
    cases.some(({ samples }) => samples.length > 1),
  );
  return [...new Map([...(old ?? []), ...(fresh ?? [])])].flatMap(([key, result]) => {
    const earlier = old?.get(key);
    const [was, now] = [rates(earlier), rates(fresh?.get(key))];
    if (was.length === 0 && now.length === 0) return [];
    const ratio = was.length > 0 && now.length > 0 ? unpairedRatio(now, was) : undefined;
    const change = ratio ? "paired" : now.length > 0 ? "added" : "gone";
    const isRough = Boolean(hasIntervals && ratio && !ratio.interval);
    const atBest = ratio?.interval?.[1] ?? ratio?.value ?? Infinity;
    const { unit, of } = scaleOf(after.benchmark, result.samples[0] ?? earlier?.samples[0] ?? {});
    const [oldValue, newValue] = [was, now].map(geometricMean).map((rate) => rate && of(rate));
    const replaced = ratio && earlier && programOf(earlier) !== programOf(result);
    return {
      case: result,
      inBoth: old?.has(key) && fresh?.has(key),
      change,
      ratio,
      fails: floor !== undefined && (change === "gone" || (atBest < floor && !isRough)),
      isRough,
      oldValue,
      newValue,
      unit,
      /** This is set only if the old run used another program. */
      oldCommand: replaced ? earlier.command : undefined,
    };
  });
}

/** @param {Results} run @returns {Map<string, string>} Everything that could explain a change. */
const circumstancesOf = ({ software, machine, settings, baseline }) =>
  new Map(
    [
      ...software.map(({ name, version }) => [name, version]),
      ...Object.entries({ ...machine, ...settings, baseline }),
    ].map(([name, value]) => [`${name}`, `${value}`]),
  );

/**
 * Returns a row for each version or setting that differs: its name, its old value and its new one.
 * @param {Results} before
 * @param {Results} after
 * @returns {string[][]}
 */
export function differences(before, after) {
  const [old, fresh] = [circumstancesOf(before), circumstancesOf(after)];
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .filter((name) => old.get(name) !== fresh.get(name))
    .map((name) => [name, old.get(name) ?? "-", fresh.get(name) ?? "-"]);
}
