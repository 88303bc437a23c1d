// Hands each experiment's recording to its judge. Nothing in this folder starts a process.
import { endsAsUsual, lastWords, newError } from "../../probe/symptoms.js";
import { BURST, LATE_INPUT, LATE_PIPE } from "../plan.js";
import { baselineOf } from "./baseline.js";
import { endsOddly, judgeStderr, judgeStdout } from "./delivery.js";
import { judgeFullDisk, judgeLeavingReader, judgeLeavingStderr } from "./failure.js";
import { lostWithInputAtOnce } from "./file.js";
import { heldAfterBurst, judgeEndedInput, judgeInput, judgeSilentInput } from "./input.js";
import { judgeMerged } from "./order.js";
import { judgeTerminal, notesOnPipe } from "./terminal.js";

/** @import { NotTested } from "../evidence.js" */
/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Observed, Run } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { Baseline } from "./baseline.js" */

/** @typedef {(run: Run, baseline: Baseline, experiment: Experiment, observed: Observed) => Verdict} Judge */

/** @param {Run} run @param {Run | undefined} other @param {Pick<Baseline, "references">} baseline @returns {boolean} True if both ended alike, with the same error. */
const failsAlike = (run, other, { references }) =>
  other !== undefined &&
  endsAsUsual(run, [other]) &&
  newError(run, references) === newError(other, references);

/** @param {Verdict} verdict @param {Finding[]} notes @returns {Verdict} */
const withNotes = (verdict, notes) => ({ ...verdict, findings: [...verdict.findings, ...notes] });

/** @type {Record<Experiment["reader"], Judge>} */
const JUDGES = {
  late(run, baseline, { route: { destination, watched } }, observed) {
    const { runs, references, prompt, isUnbufferedPython } = observed;
    if (watched === "stderr") return judgeStderr(run, baseline);
    if (watched === "both") {
      const apart = [prompt.stderr ?? references, runs[LATE_PIPE] ?? []].flat();
      const stderrs = apart.map(({ errors }) => errors);
      return judgeMerged(run, baseline, stderrs);
    }
    if (destination !== "non-blocking pipe")
      return withNotes(judgeStdout(run, baseline), destination === "pipe" ? notesOnPipe(run) : []);
    const nonBlocking = !failsAlike(run, runs[LATE_PIPE], baseline);
    const verdict = judgeStdout(run, baseline, { nonBlocking });
    for (const finding of isUnbufferedPython ? verdict.findings : [])
      if (finding.compared && finding.cause !== "would-block") finding.cause = "unbuffered-python";
    return verdict;
  },
  leaves(run, baseline, { route: { destination, watched } }, { runs }) {
    if (watched === "stderr") return judgeLeavingStderr(run, baseline);
    const stayed = runs[`late-${destination}`] ?? runs[`prompt-${destination}`];
    const said = newError(run, baseline.references);
    const failsAnyway = stayed && said !== "" && newError(stayed, baseline.references) === said;
    return judgeLeavingReader(run, baseline, { failsAnyway: Boolean(failsAnyway) });
  },
  input(run, baseline, { id, feed }, observed) {
    if (lostWithInputAtOnce(observed))
      return { findings: [], notCompared: { kind: "references-lost" } };
    const failsAnyway =
      endsOddly(run, baseline.references) && failsAlike(run, observed.runs[LATE_INPUT], baseline);
    const nonBlocking = feed?.through === "non-blocking pipe" && !failsAnyway;
    return withNotes(
      judgeInput(run, baseline, { nonBlocking }),
      id === BURST ? heldAfterBurst(run) : [],
    );
  },
  "ended input": (run, _baseline, _experiment, { timeout }) => judgeEndedInput(run, timeout),
  "no input": judgeSilentInput,
  terminal: (run, baseline, _, { runs, terminalAgain = [] }) =>
    judgeTerminal(run, baseline, { burst: runs[BURST], again: terminalAgain }),
  full: judgeFullDisk,
};

/**
 * @param {Experiment} experiment
 * @param {Observed} observed
 * @param {Run | undefined} [run] Another run of the experiment, such as one with a cure.
 * @returns {Verdict}
 */
export function verdictOf(experiment, observed, run = observed.runs[experiment.id]) {
  /** @param {NotTested} notTested */
  const untested = (notTested) => ({ findings: [], notTested });
  if (!run) return untested(experiment.notTested ?? { kind: "not-run" });
  if (run.spoilt) return untested({ kind: "spoilt", message: run.spoilt });
  const { relapse } = observed;
  if (relapse && failsAlike(run, relapse, observed))
    return untested({ kind: "relapsed", end: relapse.end, said: lastWords(relapse) });
  const baseline = baselineOf(experiment, observed);
  const { findings, notCompared } = JUDGES[experiment.reader](run, baseline, experiment, observed);
  const odd = run.wasAlone ? findings.find(({ compared }) => compared) : undefined;
  if (odd)
    return {
      findings: findings.filter((finding) => finding !== odd),
      notCompared: { kind: "not-repeated", evidence: odd.evidence },
    };
  return findings.length === 0 && notCompared ? { findings, notCompared } : { findings };
}

/** @param {Observed} observed @returns {NotTested | undefined} The reason why no experiment can be done. */
export function whyUntestable({ lacks, references }) {
  const [first, ...later] = references;
  if (!first) return lacks.bounds;
  const message = references.find(({ spoilt }) => spoilt)?.spoilt;
  if (message) return { kind: "spoilt", message };
  if (first.cap) return { kind: "capped", cap: first.cap };
  // An empty reference would excuse any loss.
  if (first.output.bytes > 0 && (later[0]?.cap || later.some(({ output }) => output.bytes === 0)))
    return { kind: "prints-once" };
  return undefined;
}
