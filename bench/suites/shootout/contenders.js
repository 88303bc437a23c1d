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
 * @property {{ name: string, group: string, runtime: string, command: string, missing?: string | undefined }} label
 * @property {string[]} argv
 * @property {EngineName} [engine]
 * @property {string[] | undefined} [driver] A command that reports whether an engine that needs FFI
 *   can run on this machine.
 */

/**
 * @param {Options} options
 * @param {{ name: string, path: string, missing?: string }} gnu
 * @param {Runtime[]} runtimes
 * @param {boolean} withConsoleLog
 * @returns {(Contender & { name: string })[]}
 */
export function listContenders({ line, add = [] }, gnu, runtimes, withConsoleLog) {
  const operands = line === undefined ? [] : line.startsWith("-") ? ["--", line] : [line];
  const other = { group: "others", runtime: "" };
  const gnuArgv = [gnu.path, ...operands];
  /** @type {Contender[]} */
  const all = [
    {
      label: { ...other, name: gnu.name, command: recorded(gnuArgv), missing: gnu.missing },
      argv: gnuArgv,
    },
    ...add.map(({ name, value }) => {
      const command = `${value} ${shellWords(operands)}`.trim();
      return { label: { ...other, name, command }, argv: ["/bin/sh", "-c", command] };
    }),
    ...ENGINE_NAMES.flatMap((engine) =>
      runtimes.map((runtime) => {
        const { name, missing } = runtime;
        const argv = portCommand(runtime, engine, operands);
        const command = recorded(argv);
        const needsFfi = ENGINES[engine].ffi === "required";
        return {
          label: { name: `${name} ${engine}`, group: engine, runtime: name, command, missing },
          argv,
          engine,
          driver: needsFfi ? driverCommand(runtime, { engine, line: "y" }) : undefined,
        };
      }),
    ),
    ...(withConsoleLog ? runtimes : []).map((runtime) => {
      const { name, missing } = runtime;
      const args = line === undefined ? [] : ["--line", line];
      const argv = scriptCommand(runtime, "bench/suites/shootout/console-log.js", { args });
      const label = { name: `${name} ${CONSOLE_LOG}`, group: CONSOLE_LOG, runtime: name, missing };
      return { label: { ...label, command: recorded(argv) }, argv };
    }),
  ];
  refuseDuplicates(
    all.map(({ label }) => label.name),
    "--add",
  );
  return all.map((contender) => ({ ...contender, name: contender.label.name }));
}
