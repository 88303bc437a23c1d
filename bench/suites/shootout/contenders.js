// Lists the contenders in the shootout.
import { ENGINE_NAMES, ENGINES } from "../../../shared/repeat/engines.js";
import { shellWords } from "../../base/shell.js";
import { driverCommand } from "../../measure/driver-command.js";
import { portCommand, recorded, refuseDuplicates, scriptCommand } from "../../process/commands.js";
import { CONSOLE_LOG } from "./cases.js";

/** @import { EngineName } from "../../../shared/repeat/engines.js" */
/** @import { Runtime } from "../../process/commands.js" */
/** @import { Options } from "./suite.js" */

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {string} group A port's group is its engine.
 * @property {string} runtime
 * @property {string} command
 * @property {string | undefined} [missing]
 * @property {string[]} argv
 * @property {EngineName} [engine]
 * @property {string[]} [driver] A command that reports whether an engine that needs FFI
 *   can run on this machine.
 */

const CONSOLE_LOG_LOOP = "bench/suites/shootout/console-log.js";

/** @param {Runtime} runtime @param {string} group @param {string[]} argv @returns {Contender} */
function onRuntime({ name, missing }, group, argv) {
  return { name: `${name} ${group}`, group, runtime: name, command: recorded(argv), missing, argv };
}

/**
 * @param {Options} options
 * @param {{ name: string, path: string, missing?: string }} gnu
 * @param {Runtime[]} runtimes
 * @param {boolean} withConsoleLog
 * @returns {Contender[]}
 */
export function listContenders({ line, add = [] }, gnu, runtimes, withConsoleLog) {
  const operands = line === undefined ? [] : line.startsWith("-") ? ["--", line] : [line];
  const other = { group: "others", runtime: "" };
  const gnuArgv = [gnu.path, ...operands];
  const args = line === undefined ? [] : ["--line", line];
  const all = [
    { ...other, name: gnu.name, command: recorded(gnuArgv), missing: gnu.missing, argv: gnuArgv },
    ...add.map(({ name, value }) => {
      const command = `${value} ${shellWords(operands)}`.trim();
      return { ...other, name, command, argv: ["/bin/sh", "-c", command] };
    }),
    ...ENGINE_NAMES.flatMap((engine) =>
      runtimes.map((runtime) => ({
        ...onRuntime(runtime, engine, portCommand(runtime, engine, operands)),
        engine,
        ...(ENGINES[engine].ffi === "required" && {
          driver: driverCommand(runtime, { engine, line: "y" }),
        }),
      })),
    ),
    ...(withConsoleLog ? runtimes : []).map((runtime) =>
      onRuntime(runtime, CONSOLE_LOG, scriptCommand(runtime, CONSOLE_LOG_LOOP, { args })),
    ),
  ];
  refuseDuplicates(all, "--add");
  return all;
}
