// Judges what a command spent while its reader was away: memory, and CPU time.
import { isBusy, recent } from "../../probe/samples.js";
import { spinningShare } from "../../probe/symptoms.js";
import { hasHadEnoughCpu, memoryLimit } from "../profile.js";
import { TOLERANCES } from "./tolerances.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Verdict } from "../findings.js" */
/** @import { Profile } from "../profile.js" */

/** A spin must last for this many seconds at the end of the stall. */
const SPIN_WINDOW = 0.7;
/** The least CPU use that counts as spinning, as a share of one core. It is low because the command has already had time to finish its work. */
const SPIN_CPU = 0.01;

/** @param {Recording} recording @param {Profile} profile @returns {Verdict} */
export function judgeStall(recording, profile) {
  const { history, stalls, cap, peakBytes } = recording;
  const [stall] = stalls;
  /** @param {number} bytes @param {number} [seconds] @returns {Verdict} */
  const grew = (bytes, seconds) => ({
    findings: [
      {
        name: "unbounded-memory",
        evidence: { kind: "grew", bytes, usual: profile.peakBytes, seconds },
      },
    ],
  });
  const moments =
    stall && !TOLERANCES.garbage(recording)
      ? history.filter(({ time }) => time >= stall.from && time <= stall.to)
      : [];
  const [peak] = moments.toSorted((a, b) => b.memory - a.memory);
  if (stall && peak && peak.memory > memoryLimit(profile, history))
    return grew(peak.memory, peak.time - stall.from);
  if (cap === "memory") return grew(peakBytes);
  if (!stall || !peak) return { findings: [] };

  if (hasHadEnoughCpu(profile, moments) === false) {
    const isOpen = profile.fillsPipe && isBusy(moments);
    return { findings: [], notCompared: isOpen ? { kind: "machine-busy" } : undefined };
  }
  const late = recent(moments, SPIN_WINDOW);
  const share = spinningShare(late, SPIN_CPU);
  if (!share || TOLERANCES.queueing(late)) return { findings: [] };
  const seconds = stall.to - stall.from;
  return { findings: [{ name: "busy-wait", evidence: { kind: "spun", share, seconds } }] };
}
