// The commands of compare.sh.
import { constants } from "node:os";
import { VERSION } from "../../shared/yes/help.js";
import { flag } from "../base/options.js";
import { check } from "../check/command.js";
import { SUITES } from "../suites/index.js";
import { checkExports, print, publish, REPORT_OPTIONS } from "./exports.js";
import { helpFor } from "./help.js";
import { collectResults, measure } from "./measure.js";
import { parseCommandLine } from "./parse.js";
import { startProgress } from "./progress.js";
import { diff, report } from "./saved-runs.js";

/** @import { Syntax } from "../base/options.js" */
/** @import { Executor } from "../measure/executor.js" */
/** @import { Findings } from "../results/schema.js" */
/** @import { Presenter } from "../suites/suite.js" */
/** @import { Command, Invocation } from "./parse.js" */

/**
 * A command that starts programs, and has results to show and save.
 * @param {Syntax & Presenter} declared
 * @param {(invocation: Invocation, executor: Executor) => Promise<Findings>} work
 * @returns {Command}
 */
const running = (declared, work) => ({
  ...declared,
  options: { ...declared.options, ...REPORT_OPTIONS },
  async run(request) {
    const { options, operands } = request;
    checkExports(options, [
      options.script,
      options.stdin,
      options.expect,
      options.watch,
      ...operands,
    ]);
    const { executor } = await import("../measure/executor.js");
    const { interruption } = executor;
    const interrupted = () => 128 + Number(Reflect.get(constants.signals, interruption.reason));
    let results;
    try {
      results = await collectResults(request, executor, () => work(request, executor));
    } catch (error) {
      if (interruption.aborted) return interrupted();
      throw error;
    }
    const written = await publish(options, declared.present(results), results);
    if (!results.complete) return interrupted();
    if (!written) return 1;
    return (
      declared.statusOf?.(results) ?? Number(results.cases.some(({ state }) => state === "failed"))
    );
  },
});

const ABOUT = { help: flag("show this help"), version: flag("show the version") };

/** @type {Map<string, Command>} */
export const COMMANDS = new Map();
for (const [name, suite] of SUITES) {
  COMMANDS.set(
    name,
    running(suite, (request, executor) => measure(request, suite, executor, startProgress)),
  );
}
COMMANDS.set(
  "check",
  running(check, async ({ options, operands }) => (await check.load()).runCheck(options, operands)),
);
COMMANDS.set("report", report).set("diff", diff);
for (const command of COMMANDS.values()) Object.assign(command.options, ABOUT);

/**
 * @param {string[]} args
 * @returns {Promise<number>} The exit status.
 */
export async function compare(args) {
  const { command, ...request } = parseCommandLine(args, COMMANDS);
  const { help, version } = request.options;
  if (!help && !version) return command.run(request);
  return print(help ? helpFor(request.name, COMMANDS) : `compare (yes-ports) ${VERSION}\n`) ? 0 : 1;
}
