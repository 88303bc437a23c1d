// Judges a run whose reader stayed to the end. One outcome is right: the usual output, the usual
// ending, and the end of the stream.
import { itemAt } from "../../base/lists.js";
import { count, figure, size } from "../../base/numbers.js";
import { allowanceFor } from "../../probe/reference.js";
import { isBusy } from "../../probe/samples.js";
import { PAGE } from "../../probe/session.js";
import { crashOf, describeEnd, endsAsUsual, newError, newMessages } from "../../probe/symptoms.js";
import { DISK_CAP } from "../../process/limits.js";
import { onStderr, profileOf } from "../profile.js";
import { watchedProfile } from "./baseline.js";
import { fewerLines, findMark, missingEnd } from "./marks.js";
import { compareOutput, endedUnread } from "./output.js";
import { judgeStall } from "./stall.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Cause, Finding, Verdict } from "../findings.js" */
/** @import { Profile } from "../profile.js" */
/** @import { Baseline } from "./baseline.js" */
/** @import { Comparison } from "./output.js" */

/** @type {[Cause, RegExp][]} The system errors that show a cause, as runtimes and the C library name them. */
const ERRORS = [
  ["would-block", /EAGAIN|EWOULDBLOCK|WouldBlock|BlockingIOError|temporarily unavailable/i],
  ["reopened", /ENXIO|No such device or address/i],
  ["not-a-file", /ESPIPE|Illegal seek|EINVAL.*sync/i],
];

/** @param {Recording} recording @param {Recording[]} references @returns {Cause | undefined} */
function causeInMessages(recording, references) {
  const messages = newMessages(recording, references);
  return ERRORS.find(([, name]) => messages.some(({ line }) => name.test(line)))?.[0];
}

/** @param {Recording} recording @param {Recording[]} references @returns {string} Its ending, and what it said. */
function describeEnding(recording, references) {
  const said = newError(recording, references);
  return `${describeEnd(recording.end)}${said && `: ${said}`}`;
}

/** @param {Recording} recording @param {Recording[]} references @param {Finding | undefined} damage @returns {Finding | undefined} */
function failureOf(recording, references, damage) {
  const { end } = recording;
  if (!end) return undefined;
  const crash = crashOf(recording, references);
  const cause = causeInMessages(recording, references);
  // A command that was still running when the references were stopped may end well here.
  const endsOddly =
    !endsAsUsual(recording, references) && (profileOf(references).ends || end.status !== 0);
  if (!endsOddly && !crash && !(damage && cause)) return undefined;
  const evidence = `${damage ? `${damage.evidence}, and ` : ""}${describeEnding(recording, references)}`;
  // If the command gave no reason, the loss is all that there is to show.
  if (damage && !end.signal && !newError(recording, references)) return { ...damage, evidence };
  return { name: "fails-in-pipe", evidence, cause, language: crash?.language };
}

/** @param {Recording} recording @param {Profile} profile @returns {Finding | undefined} */
function hangOf({ end, history, output, errors, stalls }, profile) {
  if (end) {
    const evidence = `it ended with ${describeEnd(end)}, but something that it started keeps the output open`;
    return end.heldOpen ? { name: "hangs", evidence, cause: "held-open" } : undefined;
  }
  const last = itemAt(history, -1);
  const lastByte = history.find(({ delivered }) => delivered === last.delivered)?.time ?? 0;
  const silence = last.time - Math.max(lastByte, stalls.at(-1)?.to ?? 0);
  const isSilent = silence >= allowanceFor(profile.silence) * 0.9;
  if (!profile.ends && !isSilent) return undefined;
  const state = isSilent
    ? `${isBusy(history) ? "busy" : "idle"} and silent for ${figure(silence)} s`
    : `still going after ${figure(last.time)} s`;
  const bytes = count(Math.min(last.delivered, output.bytes + errors.bytes));
  const usual = profile.ends ? `ends in ${figure(profile.seconds)} s` : "goes on";
  return { name: "hangs", evidence: `${state}, after ${bytes} bytes; into a file it ${usual}` };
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
  /** @param {(Finding | undefined | false)[]} found @returns {Verdict} */
  const verdict = (...found) => ({
    findings: [...stall.findings, ...found.flatMap((finding) => finding || [])],
    notCompared: stall.notCompared ?? notCompared,
  });
  if (recording.cap)
    return verdict({
      name: "wrong-bytes",
      evidence: `it wrote over ${size(DISK_CAP)} to disk, and was stopped`,
    });
  const failure = failureOf(recording, references, damage);
  if (failure) return verdict(failure);

  // An endless command that only queues its output is silent for that reason.
  const hang = (profile.ends || stall.findings.length === 0) && hangOf(recording, profile);
  if (damage?.name !== "cut-output") return verdict(damage, hang);
  if (!recording.end) return verdict(hang);
  const evidence = `${damage.evidence}, and ${describeEnding(recording, references)}`;
  return verdict(
    { ...damage, evidence, cause: endedUnread(recording) ? "ended-unread" : undefined },
    hang,
  );
}

