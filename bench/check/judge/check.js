// Judges a whole check: every experiment, the reference runs themselves, and what could not be seen.
import { itemAt } from "../../base/lists.js";
import { OUTPUT_CAP } from "../../probe/reference.js";
import { durationOf } from "../../probe/samples.js";
import { PAGE } from "../../probe/session.js";
import { endsInCrash, lastWords } from "../../probe/symptoms.js";
import { profileOf } from "../profile.js";
import { baselineOn } from "./baseline.js";
import { cureOf } from "./cures.js";
import { judgeFile } from "./file.js";
import { varies } from "./output.js";
import { verdictOf, whyUntestable } from "./verdict.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { NotTested } from "../evidence.js" */
/** @import { Judgement } from "../findings.js" */
/** @import { Observed } from "../observed.js" */

/** @param {Recording} reference @returns {NotTested | undefined} The reason why a run like this is not worth a report. */
function whyUseless(reference) {
  const { output, errors, end } = reference;
  const said = lastWords(reference);
  if (output.bytes > 0 || errors.bytes > PAGE)
    return end && endsInCrash(reference) ? { kind: "crashes-anyway", end, said } : undefined;
  if (!end) return { kind: "never-prints", seconds: durationOf(reference) };
  return end.status === 0 ? { kind: "prints-nothing", said } : { kind: "only-fails", end, said };
}

/** @param {Observed} observed @param {boolean} isVarying @returns {Judgement["blindSpots"]} */
function blindSpotsOf({ references, timeout, inside }, isVarying) {
  const { output, end } = itemAt(references, 0);
  /** @type {Judgement["blindSpots"]} */
  const spots = [];
  if (isVarying) spots.push({ id: "exact-bytes", why: { kind: "varies" } });
  if (!end && output.bytes > OUTPUT_CAP) spots.push({ id: "end", why: { kind: "too-much" } });
  else if (!end) spots.push({ id: "end", why: { kind: "too-long", seconds: timeout } });
  if (inside?.isDeno && !inside.kinds.includes("deno"))
    spots.push({ id: "partial-writes", why: { kind: "not-counted" } });
  return spots;
}

/** @param {Observed} observed @returns {Judgement | { notTested: NotTested }} */
export function judge(observed) {
  const untestable = whyUntestable(observed);
  if (untestable) return { notTested: untestable };
  const { references, expected, plan, runs, inside } = observed;
  const first = itemAt(references, 0);
  const inFile = judgeFile(observed);
  const experiments = plan.map((experiment) => {
    const verdict = verdictOf(experiment, observed);
    const findings = verdict.findings.map((finding) => ({
      ...finding,
      cure: cureOf(observed, experiment, finding.name),
    }));
    return { ...verdict, findings, experiment, run: runs[experiment.id] };
  });
  const names = experiments.flatMap(({ findings }) => findings.map(({ name }) => name));
  const useless = !inFile && names.every((name) => name === "waits-for-input") && whyUseless(first);
  if (useless) return { notTested: useless };

  const { seconds, peakBytes } = profileOf(references);
  const { output, end } = first;
  // A command that did its work may use its status for a result, so its stderr is not quoted.
  const said = output.bytes > PAGE && !endsInCrash(first) ? "" : lastWords(first);
  const otherOutput = /** @type {const} */ (["pipe", "input"]).filter(
    (source) => inFile?.cause !== "file-emptied" && baselineOn(source, observed).source === source,
  );
  const isVarying = !expected && varies(references);
  return {
    // A launcher such as npm reports before the program that it starts.
    kind: inside?.kinds.at(-1),
    reference: { bytes: output.bytes, seconds, peakBytes, isVarying, end, said, otherOutput },
    inFile: inFile ? [inFile] : expected && [],
    experiments,
    blindSpots: blindSpotsOf(observed, isVarying),
  };
}
