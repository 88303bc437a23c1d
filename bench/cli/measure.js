import { runRounds } from "../measure/rounds.js";
import { busyWarning } from "../report/frame.js";
import { FORMAT, VERSION } from "../results/format.js";

/** @import { Executor } from "../measure/executor.js" */
/** @import { Plan } from "../measure/rounds.js" */
/** @import { Findings, Results } from "../results/schema.js" */
/** @import { Suite } from "../suites/suite.js" */
/** @import { Invocation } from "./parse.js" */
/** @import { startProgress } from "./progress.js" */

/** A check of a writer's bytes usually takes this many seconds. */
const CHECK_SECONDS = 0.4;

/** @param {Plan} plan @param {number} busy @returns {string[]} */
function forecast({ trials, rounds, atOnce = 1, notices = [] }, busy) {
  const live = trials.filter((trial) => trial.case.state === "ok");
  const checks = new Set(live.filter(({ check }) => check).map((trial) => trial.contender ?? trial))
    .size;
  const seconds = live.reduce(
    (sum, trial) => sum + ((trial.rounds ?? rounds) * (trial.seconds ?? Number.NaN)) / atOnce,
    checks * CHECK_SECONDS,
  );
  const rough =
    seconds < 100 ? `${Math.ceil(seconds / 5) * 5} seconds` : `${Math.round(seconds / 60)} minutes`;
  return [
    ...notices.map((text) => `Warning: ${text}`),
    ...busyWarning(busy).map((text) => `Warning: ${text} Close other programs.`),
    Number.isNaN(seconds)
      ? "How long this takes depends on the programs. The time left is shown once they have run."
      : `This will take about ${rough}.`,
  ];
}

/**
 * Plans a benchmark and runs it.
 * @param {Invocation} invocation
 * @param {Suite} suite
 * @param {Executor} executor
 * @param {typeof startProgress} showProgress
 * @returns {Promise<Findings>}
 */
export async function measure({ operands, options }, suite, executor, showProgress) {
  const { interruption: signal, now } = executor;
  const plan = await (await suite.loadPlanner()).plan(options, executor, operands);
  const load = plan.untimed ? () => ({ before: 0, stolen: 0 }) : await executor.watchLoad();
  if (!plan.quiet) executor.notify(forecast(plan, load().before));
  const progress = plan.quiet ? undefined : showProgress();
  await runRounds(plan, { signal, now, onStep: progress?.show });
  progress?.end();
  return {
    load: load(),
    software: plan.software,
    settings: { rounds: plan.rounds, ...plan.settings },
    notes: plan.notes ?? [],
    baseline: plan.baseline ?? null,
    cases: plan.trials.map((trial) => trial.case),
  };
}

/**
 * Does a command's work, cleans up after it, and adds what every results file has.
 * @param {Invocation} invocation
 * @param {Executor} executor
 * @param {() => Promise<Findings>} work
 * @returns {Promise<Results>}
 */
export async function collectResults({ name, args }, executor, work) {
  executor.catchSignals();
  try {
    const started = new Date().toISOString();
    const machine = await executor.describeMachine();
    const {
      load = { before: 0, stolen: 0 },
      software = [],
      baseline = null,
      settings,
      notes,
      cases,
    } = await work();
    const complete = !executor.interruption.aborted;
    const header = /** @type {const} */ ({
      format: FORMAT,
      version: VERSION,
      benchmark: name,
      args,
      started,
      complete,
    });
    return { ...header, machine, load, software, settings, notes, baseline, cases };
  } finally {
    await executor.cleanUp();
  }
}
