// Judges the runs whose input did not come from a file.
import { countLines } from "../../base/bytes.js";
import { count, figure } from "../../base/numbers.js";
import { describeEnd } from "../../probe/symptoms.js";
import { profileOf } from "../profile.js";
import { asWarning, compareBoth, judgeDelivery } from "./delivery.js";
import { isBinary } from "./text.js";

/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Run } from "../observe/observe.js" */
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
  const findings = verdict.findings.map((finding) => {
    // Perl, Python and awk all take EAGAIN for the end of the input, so a silent loss is only a warning too.
    if (nonBlocking && !(finding.compared && isAsUsual))
      return asWarning({ ...finding, evidence: `with such a stdin, ${finding.evidence}` });
    if (!gaveUp || !finding.compared) return finding;
    const evidence = `it ended without reading its input; ${finding.evidence}`;
    return /** @type {Finding} */ ({ ...finding, evidence, cause: "input-unread" });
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
  const evidence = `it printed ${count(passed)} of its ${count(output.lines)} lines, and held the rest until its input ended`;
  return [{ name: "held-output", evidence }];
}

/** @param {Run} run A run whose stdin stayed silent, and was closed if the command seemed to wait. @returns {Verdict} */
export function judgeSilentInput({ end, closedAt }) {
  if (!end) return { findings: [], notCompared: "it did not end, even after its stdin was closed" };
  if (closedAt === undefined) return { findings: [] };
  const evidence = `it waited ${figure(closedAt)} s on a silent stdin, and ended with ${describeEnd(end)} when that was closed`;
  return { findings: [{ name: "waits-for-input", evidence }] };
}
