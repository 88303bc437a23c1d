// Judges a run whose writes failed. When a reader leaves, two outcomes are right: a prompt and quiet
// end, or finishing its own work in about the reference's time.
import { itemAt } from "../base/lists.js";
import { count, figure } from "../base/numbers.js";
import { crashOf, describeEnd, newError, newMessages } from "../probe/symptoms.js";
import { damageOf } from "./compare-output.js";
import { hasSteadyStderr } from "./judge-delivery.js";
import { isBusy, profileOf } from "./profile.js";
import { allowanceFor } from "./readers.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Finding, Verdict } from "./findings.js" */
/** @import { Basis } from "./judge-delivery.js" */
/** @import { Profile } from "./profile.js" */

/** Lines on stderr that still count as quiet: a message, its cause and a hint. */
const QUIET_LINES = 4;
const ABOUT_WRITING = /pipe|reset|write|writing|output|stdout/i;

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

/** @param {Profile} profile @returns {boolean} It does not end, and has stopped printing: no write can be made to fail. */
const isDormant = ({ ends, lingering, writes }) =>
  !ends && (writes.length <= 1 || lingering > allowanceFor(0));

/** @param {Recording} recording @param {Basis} basis @returns {Verdict} */
export function judgeLeavingReader(recording, { references }) {
  const { end } = recording;
  const profile = profileOf(references);
  const crash = crashOf(recording, references);
  /** @type {Finding[]} */
  const findings = [];
  if (crash) {
    const evidence = `${crash.what}${end ? ` and ${describeEnd(end)}` : ""}: ${crash.message}`;
    findings.push({ name: "crash-on-close", evidence, language: crash.language });
  }
  if (!end) {
    if (isDormant(profile) && !crash && !recording.cap)
      return {
        findings,
        notCompared: "it goes on without printing, so it has no more writes to fail",
      };
    return { findings: [...findings, stillRunning(recording, profile, "the reader left")] };
  }
  const steady = hasSteadyStderr(references);
  const said = newMessages(recording, references).filter(
    ({ line }) => steady || ABOUT_WRITING.test(line),
  );
  if (crash || said.length <= QUIET_LINES) return { findings };
  const repeats = new Set(said.map(({ gist }) => gist)).size <= said.length / 2;
  const evidence = `${count(said.length)} lines on stderr, and ${describeEnd(end)}: ${newError(recording, references)}`;
  return { findings: [{ name: repeats ? "ignores-close" : "crash-on-close", evidence }] };
}

/** @param {Recording} recording No one is left to read its complaints. @param {Basis} basis @returns {Verdict} */
export function judgeLeavingStderr(recording, basis) {
  const { references } = basis;
  const { end, history, output } = recording;
  const profile = profileOf(references);
  if (!end) {
    const due =
      itemAt(references, 0).history.findLast(({ time }) => time < itemAt(history, -1).time / 4)
        ?.delivered ?? 0;
    const worksOn = !profile.ends && !recording.cap && output.bytes >= due / 4;
    return { findings: worksOn ? [] : [stillRunning(recording, profile, "stderr's reader left")] };
  }
  const crash = crashOf(recording, references);
  if (crash && !crash.language)
    return {
      findings: [{ name: "crash-on-close", evidence: `an abort, with ${describeEnd(end)}` }],
    };
  // It may stop, but not as if all had gone well.
  const damage = end.status === 0 && damageOf(recording, basis);
  return {
    findings: damage
      ? [{ ...damage, evidence: `on stdout, ${damage.evidence}, and status 0` }]
      : [],
  };
}

/** @param {Recording} recording Any loud failure is right here. @param {Basis} basis @returns {Verdict} */
export function judgeFullDisk(recording, { references }) {
  const { end } = recording;
  const profile = profileOf(references);
  if (!end && profile.ends)
    return {
      findings: [
        { ...stillRunning(recording, profile, "its writes began to fail"), name: "hangs" },
      ],
    };
  const noticed = end && end.status !== 0;
  const evidence = `${end ? describeEnd(end) : "it runs on"} though its output went to a full disk`;
  return { findings: noticed ? [] : [{ name: "ignores-write-error", evidence }] };
}
