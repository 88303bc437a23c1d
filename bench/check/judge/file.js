// Judges the reference runs themselves, because a command can lose output with no reader to blame.
import { max } from "simple-statistics";
import { itemAt } from "../../base/lists.js";
import { agree } from "../../probe/capture.js";
import { LATE_INPUT } from "../plan.js";
import { baselineOn, wasEmptied } from "./baseline.js";
import { MARKS } from "./marks.js";
import { compareOutput } from "./output.js";
import { textOf } from "./text.js";

/** @import { Finding } from "../findings.js" */
/** @import { Observed } from "../observed.js" */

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
  return {
    name: isCut ? "cut-output" : "wrong-bytes",
    evidence: { kind: "lost-at-once", bytes: itemAt(outputs, 0).bytes, whole: slow.output.bytes },
    cause: "input-at-once",
  };
}

/**
 * A write that races with the exit can lose its end in a file too. Taken as a reference, such a run
 * would excuse the same loss in every experiment.
 * @param {Observed} observed
 * @returns {Finding | undefined}
 */
function lostInSomeRuns({ references }) {
  if (!references.every(({ end }) => end?.status === 0)) return undefined;
  const outputs = references.map(({ output }) => output).sort((a, b) => a.bytes - b.bytes);
  const [shortest, longest] = [itemAt(outputs, 0), itemAt(outputs, outputs.length - 1)];
  const isCut =
    shortest.bytes > 0 &&
    agree(shortest, longest) &&
    MARKS.endsInMidLine([textOf(longest)], textOf(shortest));
  if (!isCut) return undefined;
  const evidence = { bytes: shortest.bytes, whole: longest.bytes };
  return {
    name: "cut-output",
    evidence: { kind: "lost-at-times", ...evidence },
    cause: "exit-race",
  };
}

/** @param {Observed} observed @returns {Finding | undefined} */
export function judgeFile(observed) {
  const { references, expected, inside, hasLineSeparators } = observed;
  const first = itemAt(references, 0);
  const { bytes } = first.output;
  if (expected) {
    const { damage } = compareOutput(first, { references, expected });
    const splitsLines = hasLineSeparators && inside?.kinds.length;
    const cause = inside?.unsent ? "count-ignored" : splitsLines ? "line-separator" : "unexpected";
    return damage && { ...damage, cause };
  }
  const piped = itemAt(baselineOn("pipe", observed).references, 0).output;
  if (wasEmptied(first.output, piped))
    return {
      name: "wrong-bytes",
      evidence: { kind: "file-emptied", bytes, whole: piped.bytes },
      cause: "file-emptied",
    };
  if (!inside?.unsent) return lostWithInputAtOnce(observed) ?? lostInSomeRuns(observed);
  return {
    name: "cut-output",
    evidence: { kind: "unsent", bytes, whole: bytes + inside.unsent },
    cause: "count-ignored",
  };
}
