import { runRounds } from "../measure/rounds.js";
import { busyWarning } from "../report/frame.js";
import { FORMAT, VERSION } from "../results/schema.js";

/** @import { Executor } from "../measure/executor.js" */
/** @import { Plan } from "../measure/rounds.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Suite } from "../suites/suite.js" */

/** Seconds that a check of a writer's bytes usually takes. */
const CHECK_SECONDS = 0.4;

/** @param {Plan} plan @param {number} busy @returns {string[]} */
function forecast({ trials, rounds, atOnce = 1, notes = [] }, busy) {
  const live = trials.filter((trial) => trial.case.state === "ok");
  const checks = new Set(live.filter(({ check }) => check).map((trial) => trial.contender ?? trial))
    .size;
  const seconds = live.reduce(
    (sum, trial) => sum + (rounds * (trial.seconds ?? Number.NaN)) / atOnce,
    checks * CHECK_SECONDS,
  );
  const rough =
    seconds < 100 ? `${Math.ceil(seconds / 5) * 5} seconds` : `${Math.round(seconds / 60)} minutes`;
  return [
    ...[...notes, ...busyWarning(busy)].map((text) => `Warning: ${text}`),
    Number.isNaN(seconds)
      ? "How long this takes depends on the programs. The time left shows once they have run."
      : `This will take about ${rough}.`,
  ];
}

/**
 * Plans a benchmark and runs it.
 * @param {{ name: string, args: string[], operands: string[], options: Record<string, unknown> }} request
 * @param {Suite} suite
 * @param {Executor} executor
 * @returns {Promise<Results>}
 */
export async function measure({ name, args, operands, options }, suite, executor) {
  const { interruption: signal, now } = executor;
  executor.catchSignals();
  try {
    const plan = await (await suite.loadPlanner()).plan(options, executor, operands);
    const started = new Date().toISOString();
    const machine = await executor.describeMachine();
    const load = plan.untimed ? () => ({ before: 0, stolen: 0 }) : await executor.watchLoad();
    if (!plan.quiet) executor.notify(forecast(plan, load().before));
    const progress = plan.quiet ? undefined : executor.startProgress();
    await runRounds(plan, { signal, now, onStep: progress?.show });
    progress?.end();
    return {
      format: FORMAT,
      version: VERSION,
      benchmark: name,
      args,
      started,
      complete: !signal.aborted,
      machine,
      load: load(),
      software: plan.software,
      settings: { rounds: plan.rounds, ...plan.settings },
      notes: plan.notes ?? [],
      baseline: plan.baseline ?? null,
      cases: plan.trials.map((trial) => trial.case),
    };
  } finally {
    await executor.cleanUp();
  }
}
