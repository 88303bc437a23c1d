import { runRounds } from "../harness/rounds.js";
import { FORMAT, VERSION } from "../results/schema.js";

/**
 * Plans a benchmark and runs it.
 * @param {{ name: string, args: string[], operands: string[], options: Record<string, unknown> }} request
 * @param {import("../suites/suite.js").Suite} suite
 * @param {import("../harness/executor.js").Executor} executor
 * @returns {Promise<import("../results/schema.js").Results>}
 */
export async function measure({ name, args, operands, options }, suite, executor) {
  const { interruption: signal, now } = executor;
  executor.catchSignals();
  try {
    const plan = await (await suite.loadPlanner()).plan(options, executor, operands);
    const started = new Date().toISOString();
    const machine = await executor.describeMachine();
    const load = plan.untimed ? () => ({ before: 0, stolen: 0 }) : await executor.watchLoad();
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
