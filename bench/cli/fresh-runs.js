// This file runs the commands that start programs, and then shows and saves their results.
import { AFTER_DASHES } from "../base/options.js";
import { check } from "../check/command.js";
import { executor } from "../measure/executor.js";
import { interruptedStatus } from "../process/cleanup.js";
import { checkExports, publish } from "./exports.js";
import { collectResults, measure } from "./measure.js";
import { startProgress } from "./progress.js";

/** @import { Findings } from "../results/schema.js" */
/** @import { ResultKind, Suite } from "../suites/suite.js" */
/** @import { Invocation } from "./parse.js" */

/**
 * @param {Invocation} request
 * @param {ResultKind} kind
 * @param {() => Promise<Findings>} work
 */
async function runAndPublish(request, kind, work) {
  const { options, operands } = request;
  const { script, stdin, expect, watch, [AFTER_DASHES]: passed } = options;
  checkExports(options, [script, stdin, expect, watch, passed, operands].flat());
  const { interruption } = executor;
  let results;
  try {
    results = await collectResults(request, executor, work);
  } catch (error) {
    if (interruption.aborted) return interruptedStatus();
    throw error;
  }
  const { present, statusOf } = await kind.loadPresenter();
  const written = await publish(options, present(results), results);
  if (!results.complete) return interruptedStatus();
  if (!written) return 1;
  return statusOf?.(results) ?? Number(results.cases.some(({ state }) => state === "failed"));
}

/** @param {Invocation} request @param {Suite} suite */
export const runSuite = (request, suite) =>
  runAndPublish(request, suite, () => measure(request, suite, executor, startProgress));

/** @param {Invocation} request */
export const runCheckCommand = (request) =>
  runAndPublish(request, check, async () =>
    (await check.loadRunner()).runCheck(request.options, request.operands),
  );
