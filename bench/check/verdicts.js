// The findings of a check. Each is a pure function of recordings.
import { errorLine } from "../base/errors.js";
import { itemAt } from "../base/lists.js";
import { count, figure, size } from "../base/numbers.js";
import { KEPT_BYTES } from "../probe/capture.js";
import { crashOf, describeEnd, endsAsUsual, newStderr, spinningShare } from "../probe/symptoms.js";
import { compareExactly, compareRoughly, reordering, varies } from "./compare-output.js";
import { afterLeaving, memoryLimit, profileOf, secondsToLeave } from "./profile.js";

/** @import { Output } from "../probe/capture.js" */
/** @import { Destination, Recording } from "../probe/session.js" */
/** @import { FindingName } from "./findings.js" */

/**
 * @typedef {object} Finding
 * @property {FindingName} name
 * @property {string} evidence
 * @property {string | undefined} [language] Of its stack trace.
 * @property {number} [line] Where the order changes.
 */
/** @typedef {{ findings: Finding[], notTested?: string }} Verdict */
/** @typedef {{ references: Recording[], expected?: Output | undefined }} Basis */

const WOULD_BLOCK = /EAGAIN|EWOULDBLOCK|WouldBlock|BlockingIOError|temporarily unavailable/i;
/** Seconds at the end of a stall for which a spin must last. */
const SPIN_WINDOW = 0.7;

/**
 * @param {Recording} recording
 * @param {Basis} basis
 */
function damageOf(recording, { references, expected }) {
  const { output, end, cap } = recording;
  // We stopped it, so what is missing says nothing.
  if (cap) return undefined;
  const ends = references.every((recording) => recording.end);
  const reach = { whole: ends, gotAll: ends || end !== undefined };
  if (expected) return compareExactly(expected, output, reach);
  const outputs = references.map((recording) => recording.output);
  const longest = itemAt(
    outputs.toSorted((a, b) => b.bytes - a.bytes),
    0,
  );
  if (!varies(references)) return compareExactly(longest, output, reach);
  if (ends) return compareRoughly(outputs, recording);
  if (!end || output.bytes >= longest.bytes / 2) return undefined;
  const evidence = `${count(output.bytes)} of at least ${count(longest.bytes)} bytes`;
  return { name: /** @type {const} */ ("cut-output"), evidence };
}

/** @param {Recording} recording @param {Recording[]} references @returns {Finding[]} */
function costOfStall({ history, stalls: [stall], end, cap }, references) {
  if (!stall) return [];
  const profile = profileOf(references);
  const moments = history.filter(({ time }) => time >= stall.from && time <= stall.to);
  const peak = moments.reduce((most, { memory }) => Math.max(most, memory), 0);
  if (peak > memoryLimit(profile, history)) {
    const seconds = figure(
      itemAt(
        moments.filter(({ memory }) => memory === peak),
        0,
      ).time - stall.from,
    );
    const evidence = `${size(peak)} after ${seconds} s of stall, against ${size(profile.peakBytes)} into a file`;
    return [{ name: "unbounded-memory", evidence }];
  }
  if (cap || (end && end.time <= stall.to)) return [];
  const late = moments.filter(({ time }) => time > stall.to - SPIN_WINDOW);
  // Filling a queue is work, not waiting.
  const growing = late.length > 0 && itemAt(late, -1).memory - itemAt(late, 0).memory > 8 * 2 ** 20;
  const share = growing ? undefined : spinningShare(late);
  if (!share) return [];
  const evidence = `busy for ${Math.round(100 * share)}% of the time, ${figure(stall.to - stall.from)} s into a stall`;
  return [{ name: "busy-wait", evidence }];
}

/**
 * @param {Recording} recording
 * @param {Destination} destination
 * @param {Basis} basis
 * @returns {Verdict}
 */
