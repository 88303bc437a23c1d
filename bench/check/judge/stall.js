// Judges what a command spent while its reader was away: memory, and CPU time.
import { figure, size } from "../../base/numbers.js";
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
  /** @param {string} amount @returns {Verdict} */
  const grew = (amount) => ({
    findings: [
      {
        name: "unbounded-memory",
        evidence: `${amount}, against ${size(profile.peakBytes)} into a file`,
      },
    ],
  });
  const moments =
    stall && !TOLERANCES.garbage.excuses(recording)
      ? history.filter(({ time }) => time >= stall.from && time <= stall.to)
      : [];
  const [peak] = moments.toSorted((a, b) => b.memory - a.memory);
  if (stall && peak && peak.memory > memoryLimit(profile, history))
    return grew(`${size(peak.memory)} after ${figure(peak.time - stall.from)} s of stall`);
  if (cap === "memory") return grew(`stopped at ${size(peakBytes)}`);
  if (!stall || !peak) return { findings: [] };

  if (hasHadEnoughCpu(profile, moments) === false) {
    const notCompared = "the machine was too busy to tell a spin from work";
    return { findings: [], ...(profile.fillsPipe && isBusy(moments) && { notCompared }) };
  }
  const late = recent(moments, SPIN_WINDOW);
  const share = spinningShare(late, SPIN_CPU);
  if (!share || TOLERANCES.queueing.excuses(late)) return { findings: [] };
  const evidence = `busy for ${Math.round(100 * share)}% of the time, ${figure(stall.to - stall.from)} s into a stall`;
  return { findings: [{ name: "busy-wait", evidence }] };
}
