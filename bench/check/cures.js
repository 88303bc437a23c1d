// Tries register on a command's findings, and says truly what came of it.

import { sum } from "simple-statistics";
import { endsAsUsual } from "../probe/symptoms.js";
import { KIND_NAMES } from "../process/commands.js";
import { damageOf } from "./compare-output.js";
import { experimentsFor } from "./experiments.js";
import { FINDINGS, levelOf } from "./findings.js";
import { verdictOf } from "./judge.js";
import { isDeno, withPreload } from "./preload.js";
import { profileOf } from "./profile.js";
import { recordReference } from "./readers.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Kind } from "../process/commands.js" */
/** @import { Experiment } from "./experiments.js" */
/** @import { FindingName, Verdict } from "./findings.js" */
/** @import { InsideReport } from "./inside.js" */
/** @import { Observed } from "./judge.js" */
/** @import { Command } from "./readers.js" */
/** @import { Cure } from "./schema.js" */

/**
 * @typedef {object} Trials
 * @property {Kind[]} kinds The runtimes that took a preload.
 * @property {string[]} handles The signals for which it has a handler.
 * @property {number} unsent Bytes that Deno's short writes lost.
 * @property {boolean} isDeno
 * @property {Partial<Record<"register" | "finish", { words: string, file: Recording, runs: Observed["runs"] }>>} tried
 */

const MODULES = {
  register: "shared/stdout/register.js",
  finish: "shared/stdout/register/finish.js",
};
export const LEAVES = "a reader that leaves a pipe";

/** @param {Verdict} verdict */
const isRight = ({ findings, notTested }) =>
  !notTested && findings.every(({ name }) => levelOf(name) === "note");

/**
 * @param {Observed} observed
 * @param {FindingName} name
 * @returns {Experiment | undefined} Of the first kind that shows it, the last: it is hardest to cure there.
 */
function hardestFor(observed, name) {
  const showing = experimentsFor(observed).filter((experiment) =>
    verdictOf(experiment, observed).findings.some((finding) => finding.name === name),
  );
  const [first] = showing;
  // register changes neither how input is read, nor what a terminal has, nor what a helper inherits.
  if (first && name === "hangs" && observed.runs[first.title]?.end?.heldOpen) return undefined;
  if (!first || first.reader === "input" || first.reader === "terminal" || levelOf(name) === "note")
    return undefined;
  return showing.findLast(
    ({ reader, route }) => reader === first.reader && route.watched === first.route.watched,
  );
}

/**
 * @param {Command} command
 * @param {Observed} observed
 * @param {Parameters<typeof recordReference>[1]} limits Of a run into a file.
 * @returns {Promise<{ trials?: Trials }>}
 */
export async function tryCures(command, observed, limits) {
  const titles = new Set(FINDINGS.map((name) => hardestFor(observed, name)?.title));
  const experiments = experimentsFor(observed);
  const wanted = experiments.filter(({ title }) => titles.has(title));
  const deno = isDeno(command);
  if (wanted.length === 0 && !deno) return {};

  const inside = await recordReference(
    withPreload(command, KIND_NAMES, "bench/check/inside.js").command,
    limits,
  );
  /** @type {InsideReport[]} */
  const reports = `${inside.errors.start}`
    .split("\n")
    .filter((line) => /^\{"yesPorts":\{[^{}]*\}\}$/.test(line))
    .map((line) => JSON.parse(line).yesPorts);
  const kinds = [...new Set(reports.flatMap((report) => ("kind" in report ? report.kind : [])))];
  /** @type {Trials} */
  const trials = {
    kinds,
    isDeno: deno,
    handles: [...new Set(reports.flatMap((report) => ("handles" in report ? report.handles : [])))],
    unsent: sum(reports.map((report) => ("unsent" in report ? report.unsent : 0))),
    tried: {},
  };
  if (wanted.length === 0 || kinds.length === 0) return { trials };

  // Where the reader leaves, register/finish may suit it better. That goes first, as it leaves no work half done.
  const leaving = experiments.filter(
    ({ title, notTested }) => title === LEAVES && !notTested && profileOf(observed.references).ends,
  );
  const plans = /** @type {const} */ ([
    [
      "finish",
      wanted
        .filter(({ reader }) => reader === "leaves")
        .concat(leaving)
        .slice(0, leaving.length),
    ],
    ["register", wanted],
  ]);
  for (const [name, chosen] of plans) {
    if (chosen.length === 0 || (name === "finish" && !mayLoseWork(observed, wanted))) continue;
    const { command: preloaded, words } = withPreload(command, kinds, MODULES[name]);
    const file = await recordReference(preloaded, limits);
    /** @type {Observed["runs"]} */
    const runs = {};
    for (const { title, record } of chosen) runs[title] = await record(preloaded);
    trials.tried[name] = { words, file, runs };
  }
  return { trials };
}

/**
 * @param {Observed} observed
 * @param {Experiment[]} wanted
 * @returns {boolean} Whether an end with 141 would cut work short: it finishes today, or its fault is there.
 */
function mayLoseWork({ runs, references }, wanted) {
  const left = runs[LEAVES];
  return (
    wanted.some(({ reader }) => reader === "leaves") ||
    (left?.end !== undefined && endsAsUsual(left, references))
  );
}

/**
 * @param {Observed} observed
 * @param {FindingName} name
 * @param {string} input The redirection of the command as shown.
 * @returns {Cure}
 */
export function cureOf(observed, name, input) {
  const { trials, references, runs } = observed;
  const experiment = hardestFor(observed, name);
  const { register, finish } = trials?.tried ?? {};
  const recording = experiment && register?.runs[experiment.title];
  if (!experiment || !register || !recording) {
    const unreached = experiment && trials?.isDeno && trials.kinds.length === 0;
    return {
      state: "not tried",
      ...(unreached && { why: "Deno takes a preload only as a flag of `deno run`" }),
    };
  }
  /** @param {Recording} file A run that gives the reference's output shows that the command still works. */
  const works = (file) =>
    !damageOf(file, observed.intoFile ?? observed) && (!file.end || endsAsUsual(file, references));
  const verdict = experiment.judge(recording);
  const line = register.words + input;
  if (!works(register.file))
    return {
      state: "not cured",
      line,
      why: "a file no longer got the same output and status",
    };
  if (!isRight(verdict))
    return {
      state: "not cured",
      line,
      why: `it gave ${verdict.findings.map((finding) => finding.name).join(", ")}`,
    };

  const finishes =
    finish &&
    works(finish.file) &&
    experimentsFor(observed).every(({ title, judge }) => {
      const run = finish.runs[title];
      return !run || (isRight(judge(run)) && endsAsUsual(run, references));
    });
  /** @type {NonNullable<Cure["costs"]>} */
  const costs = [];
  if (experiment.reader === "leaves" || mayLoseWork(observed, [])) costs.push("skips-clean-up");
  if (trials?.handles.length) costs.push("blocks-signals");
  if (Object.values(runs).some((run) => Object(run).answered > 0)) costs.push("may-deadlock");
  return { state: "cured", line, costs, ...(finishes && { finishLine: finish.words + input }) };
}
