// Judges a run whose reader stayed to the end. One outcome is right: the reference's bytes on both
// outputs, its ending, and the end of the stream. Whatever else happened gets a name.
import { itemAt } from "../base/lists.js";
import { count, figure, size } from "../base/numbers.js";
import { PAGE } from "../probe/session.js";
import {
  crashOf,
  describeEnd,
  endsAsUsual,
  messagesOf,
  newError,
  newMessages,
  spinningShare,
} from "../probe/symptoms.js";
import { DISK_CAP } from "../process/limits.js";
import { damageOf, isBinary, reordering, withoutSpaces } from "./compare-output.js";
import { hasHadEnoughCpu, isBusy, memoryLimit, onStderr, profileOf, recent } from "./profile.js";
import { allowanceFor } from "./readers.js";

/** @import { Output } from "../probe/capture.js" */
/** @import { Recording } from "../probe/session.js" */
/** @import { Damage } from "./compare-output.js" */
/** @import { Finding, Verdict } from "./findings.js" */
/** @import { Profile } from "./profile.js" */

/** @typedef {{ references: Recording[], expected?: Output | undefined }} Basis */

const WOULD_BLOCK = /EAGAIN|EWOULDBLOCK|WouldBlock|BlockingIOError|temporarily unavailable/i;
/** A line on stderr that is a complaint, and not progress or a heartbeat. */
const SOUNDS_BAD =
  /error|fail|warn|cannot|n't|unable|unavailable|invalid|no such|not (a|supported)|illegal|exception|panic|abort|drop|lost|truncat|tim(ed )?out/i;
/** Seconds at the end of a stall for which a spin must last. */
const SPIN_WINDOW = 0.7;
/** Memory that grows by this much in that time is a queue being filled, which is work and not a spin. */
const QUEUEING = 8 * 2 ** 20;
/** Of a core: one clock tick in that time. Its work is known to be done, so any CPU is too much. */
const SPIN_CPU = 0.01;

/** @param {Recording} recording */
const duringStall = ({ history, stalls: [stall] }) =>
  stall ? history.filter(({ time }) => time >= stall.from && time <= stall.to) : [];

/** @param {Recording} recording @param {Profile} profile @returns {boolean} Whether the stall ended before it had had the CPU for its work. */
export function wasStarved(recording, profile) {
  const moments = duringStall(recording);
  const ended = recording.end && recording.end.time <= (recording.stalls[0]?.to ?? 0);
  return (
    !ended && moments.length > 0 && isBusy(moments) && hasHadEnoughCpu(profile, moments) === false
  );
}

/** @param {Recording} recording @param {Profile} profile @returns {Finding | undefined} */
function costOfStall(recording, profile) {
  const { history, stalls, end, cap, peakBytes } = recording;
  const [stall] = stalls;
  const moments = duringStall(recording);
  const [peak] = moments.toSorted((a, b) => b.memory - a.memory);
  const usual = `against ${size(profile.peakBytes)} into a file`;
  // One that has ended meanwhile held nothing for its reader: that was garbage.
  const waited = stall && !(end && end.time <= stall.to);
  if (waited && peak && peak.memory > memoryLimit(profile, history)) {
    return {
      name: "unbounded-memory",
      evidence: `${size(peak.memory)} after ${figure(peak.time - stall.from)} s of stall, ${usual}`,
    };
  }
  if (cap === "memory")
    return { name: "unbounded-memory", evidence: `stopped at ${size(peakBytes)}, ${usual}` };
  if (!waited || !peak) return undefined;
  const late = recent(moments, SPIN_WINDOW);
  if (itemAt(late, -1).memory - itemAt(late, 0).memory > QUEUEING) return undefined;
  const share = hasHadEnoughCpu(profile, moments) !== false && spinningShare(late, SPIN_CPU);
  if (!share) return undefined;
  return {
    name: "busy-wait",
    evidence: `busy for ${Math.round(100 * share)}% of the time, ${figure(stall.to - stall.from)} s into a stall`,
  };
}

