// Judges a run whose reader stayed to the end. One outcome is right: the usual output, the usual
// ending, and the end of the stream.
import { itemAt } from "../../base/lists.js";
import { allowanceFor } from "../../probe/reference.js";
import { isBusy } from "../../probe/samples.js";
import { PAGE } from "../../probe/session.js";
import { crashOf, endsAsUsual, newError, newMessages } from "../../probe/symptoms.js";
import { onStderr, profileOf, watchedProfile } from "../profile.js";
import { findMark } from "./marks.js";
import { compareOutput, endedUnread } from "./output.js";
import { judgeStall } from "./stall.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Evidence } from "../evidence.js" */
/** @import { Cause, Finding, Verdict } from "../findings.js" */
/** @import { Profile } from "../profile.js" */
/** @import { Baseline } from "./baseline.js" */
/** @import { Comparison } from "./output.js" */

const LINE_BYTES = 256;

/** @type {[Cause, RegExp][]} The system errors that show a cause, as runtimes and the C library name them. */
const ERRORS = [
  ["would-block", /EAGAIN|EWOULDBLOCK|WouldBlock|BlockingIOError|temporarily unavailable/i],
  ["reopened", /ENXIO|No such device or address/i],
  ["not-a-file", /ESPIPE|Illegal seek|EINVAL.*sync/i],
];

/** A command may end well though its references were stopped. @param {Recording} run @param {Recording[]} references */
export const endsOddly = (run, references) =>
  !endsAsUsual(run, references) && (profileOf(references).ends || run.end?.status !== 0);

/** @param {Recording} recording @param {Recording[]} references @param {Finding | undefined} damage @returns {Finding | undefined} */
function failureOf(recording, references, damage) {
  const { end } = recording;
  if (!end) return undefined;
  const crash = crashOf(recording, references);
  const messages = newMessages(recording, references);
  const [cause] = ERRORS.find(([, name]) => messages.some(({ line }) => name.test(line))) ?? [];
  if (!endsOddly(recording, references) && !crash && !(damage && cause)) return undefined;
  const said = newError(recording, references);
  /** @type {Evidence} */
  const evidence = { kind: "ending", end, said, damage: damage?.evidence };
  // If the command gave no reason, the loss is all that there is to show.
  if (damage && !end.signal && !said) return { ...damage, evidence };
  const onStderr = damage?.onStderr;
  return { name: "fails-in-pipe", evidence, cause, language: crash?.language, onStderr };
}

/** @param {Recording} recording @param {Recording[]} references @param {Finding | undefined} damage @returns {Finding | undefined} The damage, and for a cut how the command ended. */
function withEnding(recording, references, damage) {
  const { end } = recording;
  if (damage?.name !== "cut-output") return damage;
  // The end of the output cannot be missing before the command has ended.
  if (!end) return undefined;
  const said = newError(recording, references);
  return {
    ...damage,
    evidence: { kind: "ending", end, said, damage: damage.evidence },
    cause: endedUnread(recording) ? "ended-unread" : undefined,
  };
}

/** @param {Recording} recording @param {Profile} profile @returns {Finding | undefined} */
function hangOf({ end, history, output, errors, stalls }, profile) {
  if (end?.heldOpen)
    return { name: "hangs", evidence: { kind: "held-open", end }, cause: "held-open" };
  if (end) return undefined;
  const last = itemAt(history, -1);
  const lastByte = history.find(({ delivered }) => delivered === last.delivered)?.time ?? 0;
  const silence = last.time - Math.max(lastByte, stalls.at(-1)?.to ?? 0);
  const isSilent = silence >= allowanceFor(profile.silence) * 0.9;
  // An endless command may fall silent where its references did, give or take a line that varies.
  const hasPrintedAll = profile.bytes - last.delivered <= Math.min(LINE_BYTES, profile.bytes / 2);
  if (!profile.ends && (!isSilent || hasPrintedAll)) return undefined;
  return {
    name: "hangs",
    evidence: {
      kind: isSilent ? "silent" : "crawling",
      seconds: isSilent ? silence : last.time,
      isBusy: isBusy(history),
      bytes: Math.min(last.delivered, output.bytes + errors.bytes),
      usual: profile.ends ? profile.seconds : undefined,
    },
  };
}

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {Profile} profile The profile of the output that the reader got.
 * @param {Comparison} comparison
 * @returns {Verdict}
 */
