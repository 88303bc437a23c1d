// Looks inside a JavaScript command, and runs it again with `register` where that might cure it.
import { sum } from "simple-statistics";
import { recordReference } from "../../probe/reference.js";
import { KIND_NAMES } from "../../process/commands.js";
import { areAlike, experimentsToCure, finishesUnread } from "../judge/cures.js";
import { judgeFile } from "../judge/file.js";
import { verdictOf } from "../judge/verdict.js";
import { LEAVES } from "../plan.js";
import { profileOf } from "../profile.js";
import { recordExperiment } from "./experiment.js";
import { isDeno, withPreload } from "./preload.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Kind } from "../../process/commands.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { Check } from "./controls.js" */
/** @import { Observed } from "./observe.js" */

/** @typedef {{ kind: Kind } | { handles: string } | { unsent: number }} InsideReport A line that inside.cjs prints. */

/**
 * @typedef {object} Trials
 * @property {Kind[]} kinds The runtimes that took a preload.
 * @property {string[]} handles The signals for which the command has a handler.
 * @property {number} unsent The bytes that Deno's short writes lost.
 * @property {boolean} isDeno
 * @property {Partial<Record<"register" | "finish", { words: string, file: Recording, runs: Observed["runs"] }>>} tried
 */

const INSIDE = "bench/check/observe/inside.cjs";
const MODULES = {
  register: { esm: "shared/stdout/register.js", cjs: "shared/stdout/cjs/register.cjs" },
  finish: { esm: "shared/stdout/register/finish.js", cjs: "shared/stdout/cjs/finish.cjs" },
};

/** @param {Check} check @returns {Promise<Trials>} */
async function lookInside({ command, limits }) {
  const preloaded = withPreload(command, KIND_NAMES, { esm: INSIDE, cjs: INSIDE });
  const { errors } = await recordReference(preloaded.command, limits);
  /** @type {InsideReport[]} */
  const reports = `${errors.start}`
    .split("\n")
    .filter((line) => /^\{"yesPorts":\{[^{}]*\}\}$/.test(line))
    .map((line) => JSON.parse(line).yesPorts);
  return {
    kinds: [...new Set(reports.flatMap((report) => ("kind" in report ? report.kind : [])))],
    isDeno: isDeno(command),
    handles: [...new Set(reports.flatMap((report) => ("handles" in report ? report.handles : [])))],
    unsent: sum(reports.map((report) => ("unsent" in report ? report.unsent : 0))),
    tried: {},
  };
}

/** @param {Check} check @param {Trials} trials @param {keyof MODULES} name @param {Experiment[]} experiments */
async function tryModule({ command, limits, observed }, trials, name, experiments) {
  const { command: preloaded, words } = withPreload(command, trials.kinds, MODULES[name]);
  const file = await recordReference(preloaded, limits);
  /** @type {Observed["runs"]} */
  const runs = {};
  for (const experiment of experiments)
    runs[experiment.id] = await recordExperiment(preloaded, experiment, observed);
  trials.tried[name] = { words, file, runs };
}

/** @param {Check} check Its `observed` gains the trials. */
export async function tryCures(check) {
  const { command, observed } = check;
  const chosen = [...experimentsToCure(observed).values()];
  // A reader that leaves takes little time, and a cure may work for a socket but not for a pipe.
  const wanted = observed.plan.filter((experiment) =>
    chosen.some(
      (other) =>
        other === experiment ||
        (other.reader === "leaves" && areAlike(other, experiment) && observed.runs[experiment.id]),
    ),
  );
  // The advice about input depends on the runtime too.
  const misreads = observed.plan.some(
    (experiment) => experiment.feed && verdictOf(experiment, observed).findings.length > 0,
  );
  if (wanted.length === 0 && !misreads && !judgeFile(observed) && !isDeno(command)) return;
  const trials = await lookInside(check);
  observed.trials = trials;
  if (wanted.length === 0 || trials.kinds.length === 0) return;

  // `register` ends a command when its reader leaves, so `register/finish` may suit this one better.
  // It is tried first, because it leaves no work half done.
  const leaving =
    wanted.find(({ reader }) => reader === "leaves") ??
    (finishesUnread(observed) ? observed.plan.find(({ id }) => id === LEAVES) : undefined);
  if (leaving && profileOf(observed.references).ends)
    await tryModule(check, trials, "finish", [leaving]);
  await tryModule(check, trials, "register", wanted);
}
