import { resolve } from "node:path";
import { BadInput } from "../../base/errors.js";
import { AFTER_DASHES } from "../../base/options.js";
import { shellWords } from "../../base/shell.js";
import { trial } from "../../measure/rounds.js";
import { USER_ENV } from "../../process/child.js";
import { authorCommand, recorded, refuseDuplicates, versionsOf } from "../../process/commands.js";
import { prepareInput, requireReadable } from "../../process/input.js";
import { selectContenders } from "../select.js";

/** @import { Executor } from "../../measure/executor.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Runtime } from "../../process/commands.js" */
/** @import { Raced } from "./schema.js" */
/** @import { Options } from "./suite.js" */

/** @param {string} name @param {string} command */
const inShell = (name, command) => ({ name, command, argv: ["/bin/sh", "-c", command] });

/**
 * Names each command by its text, and adds a number if that name is taken. A command may race itself,
 * which shows how noisy the machine is.
 * @param {string[]} commands
 * @param {{ name: string }[]} others
 */
function bareCommands(commands, others) {
  const taken = new Set(others.map(({ name }) => name));
  return commands.map((command) => {
    let name = command;
    for (let n = 2; taken.has(name); n++) name = `${command} #${n}`;
    taken.add(name);
    return inShell(name, command);
  });
}

/**
 * Returns an entrant for each script on each runtime. If there is only one script, an entrant is named
 * for its runtime alone, so that diff can pair it with a run of another script.
 * @param {string[]} scripts
 * @param {string[]} args
 * @param {Runtime[]} runtimes
 */
const onRuntimes = (scripts, args, runtimes) =>
  scripts.flatMap((script) =>
    runtimes.map((runtime) => ({
      ...(scripts.length > 1
        ? { name: `${script} on ${runtime.name}`, group: script }
        : { name: runtime.name }),
      runtime: runtime.name,
      missing: runtime.missing,
      command: recorded([...authorCommand(runtime, script), ...args]),
      argv: [...authorCommand(runtime, resolve(script)), ...args],
    })),
  );

/**
 * @param {Options} options
 * @param {Executor} executor
 * @param {string[]} commands
 * @returns {Promise<Plan<Raced>>}
 */
export async function plan(options, executor, commands) {
  const { add = [], quick, [AFTER_DASHES]: args = [] } = options;
  const { "any-output": anyOutput = false, "expect-status": status = 0 } = options;
  const scripts = [...new Set(options.script)];
  if (scripts.length === 0) {
    if (args.length > 0)
      throw new BadInput(
        "what follows -- goes to a --script, and there is none. To race commands, quote each: race 'COMMAND' 'COMMAND'",
      );
    if (add.length + commands.length === 0)
      throw new BadInput(
        "race needs --add NAME=COMMAND, --script FILE or commands: race 'COMMAND' 'COMMAND'",
      );
    if (options.runtime) throw new BadInput("--runtime needs --script");
  }
  if (commands.some((command) => command.trim() === ""))
    throw new BadInput("a command to race is empty");
  for (const script of scripts) requireReadable(script, "--script");
  const input = await prepareInput(options.stdin, { piped: false });
  const runtimes = scripts.length > 0 ? await executor.findRuntimes(options.runtime) : [];

  const named = [
    ...add.map(({ name, value }) => inShell(name, value)),
    ...onRuntimes(scripts, args, runtimes),
  ];
  refuseDuplicates(named, "--add");
  const all = [...bareCommands(commands, named), ...named];
  const chosen = selectContenders(all, options, null);
  const baseline =
    chosen.baseline ??
    chosen.kept.find((entrant) => !("missing" in entrant && entrant.missing))?.name;
  // The baseline is checked first, and so its output is the one that the others must match.
  const kept = chosen.kept.toSorted(
    (a, b) => Number(b.name === baseline) - Number(a.name === baseline),
  );

  const entrant = executor.startRace({
    sameOutput: !anyOutput,
    status,
    stdin: input.path,
    env: USER_ENV,
  });
  return {
    trials: kept.map(({ argv, ...label }) =>
      trial({ ...label, condition: "a pipe", facts: {} }, entrant(label.name, argv)),
    ),
    rounds: options.rounds ?? (quick ? 3 : 10),
    baseline,
    software: versionsOf(runtimes),
    settings: {
      ...(scripts.length > 0 && {
        [scripts.length > 1 ? "scripts" : "script"]: scripts.join(", "),
      }),
      ...(args.length > 0 && { arguments: shellWords(args) }),
      ...(status !== 0 && { "expected status": status }),
      outputs: anyOutput ? "not compared" : "compared",
    },
    notes: input.notes,
    notices: chosen.notices,
  };
}