export function judgeDelivery(recording, { references }, profile, { damage, notCompared }) {
  const stall = judgeStall(recording, profile);
  // A command that we stopped is not to blame for what is missing.
  if (recording.cap === "memory") return stall;
  /** @type {Finding | undefined} */
  const failure = recording.cap
    ? { name: "wrong-bytes", evidence: { kind: "filled-disk" } }
    : failureOf(recording, references, damage);
  // An endless command that only queues its output is silent for that reason.
  const hang = (profile.ends || stall.findings.length === 0) && hangOf(recording, profile);
  const found = failure ? [failure] : [withEnding(recording, references, damage), hang];
  return {
    findings: [...stall.findings, ...found.flatMap((finding) => finding || [])],
    notCompared: stall.notCompared ?? notCompared,
  };
}

/**
 * Compares stdout, and then a stderr that nothing held up. A new or reworded line on stderr is
 * never a fault, but a lost line is.
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @returns {Comparison}
 */
export function compareBoth(recording, baseline) {
  const stdout = compareOutput(recording, baseline);
  const { references, slowMotion = [], prompt = [] } = baseline;
  const runs = [...references, ...slowMotion, ...prompt];
  if (stdout.damage || !runs.every(({ end }) => end)) return stdout;
  const stderrs = runs.map(({ errors }) => errors);
  const lost = findMark("messages", stderrs, recording.errors);
  const [added] = newMessages(recording, references);
  return {
    damage: lost && { ...lost, name: "cut-output", onStderr: true },
    notCompared: stdout.notCompared ?? (added && { kind: "new-message", said: added.line }),
  };
}

/** @param {Finding} finding @returns {Finding} The same failure, blamed on a non-blocking descriptor. */
export const asWarning = (finding) => ({
  ...finding,
  name: "fails-when-non-blocking",
  cause: "would-block",
});

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {{ nonBlocking?: boolean }} [how] `nonBlocking` is true if this run used a non-blocking
 *   pipe, and the same run with an ordinary pipe did not fail.
 * @returns {Verdict}
 */
export function judgeStdout(recording, baseline, { nonBlocking = false } = {}) {
  const { references } = baseline;
  const comparison = compareBoth(recording, baseline);
  const verdict = judgeDelivery(recording, baseline, profileOf(references), comparison);
  if (!nonBlocking) return verdict;
  // A failure that the command reports is only a warning here. A silent loss stays a fault.
  const failed = recording.end && recording.end.status !== 0 && !endsAsUsual(recording, references);
  const findings = verdict.findings.map((finding) =>
    finding.name === "fails-in-pipe" || (finding.compared && failed) ? asWarning(finding) : finding,
  );
  return { ...verdict, findings };
}

/** @param {Recording} recording A run with its stderr in a pipe. @param {Baseline} baseline @returns {Verdict} */
export function judgeStderr(recording, baseline) {
  const { references, slowMotion = [] } = baseline;
  const profile = watchedProfile("stderr", references);
  const both = compareBoth(recording, { ...baseline, prompt: [] });
  // A pipe always has room for a page, so nothing held up a stderr as short as that.
  if (profile.bytes <= PAGE || (both.damage && !both.damage.onStderr))
    return judgeDelivery(recording, baseline, profile, both);
  const swapped = { references: references.map(onStderr), slowMotion: slowMotion.map(onStderr) };
  const { damage, notCompared } = compareOutput(onStderr(recording), swapped, { mayVary: true });
  // A line that was cut short must not be taken for a new error message.
  const judged = damage ? { ...recording, errors: itemAt(references, 0).errors } : recording;
  return judgeDelivery(judged, baseline, profile, {
    damage: damage && { ...damage, onStderr: true },
    notCompared: both.notCompared ?? notCompared,
  });
}
