// The commands that read saved runs: report and diff.
import { BadInput } from "../base/errors.js";
import { between, nonEmpty, option } from "../base/options.js";
import { check } from "../check/command.js";
import { presentDiff } from "../report/diff.js";
import { diffRuns } from "../results/diff.js";
import { loadResults } from "../results/file.js";
import { baseline, only } from "../suites/common-options.js";
import { SUITES } from "../suites/index.js";
import { selectContenders } from "../suites/select.js";
import { isEmptyScript } from "../suites/shootout/cases.js";
import { checkExports, publish, REPORT_OPTIONS } from "./exports.js";

/** @import { Values } from "../base/options.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Presenter } from "../suites/suite.js" */
/** @import { Command } from "./parse.js" */

/** @type {Map<string, Presenter>} By the `benchmark` of a results file. */
export const PRESENTERS = new Map(SUITES);
PRESENTERS.set("check", check);

/** @param {Results} results */
export const presenterOf = ({ benchmark }) => /** @type {Presenter} */ (PRESENTERS.get(benchmark));

const NARROWING = {
  only,
  baseline,
  reader: option(
    "NAME",
    nonEmpty,
    "keep one panel: pv, pv-C, drain, socket, tcp, start-up, or any other by its name",
  ),
};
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

/** @type {Command} */
export const report = {
  summary: "draw a saved run again: report FILE.json",
  operands: { usage: "FILE.json", least: 1, most: 1, missing: "a results file" },
  options: { ...NARROWING, ...REPORT_OPTIONS },
  async run({ operands, options }) {
    checkExports(options, operands);
    const results = narrow(loadResults(String(operands[0]), PRESENTERS), options);
    return (await publish(options, presenterOf(results).present(results), results)) ? 0 : 1;
  },
};

const { json, ...DOCUMENT_OPTIONS } = REPORT_OPTIONS;

/** @type {Command} */
export const diff = {
  summary: "compare two saved runs: diff OLD.json NEW.json",
  operands: { usage: "OLD.json NEW.json", least: 2, most: 2, missing: "two results files" },
  statuses: "0; 1 if a case fails --fail-below; 2 for bad input",
  options: {
    "fail-below": option(
      "RATIO",
      between(0.001, 1000, { whole: false }),
      "fail if a case's whole interval of new speed over old is below this, or a case no longer runs",
    ),
    ...DOCUMENT_OPTIONS,
  },
  async run({ operands, options }) {
    checkExports(options, operands);
    const [before, after] = /** @type {[Results, Results]} */ (
      operands.map((path) => loadResults(path, PRESENTERS))
    );
    if (before.benchmark !== after.benchmark) {
      throw new BadInput(
        `${operands[0]} is a run of ${before.benchmark}, and ${operands[1]} of ${after.benchmark}`,
      );
    }
    const { ratesOf } = presenterOf(after);
    if (!ratesOf)
      throw new BadInput(`diff needs a timed benchmark, and ${after.benchmark} is not one`);
    const floor = /** @type {number | undefined} */ (options["fail-below"]);
    const changes = diffRuns(before, after, ratesOf, floor);
    const written = await publish(options, presentDiff(before, after, changes, floor), undefined);
    return written && !changes.some(({ fails }) => fails) ? 0 : 1;
  },
};
