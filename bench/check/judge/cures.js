// Decides where `register` is worth trying, and says what came of the trial.
import { endsAsUsual } from "../../probe/symptoms.js";
import { levelOf } from "../findings.js";
import { LEAVES } from "../plan.js";
import { baselineOn } from "./baseline.js";
import { compareOutput } from "./output.js";
import { verdictOf } from "./verdict.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { FindingName, Verdict } from "../findings.js" */
/** @import { Observed } from "../observe/observe.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { Cure } from "../schema.js" */

/** @param {Verdict} verdict */
const isRight = ({ findings, notTested }) =>
  !notTested && findings.every(({ name }) => levelOf(name) === "note");

/** @param {Experiment} a @param {Experiment} b @returns {boolean} True if a cure that is tried on one speaks for the other. */
export const areAlike = (a, b) => a.reader === b.reader && a.route.watched === b.route.watched;

/**
 * Chooses one experiment for each finding that `register` might cure. Of several alike it takes the
 * last, where a cure is hardest. `register` changes neither how input is read, nor what a terminal
 * offers, nor what a helper process inherits.
 * @param {Observed} observed
 * @returns {Map<FindingName, Experiment>}
 */
export function experimentsToCure(observed) {
  /** @type {Map<FindingName, Experiment>} */
  const chosen = new Map();
  for (const experiment of observed.plan.filter(({ feed }) => !feed)) {
    for (const { name, cause } of verdictOf(experiment, observed).findings) {
      if (
        areAlike(chosen.get(name) ?? experiment, experiment) &&
        levelOf(name) !== "note" &&
        cause !== "held-open"
      )
        chosen.set(name, experiment);
    }
  }
  return chosen;
}

/** @param {Observed} observed @returns {boolean} True if the command finishes its work when its reader leaves. */
export const finishesUnread = ({ runs: { [LEAVES]: left }, references }) =>
  left?.end !== undefined && endsAsUsual(left, references);

/**
 * @param {Observed} observed
 * @param {Experiment} experiment The one on which the cure was to be tried.
 * @param {string} input The redirection of the command's input, as it is shown.
 * @returns {Cure}
 */
export function cureOf(observed, experiment, input) {
  const { trials, references, runs, plan } = observed;
  const { register, finish } = trials?.tried ?? {};
  if (!register?.runs[experiment.id]) {
    const unreached = trials?.isDeno && trials.kinds.length === 0;
    return {
      state: "not tried",
      ...(unreached && { why: "Deno takes a preload only as a flag of `deno run`" }),
    };
  }
  /** @param {Recording} file A run into a file, which shows whether the command still works. */
  const works = (file) =>
    !compareOutput(file, baselineOn(undefined, observed)).damage &&
    (!file.end || endsAsUsual(file, references));
  const failed = plan
    .filter((tried) => areAlike(tried, experiment) && register.runs[tried.id])
    .map((tried) => verdictOf(tried, observed, register.runs[tried.id]))
    .find((verdict) => !isRight(verdict));
  const line = register.words + input;
  if (!works(register.file))
    return { state: "not cured", line, why: "a file no longer got the same output and status" };
  if (failed)
    return {
      state: "not cured",
      line,
      why: `it gave ${failed.findings.map(({ name }) => name).join(", ")}`,
    };

  const finishes =
    finish &&
    works(finish.file) &&
    plan.every((tried) => {
      const left = finish.runs[tried.id];
      return !left || (isRight(verdictOf(tried, observed, left)) && endsAsUsual(left, references));
    });
  /** @type {NonNullable<Cure["costs"]>} */
  const costs = [];
  if (experiment.reader === "leaves" || finishesUnread(observed)) costs.push("skips-clean-up");
  if (trials?.handles.length) costs.push("blocks-signals");
  if (Object.values(runs).some(({ answered }) => answered)) costs.push("may-deadlock");
  return { state: "cured", line, costs, ...(finishes && { finishLine: finish.words + input }) };
}
