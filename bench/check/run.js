// Runs a check from its command line, and returns its results.
import { createReadStream } from "node:fs";
import { BadInput, causeOf } from "../base/errors.js";
import { size } from "../base/numbers.js";
import { shellLine } from "../base/shell.js";
import { cleanText } from "../base/text.js";
import { blankCase } from "../measure/case.js";
import { startCapture } from "../probe/capture.js";
import { USER_ENV } from "../process/child.js";
import { interruption } from "../process/cleanup.js";
import { recorded } from "../process/commands.js";
import { prepareInput } from "../process/input.js";
import { observe } from "./observe/observe.js";
import { isUnbufferedPython } from "./observe/preload.js";
import { OUTPUT_CAP } from "./profile.js";
import { judge } from "./report/assemble.js";
import { PIPED_IN } from "./report/present.js";

/** @import { Findings } from "../results/schema.js" */
/** @import { Options } from "./command.js" */
/** @import { Check } from "./schema.js" */

/** The default for --timeout, in seconds. It is long enough for most commands, and short enough to wait once for an endless one. */
export const TIMEOUT = 10;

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
  const shown = {
    words: shellLine(argv),
    isUnbufferedPython: isUnbufferedPython({ argv, env: USER_ENV }),
    expected: expect && shellLine([expect]),
    input: input.named ? ` <${shellLine([input.named])}` : input.path ? "" : " </dev/null",
  };
  const name = recorded(argv);
  const result = blankCase({
    name,
    command: name,
    condition: "check",
    facts: { strict, ignored: ignore, failOn },
  });
  const command = { argv, env: USER_ENV, stdin: input.path };
  const samples = await observe(command, { timeout, expected }).then(
    (observed) => [{ round: 0, ...judge(observed, shown) }],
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
