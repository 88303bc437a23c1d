// Judges a run whose writes failed. When a reader leaves, two outcomes are right: a prompt and quiet
// end, or finishing the work in about the usual time.
import { itemAt } from "../../base/lists.js";
import { isBusy } from "../../probe/samples.js";
import { crashOf, newError, newMessages } from "../../probe/symptoms.js";
import { profileOf } from "../profile.js";
import { compareOutput } from "./output.js";
import { tally } from "./text.js";
import { TOLERANCES } from "./tolerances.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Evidence } from "../evidence.js" */
/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Baseline } from "./baseline.js" */

/** @param {Recording} recording @param {Recording[]} references @returns {Finding} */
function runsOn({ history, leftAt = 0, cap }, references) {
  const profile = profileOf(references);
  const busy = Boolean(cap) || isBusy(history);
  const seconds = itemAt(history, -1).time - leftAt;
  const usual = profile.ends ? profile.seconds : undefined;
  return {
    name: profile.ends && !busy ? "hangs" : "ignores-close",
    evidence: { kind: "runs-on", seconds, isBusy: busy, cap, usual },
  };
}

/** @param {Recording} recording @param {Recording[]} references @returns {Finding | undefined} */
function crashOnClose(recording, references) {
  const crash = crashOf(recording, references);
  if (!crash) return undefined;
  const said = newError(recording, references);
  return {
    name: "crash-on-close",
    evidence: { kind: "crash", sign: crash.sign, end: recording.end, said },
    cause: said.includes("ConnectionResetError") ? "connection-reset" : undefined,
    language: crash.language,
  };
}

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {{ failsAnyway?: boolean }} [how] `failsAnyway` is true if it gave the same error when its reader stayed.
 * @returns {Verdict}
 */
export function judgeLeavingReader(recording, { references }, { failsAnyway = false } = {}) {
  const { end, cap } = recording;
  const running = end ? [] : [runsOn(recording, references)];
  const crash = crashOnClose(recording, references);
  if (crash)
    return { findings: [failsAnyway ? { ...crash, name: "fails-in-pipe" } : crash, ...running] };
  if (!end) {
    const isDormant = !cap && TOLERANCES.dormant(profileOf(references));
    return isDormant ? { findings: [], notCompared: { kind: "dormant" } } : { findings: running };
  }
  const counts = tally(newMessages(recording, references).map(({ gist }) => gist));
  const times = [...counts.values()].reduce((a, b) => Math.max(a, b), 0);
  if (times === 0 || TOLERANCES.fewComplaints(times)) return { findings: [] };
  /** @type {Evidence} */
  const evidence = { kind: "complaints", times, end, said: newError(recording, references) };
  return { findings: [{ name: "ignores-close", evidence, compared: "by marks", onStderr: true }] };
}

/** @param {Recording} recording A run in which nobody is left to read its complaints. @param {Baseline} baseline @returns {Verdict} */
export function judgeLeavingStderr(recording, baseline) {
  const { references } = baseline;
  const { end } = recording;
  if (!end) {
    const isExcused = TOLERANCES.withoutStderr(recording, itemAt(references, 0));
    return { findings: isExcused ? [] : [runsOn(recording, references)] };
  }
  const crash = crashOnClose(recording, references);
  if (crash && !crash.language) return { findings: [crash] };
  // The command may stop, but not as if all had gone well.
  const damage = end.status === 0 && compareOutput(recording, baseline).damage;
  if (!damage) return { findings: [] };
  return {
    findings: [{ ...damage, evidence: { kind: "ending", end, said: "", damage: damage.evidence } }],
  };
}

/** @param {Recording} recording A run on a full disk, where any failure status is right. @param {Baseline} baseline @returns {Verdict} */
export function judgeFullDisk(recording, { references }) {
  const { end } = recording;
  if (end && end.status !== 0) return { findings: [] };
  if (!end && profileOf(references).ends)
    return { findings: [{ ...runsOn(recording, references), name: "hangs" }] };
  return { findings: [{ name: "ignores-write-error", evidence: { kind: "unreported", end } }] };
}