export function judgeLateReader(recording, destination, basis) {
  const { references } = basis;
  const { end, cap, stalls } = recording;
  const findings = costOfStall(recording, references);
  const damage = damageOf(recording, basis);
  const said = newStderr(recording, references);
  const failed =
    end !== undefined && (end.status !== 0 || end.signal) && !endsAsUsual(recording, references);
  const how = `${describeEnd(end)}${said.trim() ? `: ${errorLine(said)}` : ""}`;

  if (destination === "non-blocking pipe" && (failed || (damage && WOULD_BLOCK.test(said)))) {
    const { language } = crashOf(recording, references) ?? {};
    const evidence = `${damage ? `${damage.evidence}, and ` : ""}${how}`;
    return { findings: [...findings, { name: "fails-when-non-blocking", evidence, language }] };
  }
  if (damage) {
    const ending = end ? how : "no more came, though it was still running";
    const evidence =
      damage.name === "cut-output" ? `${damage.evidence}, and ${ending}` : damage.evidence;
    return { findings: [...findings, { ...damage, evidence }] };
  }
  if (findings.length > 0) return { findings };
  if (cap) return { findings, notTested: `it was stopped at the ${cap} cap` };
  if (failed) return { findings, notTested: `all its output came, but it ended with ${how}` };
  if (!end && references.every((recording) => recording.end))
    return { findings, notTested: "it did not end in time" };
  if (end && stalls[0] && end.time <= stalls[0].to) {
    return { findings, notTested: `its output is too small to fill a ${destination}` };
  }
  return { findings };
}

/** @param {Recording} recording @param {Basis} basis @returns {Verdict} */
export function judgeLeavingReader(recording, { references }) {
  const { end, cap, history, leftAt = 0, output } = recording;
  const crash = crashOf(recording, references);
  if (crash) {
    const evidence = `${crash.language ? "a stack trace" : "an abort"}${end ? ` and ${describeEnd(end)}` : ""}: ${crash.message}`;
    return { findings: [{ name: "crash-on-close", evidence, language: crash.language }] };
  }
  const profile = profileOf(references);
  const leftFirst = output.bytes === 0;
  const ranOn = itemAt(history, -1).time - leftAt;
  if (!end && afterLeaving(profile, secondsToLeave(recording)).writesOn && (!cap || ranOn > 1)) {
    const evidence = `still running ${figure(ranOn)} s after the reader left${cap ? `, at the ${cap} cap` : ""}`;
    return { findings: [{ name: "ignores-close", evidence }] };
  }
  if (cap) return { findings: [], notTested: `it was stopped at the ${cap} cap` };
  if (!leftFirst && !profile.fillsPipe && profile.writes.length <= 1) {
    return { findings: [], notTested: "it writes one line, so no reader can leave part-way" };
  }
  return { findings: [] };
}

/** @param {Recording} recording Under `2>&1`. @param {Basis} basis With references under `2>&1`. @returns {Verdict} */
export function judgeOrder({ output, end }, { references }) {
  const [first, ...others] = references.map((recording) => recording.output);
  if (!first || !end || first.bytes > KEPT_BYTES) {
    return { findings: [], notTested: `its output is over ${size(KEPT_BYTES)}, or has no end` };
  }
  if (others.some((other) => reordering(first, other))) {
    return { findings: [], notTested: "the order varies in a file too" };
  }
  const found = reordering(first, output);
  if (found) return { findings: [{ name: "out-of-order", ...found }] };
  const comparable = output.lines === first.lines;
  return { findings: [], ...(!comparable && { notTested: "other lines arrived than in a file" }) };
}

/** @param {Basis} basis @returns {Verdict} Of the reference itself, against --expect. */
export function judgeReference({ references: [reference], expected }) {
  const reach = { whole: reference?.end !== undefined, gotAll: reference?.end !== undefined };
  const damage = expected && reference && compareExactly(expected, reference.output, reach);
  return { findings: damage ? [damage] : [] };
}
