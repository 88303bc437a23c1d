// The commands of compare.sh: measure or load results, then report them.
import { constants } from "node:os";
import { BadInput } from "../errors.js";
import { toTerminal } from "../report/terminal.js";
import { loadResults } from "../results/file.js";
import { baseline, only } from "../suites/common-options.js";
import { SUITES } from "../suites/index.js";
import { selectContenders } from "../suites/select.js";
import { checkExports, EXPORT_OPTIONS, writeExports } from "./exports.js";
import { helpFor } from "./help.js";
import { measure } from "./measure.js";
import { flag } from "./options.js";
import { parseCommandLine } from "./parse.js";

/** @typedef {import("../results/schema.js").Results} Results */
/** @typedef {import("../suites/suite.js").Suite} Suite */
/** @typedef {Parameters<typeof measure>[0]} Request */
/** @typedef {import("./parse.js").Syntax & { run(request: Request): Promise<number> }} Command */

const COMMON_OPTIONS = { ...EXPORT_OPTIONS, help: flag("show this help") };

/**
 * @param {Results} results
 * @param {Request["options"]} options
 * @returns {Promise<boolean>} Whether every file was written.
 */
async function report(results, options) {
  const document = /** @type {Suite} */ (SUITES.get(results.benchmark)).present(results);
  const written = await writeExports(options, results, document);
  const colour = Boolean(process.stdout.isTTY) && !process.env.NO_COLOR;
  process.stdout.write(toTerminal(document, { colour }));
  return written;
}

/** @param {Suite} suite @returns {Command} */
const benchmarkCommand = (suite) => ({
  ...suite,
  options: { ...suite.options, ...COMMON_OPTIONS },
  async run(request) {
    const { options } = request;
    checkExports(options, [options.script, options.stdin, options.expect, ...request.operands]);
    const { executor } = await import("../harness/executor.js");
    const results = await measure(request, suite, executor);
    const written = await report(results, options);
    const { reason } = executor.interruption;
    if (!results.complete) return 128 + Number(Reflect.get(constants.signals, reason));
    if (!written) return 1;
    return (
      suite.statusOf?.(results) ?? Number(results.cases.some(({ state }) => state === "failed"))
    );
  },
});

const NARROWING = { only, baseline };

/**
 * @param {Results} results
 * @param {import("./options.js").Values<typeof NARROWING>} options
 * @returns {Results}
 */
function narrow(results, options) {
  if (options.baseline === undefined && !options.only) return results;
  if (results.benchmark !== "shootout") {
    throw new BadInput(`--baseline and --only need a shootout, and this is ${results.benchmark}`);
  }
  const { baseline, kept } = selectContenders(results.cases, options, results.baseline);
  return { ...results, baseline, cases: kept };
}

/** @type {Command} */
const reportCommand = {
  summary: "draw a saved run again: report FILE.json",
  operands: { usage: "FILE.json", least: 1, most: 1, missing: "a results file" },
  options: { ...NARROWING, ...COMMON_OPTIONS },
  async run({ operands, options }) {
    checkExports(options, operands);
    const results = narrow(loadResults(String(operands[0]), SUITES), options);
    return (await report(results, options)) ? 0 : 1;
  },
};

/** @type {Map<string, Command>} */
export const COMMANDS = new Map();
for (const [name, suite] of SUITES) COMMANDS.set(name, benchmarkCommand(suite));
COMMANDS.set("report", reportCommand);

/**
 * @param {string[]} args
 * @returns {Promise<number>} The exit status.
 */
export async function compare(args) {
  // A reader that leaves early, as `head` does, must not cost the results files.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const { command, ...request } = parseCommandLine(args, COMMANDS);
  if (!request.options.help) return command.run({ ...request, args });
  process.stdout.write(helpFor(request.name, COMMANDS));
  return 0;
}
