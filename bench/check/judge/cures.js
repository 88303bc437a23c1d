// Decides where `register` is worth trying, and says what came of the trial.
import { endsAsUsual } from "../../probe/symptoms.js";
import { levelOf } from "../findings.js";
import { LEAVES } from "../plan.js";
import { baselineOn } from "./baseline.js";
import { compareOutput } from "./output.js";
import { verdictOf } from "./verdict.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Cost, Cure, FindingName, Verdict } from "../findings.js" */
/** @import { Observed } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */

/** @param {Verdict} verdict */
const isRight = ({ findings, notTested }) =>
  !notTested && findings.every(({ name }) => levelOf(name) === "note");

/** @param {Recording["end"]} end */
const isBrokenPipe = (end) => end?.status === 141 || end?.signal === "SIGPIPE";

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
 * @param {Experiment} experiment
 * @param {FindingName} name A finding of that experiment.
 * @returns {Cure}
 */
export function cureOf(observed, experiment, name) {
  const { inside, references, runs, plan, trials: { register, finish } = {} } = observed;
  const chosen = inside?.kinds.length ? experimentsToCure(observed).get(name) : undefined;
  if (!chosen || !areAlike(chosen, experiment)) return { state: "not tried" };
  if (!register?.runs[chosen.id]) {
    const isDenied = inside?.mayNotRead && !observed.relapse;
    return { state: "not tried", why: isDenied ? { kind: "may-not-read" } : undefined };
  }
  /** @param {Recording} file A run into a file, which shows whether the command still works. */
  const works = (file) =>
    !compareOutput(file, baselineOn(undefined, observed)).damage &&
    (!file.end || endsAsUsual(file, references));
  const failed = plan
    .filter((tried) => areAlike(tried, experiment) && register.runs[tried.id])
    .map((tried) => verdictOf(tried, observed, register.runs[tried.id]))
    .find((verdict) => !isRight(verdict));
  const { preload } = register;
  if (!works(register.file)) return { state: "not cured", preload };
  if (failed) return { state: "not cured", preload, gave: failed.findings.map(({ name }) => name) };

  // A command's own `error` listener still decides how it ends, so only a run can show this cost.
  const isCutShort = Object.entries(register.runs).some(
    ([id, { end }]) => isBrokenPipe(end) && !isBrokenPipe(runs[id]?.end),
  );
  const finishes =
    isCutShort &&
    finish &&
    works(finish.file) &&
    plan.every((tried) => {
      const left = finish.runs[tried.id];
      return !left || (isRight(verdictOf(tried, observed, left)) && endsAsUsual(left, references));
    });
  /** @type {Cost[]} */
  const costs = [];
  if (isCutShort) costs.push("skips-clean-up");
  if (inside?.handles.length) costs.push("blocks-signals");
  if (Object.values(runs).some(({ answered }) => answered)) costs.push("may-deadlock");
  return { state: "cured", preload, costs, finish: finishes ? finish.preload : undefined };
}
