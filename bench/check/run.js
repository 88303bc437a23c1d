// Runs a check: it records the command, judges the recordings, and renders the findings.
import { createReadStream } from "node:fs";
import { BadInput, causeOf } from "../base/errors.js";
import { size } from "../base/numbers.js";
import { shellLine } from "../base/shell.js";
import { cleanText } from "../base/text.js";
import { blankCase } from "../measure/case.js";
import { startCapture } from "../probe/capture.js";
import { OUTPUT_CAP, TIMEOUT } from "../probe/reference.js";
import { USER_ENV } from "../process/child.js";
import { interruption } from "../process/cleanup.js";
import { recorded } from "../process/commands.js";
import { prepareInput } from "../process/input.js";
import { record } from "./conduct/record.js";
import { judge } from "./judge/check.js";
import { PIPED_IN } from "./report/present.js";
import { render } from "./report/render.js";

/** @import { Output } from "../probe/capture.js" */
/** @import { Command } from "../probe/reference.js" */
/** @import { Findings } from "../results/schema.js" */
/** @import { Options } from "./command.js" */
/** @import { Check } from "./schema.js" */

const NO_INPUT = " </dev/null";

/** @param {string} path */
async function readExpected(path) {
  const capture = startCapture();
  let bytes = 0;
  try {
    for await (const chunk of createReadStream(path)) {
      bytes += chunk.length;
      if (bytes > OUTPUT_CAP) throw new Error(`it is over ${size(OUTPUT_CAP)}`);
      capture.add(chunk);
    }
  } catch (error) {
    throw new BadInput(`--expect: cannot read ${path}: ${causeOf(error)}`);
  }
  return capture.result();
}

/** @param {string} what */
export const announce = (what) =>
  console.error(cleanText(`${what} will be run several times, and must be safe to repeat.`));

/**
 * Checks a command, and returns the report that is saved.
 * @param {Command} command
 * @param {object} settings
 * @param {string[]} settings.typed The command as its user would type it.
 * @param {string} [settings.input] The redirection of its input, as it is shown.
 * @param {string | undefined} [settings.expectedFile] The file that `expected` was read from.
 * @param {number} [settings.timeout] The seconds that a reference run may take.
 * @param {Output | undefined} [settings.expected]
 * @param {number | undefined} [settings.stall] The shortest stall, in seconds.
 * @param {boolean} [settings.cures] False if no module is to be loaded into the command.
 */
export async function checkCommand(
  command,
  { typed, input = NO_INPUT, expectedFile, ...settings },
) {
  const observed = await record(command, { timeout: TIMEOUT, ...settings });
  return render(judge(observed), { argv: typed, input, expected: expectedFile });
}

/**
 * @param {Options} options
 * @param {string[]} argv
 * @returns {Promise<Findings<Check>>}
 */
export async function runCheck(
  { stdin, expect, strict = false, ignore = [], "fail-on": failOn, timeout = TIMEOUT },
  argv,
) {
  if (argv[0] === "") throw new BadInput("the command's name is empty");
  const expected = expect === undefined ? undefined : await readExpected(expect);
  if (stdin === undefined) announce("The command");
  const input = await prepareInput(stdin, { piped: true });
  if (stdin !== undefined) announce("The command");
  const name = recorded(argv);
  const result = blankCase({
    name,
    command: name,
    condition: "check",
    facts: { strict, ignored: ignore, failOn },
  });
  const command = { argv, env: USER_ENV, stdin: input.path };
  const samples = await checkCommand(command, {
    typed: argv,
    input: input.named ? ` <${shellLine([input.named])}` : input.path ? "" : NO_INPUT,
    timeout,
    expected,
    expectedFile: expect,
  }).then(
    (report) => [{ round: 0, ...report }],
    (error) => {
      if (!interruption.aborted) throw error;
      return [];
    },
  );
  return {
    cases: [{ ...result, samples }],
    settings: { rounds: 1, "seconds for a reference run": timeout },
    notes: [...input.notes, ...(input.path && !input.named ? [PIPED_IN] : [])],
  };
}
