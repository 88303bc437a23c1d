// Judges a run whose writes failed. When a reader leaves, two outcomes are right: a prompt and quiet
// end, or finishing the work in about the usual time.
import { itemAt } from "../../base/lists.js";
import { count, figure } from "../../base/numbers.js";
import { isBusy } from "../../probe/samples.js";
import { crashOf, describeEnd, newError, newMessages } from "../../probe/symptoms.js";
import { profileOf } from "../profile.js";
import { compareOutput } from "./output.js";
import { tally } from "./text.js";
import { TOLERANCES } from "./tolerances.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Profile } from "../profile.js" */
/** @import { Baseline } from "./baseline.js" */

/** @param {Recording} recording @param {Profile} profile @param {string} event @returns {Finding} */
function stillRunning({ history, leftAt = 0, cap }, { ends, seconds }, event) {
  const busy = Boolean(cap) || isBusy(history);
  const state = `still ${!ends ? "running" : busy ? "busy" : "there, and idle,"} ${figure(itemAt(history, -1).time - leftAt)} s after ${event}`;
  const usual = ends ? `; into a file it ends in ${figure(seconds)} s` : "";
  return {
    name: ends && !busy ? "hangs" : "ignores-close",
    evidence: `${state}${cap ? `, at the ${cap} cap` : ""}${usual}`,
  };
}

/** @param {Recording} recording @param {Recording[]} references @returns {Finding[]} */
function keepsComplaining(recording, references) {
  const counts = tally(newMessages(recording, references).map(({ gist }) => gist));
  const times = [...counts.values()].reduce((a, b) => Math.max(a, b), 0);
  if (times === 0 || TOLERANCES.fewComplaints.excuses(times)) return [];
  const evidence = `the same message ${count(times)} times, and ${describeEnd(recording.end)}: ${newError(recording, references)}`;
  return [{ name: "ignores-close", evidence, compared: "by marks", onStderr: true }];
}

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {{ failsAnyway?: boolean }} [how] `failsAnyway` is true if it gave the same error when its reader stayed.
 * @returns {Verdict}
 */
export function judgeLeavingReader(recording, { references }, { failsAnyway = false } = {}) {
  const { end } = recording;
  const profile = profileOf(references);
  const crash = crashOf(recording, references);
  const running = end ? [] : [stillRunning(recording, profile, "the reader left")];
  if (crash) {
    const evidence = `${crash.what}${end ? ` and ${describeEnd(end)}` : ""}: ${crash.message}`;
    const name = failsAnyway ? "fails-in-pipe" : "crash-on-close";
    return { findings: [{ name, evidence, language: crash.language }, ...running] };
  }
  if (end) return { findings: keepsComplaining(recording, references) };
  const { excuses, reason } = TOLERANCES.dormant;
  return excuses(profile) && !recording.cap
    ? { findings: [], notCompared: reason }
    : { findings: running };
}

/** @param {Recording} recording A run in which nobody is left to read its complaints. @param {Baseline} baseline @returns {Verdict} */
export function judgeLeavingStderr(recording, baseline) {
  const { references } = baseline;
  const { end } = recording;
  if (!end) {
    if (TOLERANCES.withoutStderr.excuses(recording, itemAt(references, 0))) return { findings: [] };
    return { findings: [stillRunning(recording, profileOf(references), "stderr's reader left")] };
  }
  const crash = crashOf(recording, references);
  if (crash && !crash.language)
    return {
      findings: [{ name: "crash-on-close", evidence: `an abort, with ${describeEnd(end)}` }],
    };
  // The command may stop, but not as if all had gone well.
  const damage = end.status === 0 && compareOutput(recording, baseline).damage;
  return {
    findings: damage
      ? [{ ...damage, evidence: `on stdout, ${damage.evidence}, and status 0` }]
      : [],
  };
}

/** @param {Recording} recording A run on a full disk, where any failure status is right. @param {Baseline} baseline @returns {Verdict} */
export function judgeFullDisk(recording, { references }) {
  const { end } = recording;
  const profile = profileOf(references);
  if (!end && profile.ends)
    return {
      findings: [
        { ...stillRunning(recording, profile, "its writes began to fail"), name: "hangs" },
      ],
    };
  const evidence = `${end ? describeEnd(end) : "it runs on"} though its output went to a full disk`;
  return { findings: end && end.status !== 0 ? [] : [{ name: "ignores-write-error", evidence }] };
}
