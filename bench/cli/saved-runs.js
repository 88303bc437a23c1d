// This file runs the two commands that read saved runs: report and diff.
import { BadInput } from "../base/errors.js";
import { itemAt } from "../base/lists.js";
import { presentDiff } from "../report/diff.js";
import { diffRuns } from "../results/diff.js";
import { damaged, loadResults } from "../results/file.js";
import { RESULT_KINDS } from "../suites/index.js";
import { selectContenders } from "../suites/select.js";
import { isEmptyScript } from "../suites/shootout/cases.js";
import { checkExports, publish } from "./exports.js";

/** @import { Values } from "../base/options.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { ResultKind } from "../suites/suite.js" */
/** @import { NARROWING } from "./command.js" */
/** @import { Invocation } from "./parse.js" */

/** @param {string} path */
export async function openResults(path) {
  const results = await loadResults(path, RESULT_KINDS);
  const kind = /** @type {ResultKind} */ (RESULT_KINDS.get(results.benchmark));
  const presenter = await kind.loadPresenter();
  // A schema lets an amount be 0, but no speed can be worked out from one.
  for (const [i, result] of results.cases.entries()) {
    const at =
      presenter.ratesOf?.(result).findIndex((rate) => !(rate > 0 && rate < Infinity)) ?? -1;
    if (at >= 0) throw damaged(path, ["cases", i, "samples", at], "a time or a count is 0");
  }
  return { results, presenter };
}

const PANELS = new Map(
  Object.entries({ "pv-C": "pv -C", socket: "a Unix socket", tcp: "loopback TCP" }),
);

/** @param {Results} results @param {string} reader @returns {Results} */
function onePanel(results, reader) {
  const wanted = PANELS.get(reader) ?? reader;
  const conditions = [...new Set(results.cases.map(({ condition }) => condition))];
  if (!conditions.includes(wanted))
    throw new BadInput(`--reader: this run has no '${reader}', only: ${conditions.join(", ")}`);
  const isJob = results.cases.some(
    ({ condition, facts }) => condition === wanted && "jobBytes" in facts,
  );
  return {
    ...results,
    cases: results.cases.filter(
      (result) => result.condition === wanted || (isJob && isEmptyScript(result)),
    ),
  };
}

/**
 * @param {Results} whole
 * @param {Values<typeof NARROWING>} options
 * @returns {Results}
 */
export function narrow(whole, options) {
  const results = options.reader === undefined ? whole : onePanel(whole, options.reader);
  if (options.baseline === undefined && !options.only) return results;
  if (!["shootout", "race"].includes(results.benchmark)) {
    throw new BadInput(
      `--baseline and --only need a shootout or a race, and this is ${results.benchmark}`,
    );
  }
  const empties = results.benchmark === "shootout" ? results.cases.filter(isEmptyScript) : [];
  const contenders = results.cases.filter((result) => !empties.some((empty) => empty === result));
  const { baseline, kept } = selectContenders(contenders, options, results.baseline);
  const cases = [
    ...kept,
    ...empties.filter(({ runtime }) => kept.some((result) => result.runtime === runtime)),
  ];
  return { ...results, baseline, cases };
}

/** @param {Invocation} invocation */
export async function report({ operands, options }) {
  checkExports(options, operands);
  const { results: whole, presenter } = await openResults(itemAt(operands, 0));
  const results = narrow(whole, options);
  return (await publish(options, presenter.present(results), results)) ? 0 : 1;
}

/** @param {Invocation} invocation */
export async function diff({ operands, options }) {
  checkExports(options, operands);
  const { results: before } = await openResults(itemAt(operands, 0));
  const {
    results: after,
    presenter: { ratesOf },
  } = await openResults(itemAt(operands, 1));
  if (before.benchmark !== after.benchmark) {
    throw new BadInput(
      `${operands[0]} is a run of ${before.benchmark}, and ${operands[1]} of ${after.benchmark}`,
    );
  }
  if (!ratesOf)
    throw new BadInput(`diff needs a timed benchmark, and ${after.benchmark} is not one`);
  const floor = /** @type {number | undefined} */ (options["fail-below"]);
  const changes = diffRuns(before, after, ratesOf, floor);
  const written = await publish(options, presentDiff(before, after, changes, floor), undefined);
  return written && !changes.some(({ fails }) => fails) ? 0 : 1;
}
