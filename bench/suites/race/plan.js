import { resolve } from "node:path";
import { BadInput } from "../../base/errors.js";
import { trial } from "../../measure/rounds.js";
import { USER_ENV } from "../../process/child.js";
import { authorCommand, recorded, refuseDuplicates, versionsOf } from "../../process/commands.js";
import { prepareInput, requireReadable } from "../../process/input.js";
import { selectContenders } from "../select.js";

/** @import { Executor } from "../../measure/executor.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Raced } from "./schema.js" */
/** @import { Options } from "./suite.js" */

/**
 * @param {Options} options
 * @param {Executor} executor
 * @returns {Promise<Plan<Raced>>}
 */
export async function plan(options, executor) {
  const { add = [], script, quick, "any-output": anyOutput = false } = options;
  if (add.length === 0 && !script)
    throw new BadInput("race needs --add NAME=COMMAND or --script FILE");
  if (options.runtime && !script) throw new BadInput("--runtime needs --script");
  if (script) requireReadable(script, "--script");
  const input = await prepareInput(options.stdin, { piped: false });
  const runtimes = script ? await executor.findRuntimes(options.runtime) : [];

  const all = [
    ...add.map(({ name, value }) => ({ name, command: value, argv: ["/bin/sh", "-c", value] })),
    ...runtimes.map((runtime) => ({
      name: runtime.name,
      runtime: runtime.name,
      missing: runtime.missing,
      command: recorded(authorCommand(runtime, String(script))),
      argv: authorCommand(runtime, resolve(String(script))),
    })),
  ];
  refuseDuplicates(
    all.map(({ name }) => name),
    "--add",
  );
  const chosen = selectContenders(all, options, null);
  const baseline =
    chosen.baseline ??
    chosen.kept.find((entrant) => !("missing" in entrant && entrant.missing))?.name;
  // The baseline is checked first, and so its output is the one that the others must match.
  const kept = chosen.kept.toSorted(
    (a, b) => Number(b.name === baseline) - Number(a.name === baseline),
  );

  const entrant = executor.startRace({ sameOutput: !anyOutput, stdin: input.path, env: USER_ENV });
  return {
    trials: kept.map(({ argv, ...label }) =>
      trial({ ...label, condition: "a pipe", facts: {} }, entrant(label.name, argv)),
    ),
    rounds: options.rounds ?? (quick ? 3 : 10),
    baseline,
    software: versionsOf(runtimes),
    settings: { outputs: anyOutput ? "not compared" : "compared" },
    notes: [...input.notes, ...chosen.notes],
  };
}
