// Judges the runs whose input did not come from a file.
import { countLines } from "../../base/bytes.js";
import { durationOf, isAtRest } from "../../probe/samples.js";
import { REST } from "../plan.js";
import { profileOf } from "../profile.js";
import { asWarning, compareBoth, judgeDelivery } from "./delivery.js";
import { isBinary } from "./text.js";

/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Run } from "../observed.js" */
/** @import { Baseline } from "./baseline.js" */

/** A heading or a summary has at most this many lines. More than that is the filter's own output. */
const SUMMARY_LINES = 10;

/**
 * @param {Run} run
 * @param {Baseline} baseline
 * @param {{ nonBlocking?: boolean }} [how] `nonBlocking` is as for `judgeStdout`.
 * @returns {Verdict}
 */
export function judgeInput(run, baseline, { nonBlocking = false } = {}) {
  const gaveUp = run.tookInput === false;
  // Slow motion can make a command give up on its input too, so it must not excuse that.
  const comparison = compareBoth(run, gaveUp ? { ...baseline, slowMotion: [] } : baseline);
  const verdict = judgeDelivery(run, baseline, profileOf(baseline.references), comparison);
  // Under --expect, the references may be wrong in just the same way.
  const isAsUsual = baseline.references.some(({ output }) => output.hash === run.output.hash);
  /** @type {Finding[]} */
  const findings = verdict.findings.map((finding) => {
    // Perl, Python and awk all take EAGAIN for the end of the input, so a silent loss is only a warning too.
    if (nonBlocking && !(finding.compared && isAsUsual)) return asWarning(finding);
    return gaveUp && finding.compared ? { ...finding, cause: "input-unread" } : finding;
  });
  return { ...verdict, findings };
}

/** @param {Run} run A run whose input stayed open after a burst. @returns {Finding[]} */
export function heldAfterBurst({ output, answered = output.bytes }) {
  const passed = countLines(output.start.subarray(0, answered));
  const held = output.lines - passed;
  const isMidLine = held > 0 && output.start[answered - 1] !== 0x0a;
  if (isBinary(output) || answered > output.start.length || passed <= SUMMARY_LINES) return [];
  if (held <= SUMMARY_LINES && !isMidLine) return [];
  return [{ name: "held-output", evidence: { kind: "held-lines", passed, lines: output.lines } }];
}

/** @param {Run} run A run that was watched past the timeout. @param {number} timeout @returns {Verdict} */
export function judgeEndedInput(run, timeout) {
  const { tookAll, history, end } = run;
  const seconds = durationOf(run);
  if (!tookAll || seconds < (1 + REST) * timeout || !isAtRest(history, seconds - timeout))
    return { findings: [] };
  const evidence = /** @type {const} */ ({ kind: "outlived", seconds, end });
  return { findings: [{ name: "hangs", evidence, cause: "outlives-input" }] };
}

/** @param {Run} run A run whose stdin stayed silent, and was closed if the command seemed to wait. @returns {Verdict} */
export function judgeSilentInput({ end, closedAt }) {
  if (!end) return { findings: [], notCompared: { kind: "stays-without-input" } };
  if (closedAt === undefined) return { findings: [] };
  return {
    findings: [{ name: "waits-for-input", evidence: { kind: "waited", seconds: closedAt, end } }],
  };
}