/** @param {Recording[]} references @returns {boolean} Whether they all say the same there, numbers apart. */
export const hasSteadyStderr = (references) =>
  references.every((reference) =>
    references.every(
      (other) => other === reference || newMessages(reference, [other]).length === 0,
    ),
  );

/**
 * The output that went into a file, line by line: progress and timings on stderr vary by themselves.
 * @param {Recording} recording
 * @param {Recording[]} references
 * @returns {Finding | undefined}
 */
function damageToStderr(recording, references) {
  if (!recording.end || !references.every(({ end }) => end) || !hasSteadyStderr(references))
    return undefined;
  const extra = newMessages(recording, references).find(({ line }) => SOUNDS_BAD.test(line));
  if (extra)
    return {
      name: "wrong-bytes",
      evidence: `stderr had a line that it lacks into a file: ${extra.line}`,
      onStderr: true,
    };
  const [missing] = newMessages(itemAt(references, 0), [recording]);
  return (
    missing && {
      name: "cut-output",
      evidence: `stderr lacked a line that it has into a file: ${missing.line.slice(0, 200)}`,
      onStderr: true,
    }
  );
}

/** @param {Recording} recording @param {Profile} profile @returns {string | undefined} Why its reader is still waiting. */
function hangOf({ end, history, output, errors, stalls }, profile) {
  if (end)
    return end.heldOpen
      ? `it ended with ${describeEnd(end)}, but something that it started keeps the output open`
      : undefined;
  const last = itemAt(history, -1);
  const since = Math.max(
    history.find(({ delivered }) => delivered === last.delivered)?.time ?? 0,
    stalls.at(-1)?.to ?? 0,
  );
  const silence = last.time - since;
  const isSilent = silence >= allowanceFor(profile.silence) * 0.9;
  if (!profile.ends && !isSilent) return undefined;
  const state = isSilent
    ? `${isBusy(history) ? "busy" : "idle"} and silent for ${figure(silence)} s`
    : `still going after ${figure(last.time)} s`;
  const usual = profile.ends
    ? `into a file it ends in ${figure(profile.seconds)} s`
    : "into a file it goes on";
  return `${state}, after ${count(Math.min(last.delivered, output.bytes + errors.bytes))} bytes; ${usual}`;
}

/**
 * @param {Recording} recording
 * @param {Basis} basis
 * @param {object} how
 * @param {Profile} how.profile Of the watched output.
 * @param {Damage | undefined} how.damage To the outputs that are compared byte for byte.
 * @param {boolean} [how.nonBlocking] The ordinary pipe went better.
 * @returns {Finding[]}
 */
function judgeRun(recording, { references }, { profile, damage, nonBlocking }) {
  const { end, cap } = recording;
  const cost = costOfStall(recording, profile);
  const findings = cost ? [cost] : [];
  // We stopped it, so what is missing says nothing.
  if (cap === "memory") return findings;
  if (cap)
    return [
      ...findings,
      { name: "wrong-bytes", evidence: `it wrote over ${size(DISK_CAP)} to disk, and was stopped` },
    ];

  const said = newError(recording, references);
  const crash = crashOf(recording, references);
  // An endless command may come to its end here.
  const endsOddly =
    end && !endsAsUsual(recording, references) && (profile.ends || end.status !== 0);
  const how = `${describeEnd(end)}${said && `: ${said}`}`;
  if (endsOddly || (crash && end) || (damage && end && SOUNDS_BAD.test(said))) {
    const evidence = `${damage ? `${damage.evidence}, and ` : ""}${how}`;
    const wouldBlock = nonBlocking && (end?.status !== 0 || said !== "");
    // With not a word of complaint, the loss is what there is to show.
    const name = wouldBlock
      ? "fails-when-non-blocking"
      : damage && !said && !end?.signal
        ? damage.name
        : "fails-in-pipe";
    return [...findings, { name, evidence, language: crash?.language }];
  }
  const hang = hangOf(recording, profile);
  if (damage && (end || damage.name === "wrong-bytes")) {
    findings.push({
      ...damage,
      evidence: damage.name === "cut-output" ? `${damage.evidence}, and ${how}` : damage.evidence,
    });
  }
  // A program that only queues is silent for that reason.
  if (hang && (profile.ends || !cost))
    findings.push({ name: "hangs", evidence: `${hang}${said && `; it said: ${said}`}` });
  const aside = findings.length === 0 && damageToStderr(recording, references);
  if (aside)
    findings.push(
      nonBlocking && WOULD_BLOCK.test(said) ? { ...aside, name: "fails-when-non-blocking" } : aside,
    );
  return findings;
}

