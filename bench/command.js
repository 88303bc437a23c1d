import { constants } from "node:os";
import { BENCHMARKS } from "./benchmarks.js";
import { BadInput } from "./errors.js";
import { helpFor } from "./help.js";
import { parseOptions } from "./options.js";
import { checkOutputs, writeOutputs } from "./outputs.js";
import { toTerminal } from "./report/terminal.js";
import { loadResults, newResults } from "./results.js";
import { describeMachine, watchLoad } from "./run/machine.js";
import { interruption, stopAll } from "./run/processes.js";
import { runRounds, selectContenders } from "./run/rounds.js";

/** @typedef {import("./results.js").Results} Results */

/**
 * @param {import("./results.js").BenchmarkName} name
 * @param {import("./options.js").Options} options
 * @param {string[]} args
 */
async function measure(name, options, args) {
  const signal = interruption();
  try {
    const plan = await (await BENCHMARKS[name].planner()).plan(options);
    const results = newResults(name, args, describeMachine(), plan);
    const load = await watchLoad();
    await runRounds(plan, signal);
    return { ...results, load: load(), complete: !signal.aborted };
  } finally {
    await stopAll();
  }
}

/**
 * @param {Results} results
 * @param {import("./options.js").Options} options
 * @returns {Promise<boolean>} Whether every file was written.
 */
async function report(results, options) {
  const document = BENCHMARKS[results.benchmark].present(results);
  const written = await writeOutputs(options, results, document);
  const colour = Boolean(process.stdout.isTTY) && !process.env.NO_COLOR;
  process.stdout.write(toTerminal(document, { colour }));
  return written;
}

/**
 * Applies --baseline and --only to a saved run.
 * @param {Results} results
 * @param {import("./options.js").Options} options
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

/**
 * measure -> results -> report.
 * @param {string[]} args
 * @returns {Promise<number>} The exit status.
 */
export async function compare(args) {
  // A reader that leaves early, as `head` does, must not cost the results files.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const { command, file, options } = parseOptions(args);
  if (options.help) {
    process.stdout.write(helpFor(command));
    return 0;
  }
  checkOutputs(options, file ?? options.script);

  if (command === "report") {
    const results = narrow(loadResults(String(file)), options);
    return (await report(results, options)) ? 0 : 1;
  }

  const results = await measure(command, options, args);
  const written = await report(results, options);
  if (!results.complete) return 128 + Number(Reflect.get(constants.signals, interruption().reason));
  return written && !results.cases.some(({ state }) => state === "failed") ? 0 : 1;
}
