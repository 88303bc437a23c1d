// Judges the reference runs themselves, because a command can lose output with no reader to blame.
import { max } from "simple-statistics";
import { itemAt } from "../../base/lists.js";
import { count } from "../../base/numbers.js";
import { agree } from "../../probe/capture.js";
import { LATE_INPUT } from "../plan.js";
import { baselineOn, wasEmptied } from "./baseline.js";
import { compareOutput } from "./output.js";
import { textOf } from "./text.js";

/** @import { Finding } from "../findings.js" */
/** @import { Observed } from "../observe/observe.js" */

/** No progress display adds this many different lines while its input is late. */
const SURPLUS_LINES = 500;

/** @param {Observed} observed @returns {Finding | undefined} Output that is lost only when all the input is there at once. */
export function lostWithInputAtOnce({ references, runs, expected }) {
  const slow = runs[LATE_INPUT];
  if (expected || slow?.end?.status !== 0 || !references.every(({ end }) => end)) return undefined;
  const outputs = references.map(({ output }) => output);
  const isCut = outputs.every(
    (output) => output.bytes < slow.output.bytes && agree(output, slow.output),
  );
  const usual = max(outputs.map(({ lines }) => lines)) + SURPLUS_LINES;
  if (!isCut && (slow.output.lines <= usual || new Set(textOf(slow.output).lines).size <= usual))
    return undefined;
  const evidence = `the run with all its input at once lost output: it printed ${count(itemAt(outputs, 0).bytes)} bytes, against ${count(slow.output.bytes)} when the input came slowly`;
  return { name: isCut ? "cut-output" : "wrong-bytes", evidence, cause: "input-at-once" };
}

/** @param {Observed} observed @returns {Finding | undefined} */
export function judgeFile(observed) {
  const { references, expected, trials } = observed;
  const first = itemAt(references, 0);
  const bytes = count(first.output.bytes);
  if (expected) {
    const damage = compareOutput(first, { references, expected }).damage;
    const splitsLines = observed.hasLineSeparators && trials?.kinds.length;
    if (damage)
      return {
        ...damage,
        cause: trials?.unsent ? "count-ignored" : splitsLines ? "line-separator" : "unexpected",
      };
    return undefined;
  }
  const piped = itemAt(baselineOn("pipe", observed).references, 0).output;
  if (wasEmptied(first.output, piped)) {
    const evidence = `the file is the damaged one: ${bytes} bytes, where a pipe gets ${count(piped.bytes)}`;
    return { name: "wrong-bytes", evidence, cause: "file-emptied" };
  }
  if (!trials?.unsent) return lostWithInputAtOnce(observed);
  const evidence = `${bytes} of ${count(first.output.bytes + trials.unsent)} bytes; Deno took part of a write, and the rest was never offered again`;
  return { name: "cut-output", evidence, cause: "count-ignored" };
}
