// Records the lessons that docs/replay.html shows, and prints the results file:
//   node scripts/record-replay.js >docs/runs/replay.json && npm run figures
import { groupBy, itemAt } from "../bench/base/lists.js";
import { collectResults } from "../bench/cli/measure.js";
import { executor } from "../bench/measure/executor.js";
import { runRounds } from "../bench/measure/rounds.js";
import { runtimesFor, versionsOf } from "../bench/process/commands.js";
import { planTake } from "../bench/suites/backpressure/plan.js";
import { followScript } from "../bench/suites/backpressure/script.js";
import { Take } from "../bench/suites/backpressure/take.js";
import { findProgram } from "../bench/suites/lessons.js";
import { SCENES } from "./replay-scenes.js";

/** @import { Invocation } from "../bench/cli/parse.js" */
/** @import { Runtime } from "../bench/process/commands.js" */

/** The reader stalls for this many seconds, which is long enough to read three lanes. */
const STALL = 4;
/** A lesson that ends is read this many bytes at a time, so that its queue takes about two seconds to empty. */
const SLOW_STEP = 512;

/** @param {import("./replay-scenes.js").CourseScene} scene @param {Runtime[]} runtimes */
async function record({ lesson, args }, runtimes) {
  const program = findProgram(lesson);
  const { endless } = program;
  const trials = await planTake(
    program,
    runtimesFor(program, runtimes),
    async (recorders) => {
      const take = new Take(recorders, "stall");
      if (!endless) take.perStep = SLOW_STEP;
      await followScript(take, { seconds: STALL, endless });
      return take.stop();
    },
    args,
  );
  const plan = { trials, rounds: 1, atOnce: trials.length, software: [], settings: {} };
  await runRounds(plan, { signal: executor.interruption, now: executor.now });
  const cases = trials.map((trial) => trial.case);
  const bad = cases.find(({ samples }) => samples.length === 0);
  if (bad) throw new Error(`${bad.name} was not recorded: ${bad.reason || "interrupted"}`);
  return cases;
}

const invocation = /** @type {Invocation} */ ({ name: "backpressure", args: ["--watch"] });
const results = await collectResults(invocation, executor, async () => {
  const runtimes = await executor.findRuntimes();
  const cases = [];
  // Some scenes look again at an earlier scene's recording.
  for (const [, alike] of groupBy(SCENES, ({ lesson, args }) => `${lesson} ${args}`))
    cases.push(...(await record(itemAt(alike, 0), runtimes)));
  const settings = { mode: "watch", "seconds of stall": STALL };
  return { cases, settings, notes: [], software: versionsOf(runtimes) };
});
process.stdout.write(`${JSON.stringify(results)}\n`, () => process.exit());