/**
 * @param {Recording} recording
 * @param {Basis} basis
 * @param {{ nonBlocking?: boolean }} [how]
 * @returns {Finding[]}
 */
export const judgeLateReader = (recording, basis, { nonBlocking = false } = {}) =>
  judgeRun(recording, basis, {
    profile: profileOf(basis.references),
    damage: damageOf(recording, basis),
    nonBlocking,
  });

/** @param {Recording} recording With its stderr in a pipe. @param {Basis} basis @returns {Finding[]} */
export function judgeLateStderr(recording, basis) {
  const references = basis.references.map(onStderr);
  const { errors } = recording;
  const usual = itemAt(basis.references, 0).errors;
  // `>/dev/stderr` empties a file each time, so a pipe rightly gets more.
  const reopens =
    errors.bytes > usual.bytes && errors.start.subarray(-usual.bytes).equals(usual.start);
  // What a pipe always has room for is compared by its messages alone, as when it goes into a file.
  const lost =
    reopens || usual.bytes <= PAGE
      ? undefined
      : damageOf({ ...recording, output: errors }, { references });
  // A stall brings more heartbeats, and redraws progress another number of times.
  const isTimed =
    messagesOf(errors).length >= messagesOf(usual).length &&
    errors.start.at(-1) === usual.start.at(-1) &&
    (errors.lines > usual.lines || usual.start.includes(0x0d)) &&
    newMessages(itemAt(basis.references, 0), [recording]).length === 0;
  const damage =
    damageOf(recording, basis) ??
    (lost && !isTimed ? { ...lost, evidence: `on stderr, ${lost.evidence}` } : undefined);
  // What was cut short there is not a new message.
  const compared =
    lost?.name === "cut-output" && !isTimed ? { ...recording, errors: usual } : recording;
  return judgeRun(compared, basis, {
    profile: { ...profileOf(references), silence: profileOf(basis.references).seconds },
    damage,
  });
}

/** A compressor notes the size and date of a file, which a pipe does not have. */
const HEADER_BYTES = 32;

/** @param {Recording} recording With its input in a pipe. @param {Basis} basis @returns {Finding[]} */
export function judgeSlowInput(recording, basis) {
  const { output } = recording;
  const usual = itemAt(basis.references, 0).output;
  const damage = damageOf(recording, basis);
  // wc sets its columns by the size of a file.
  const isAlike =
    damage &&
    (isBinary(usual)
      ? Math.abs(output.bytes - usual.bytes) <= HEADER_BYTES
      : output.bytes === output.start.length && withoutSpaces(output) === withoutSpaces(usual));
  return judgeRun(recording, basis, {
    profile: profileOf(basis.references),
    damage: isAlike ? undefined : damage,
  });
}

/**
 * @param {Recording} recording Under `2>&1`.
 * @param {Recording[]} references The same.
 * @param {{ slack: number }} how Bytes of stderr that may come or go by the clock.
 * @returns {Verdict}
 */
export function judgeOrder(recording, references, { slack }) {
  const first = itemAt(references, 0).output;
  const found = recording.end && reordering(first, recording.output);
  if (found && references.some(({ output }) => reordering(first, output)))
    return { findings: [], notCompared: "the order varies in a file too" };
  // `>/dev/stderr` empties a file each time, so a pipe rightly gets more.
  const reopens = recording.output.start.subarray(-first.bytes).equals(first.start);
  const difference = found || reopens ? undefined : damageOf(recording, { references });
  const damage =
    slack === 0 || recording.output.bytes < first.bytes - slack ? difference : undefined;
  const profile = profileOf(references, 1);
  const findings = judgeRun(recording, { references }, { profile, damage });
  return { findings: found ? [...findings, { name: "out-of-order", ...found }] : findings };
}