/** @param {Finding | undefined | false} damage @returns {Finding | undefined} */
const toStderr = (damage) =>
  damage ? { ...damage, evidence: `on stderr, ${damage.evidence}`, onStderr: true } : undefined;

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
  const lost = findMark(
    [missingEnd, fewerLines],
    runs.map(({ errors }) => errors),
    recording.errors,
  );
  const [added] = newMessages(recording, references);
  return {
    damage: toStderr(lost && { ...lost, name: "cut-output" }),
    notCompared:
      stdout.notCompared ?? (added && `stdout was right, but stderr also said: ${added.line}`),
  };
}

/**
 * @param {Recording} recording
 * @param {Baseline} baseline
 * @param {{ nonBlocking?: boolean }} [how] `nonBlocking` is true if this run used a non-blocking
 *   pipe, and the same run with an ordinary pipe did not fail.
 * @returns {Verdict}
 */
export function judgeStdout(recording, baseline, { nonBlocking = false } = {}) {
  const { references } = baseline;
  const verdict = judgeDelivery(
    recording,
    baseline,
    profileOf(references),
    compareBoth(recording, baseline),
  );
  if (!nonBlocking) return verdict;
  // A failure that the command reports is only a warning here. A silent loss stays a fault.
  const failed = recording.end?.status !== 0 && !endsAsUsual(recording, references);
  /** @param {Finding} finding */
  const isReported = ({ name, compared }) =>
    name === "fails-in-pipe" || (compared && recording.end && failed);
  return {
    ...verdict,
    findings: verdict.findings.map((finding) =>
      isReported(finding) ? asWarning(finding) : finding,
    ),
  };
}

/** @param {Finding} finding @returns {Finding} The same failure, blamed on a non-blocking descriptor. */
export const asWarning = (finding) => ({
  ...finding,
  name: "fails-when-non-blocking",
  cause: "would-block",
});

/** @param {Recording} recording A run with its stderr in a pipe. @param {Baseline} baseline @returns {Verdict} */
export function judgeStderr(recording, baseline) {
  const { references, slowMotion = [] } = baseline;
  const profile = watchedProfile({ destination: "pipe", watched: "stderr" }, baseline);
  const both = compareBoth(recording, { ...baseline, prompt: [] });
  // A pipe always has room for a page, so nothing held up a stderr as short as that.
  if (profile.bytes <= PAGE || (both.damage && !both.damage.onStderr))
    return judgeDelivery(recording, baseline, profile, both);
  const swapped = { references: references.map(onStderr), slowMotion: slowMotion.map(onStderr) };
  const { damage, notCompared } = compareOutput(onStderr(recording), swapped, { mayVary: true });
  // A line that was cut short must not be taken for a new error message.
  const judged = damage ? { ...recording, errors: itemAt(references, 0).errors } : recording;
  return judgeDelivery(judged, baseline, profile, {
    damage: toStderr(damage),
    notCompared: both.notCompared ?? notCompared,
  });
}

/** @type {(...args: Parameters<typeof judgeStdout>) => Finding[]} The findings alone, for the suites. */
export const judgeLateReader = (...args) => judgeStdout(...args).findings;
