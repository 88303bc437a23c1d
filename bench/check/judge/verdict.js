// Hands each experiment's recording to its judge. Nothing in this folder starts a process.
import { describeFailure, endsAsUsual, newError } from "../../probe/symptoms.js";
import { BURST, LATE_INPUT, LATE_PIPE } from "../plan.js";
import { baselineOf } from "./baseline.js";
import { judgeStderr, judgeStdout } from "./delivery.js";
import { judgeFullDisk, judgeLeavingReader, judgeLeavingStderr } from "./failure.js";
import { lostWithInputAtOnce } from "./file.js";
import { heldAfterBurst, judgeInput, judgeSilentInput } from "./input.js";
import { judgeMerged } from "./order.js";
import { judgeTerminal, notesOnPipe } from "./terminal.js";

/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Observed, Run } from "../observe/observe.js" */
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
  late(run, baseline, { route: { destination, watched } }, { runs, references, prompt }) {
    if (watched === "stderr") return judgeStderr(run, baseline);
    if (watched === "both") {
      const apart = [prompt.stderr ?? references, runs[LATE_PIPE] ?? []].flat();
      return judgeMerged(
        run,
        baseline,
        apart.map(({ errors }) => errors),
      );
    }
    const nonBlocking =
      destination === "non-blocking pipe" && !failsAlike(run, runs[LATE_PIPE], baseline);
    return withNotes(
      judgeStdout(run, baseline, { nonBlocking }),
      destination === "pipe" ? notesOnPipe(run) : [],
    );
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
      return { findings: [], notCompared: "the reference runs lost output themselves" };
    const failsAnyway =
      !endsAsUsual(run, baseline.references) &&
      failsAlike(run, observed.runs[LATE_INPUT], baseline);
    const nonBlocking = feed?.through === "non-blocking pipe" && !failsAnyway;
    return withNotes(
      judgeInput(run, baseline, { nonBlocking }),
      id === BURST ? heldAfterBurst(run) : [],
    );
  },
  "no input": judgeSilentInput,
  terminal: (run, baseline, _, { runs }) => judgeTerminal(run, baseline, runs[BURST]),
  full: judgeFullDisk,
};

/**
 * @param {Experiment} experiment
 * @param {Observed} observed
 * @param {Run | undefined} [run] Another run of the experiment, such as one with a cure.
 * @returns {Verdict}
 */
export function verdictOf(experiment, observed, run = observed.runs[experiment.id]) {
  if (!run || run.spoilt)
    return { findings: [], notTested: run?.spoilt ?? experiment.notTested ?? "not run" };
  const { relapse } = observed;
  if (relapse && failsAlike(run, relapse, observed))
    return {
      findings: [],
      notTested: `by then it failed into a file too, with ${describeFailure(relapse)}`,
    };
  const { findings, notCompared } = JUDGES[experiment.reader](
    run,
    baselineOf(experiment, observed),
    experiment,
    observed,
  );
  const odd = run.wasAlone ? findings.find(({ compared }) => compared) : undefined;
  if (odd)
    return {
      findings: findings.filter((finding) => finding !== odd),
      notCompared: `one run differed, but its repeats did not: ${odd.evidence}`,
    };
  return findings.length === 0 && notCompared ? { findings, notCompared } : { findings };
}

/** @param {Observed} observed @returns {string | undefined} The reason why no experiment can be done. */
export function whyUntestable({ refusal, references }) {
  const [first, second] = references;
  if (!first) return refusal;
  const spoilt = references.find((reference) => reference.spoilt)?.spoilt;
  if (spoilt) return spoilt;
  if (first.cap) return `into a file, it passed the ${first.cap} cap`;
  if (second && first.output.bytes > 0 && (second.cap || second.output.bytes === 0))
    return "it does not print its output again when it is run again";
  return undefined;
}
