// Makes the control runs. When an experiment has a finding, they ask the command whether the
// reader was really the cause. A command with no finding pays for none of them.
import { itemAt } from "../../base/lists.js";
import { durationOf, ownTimeOf } from "../../probe/samples.js";
import { endsAsUsual } from "../../probe/symptoms.js";
import { levelOf } from "../findings.js";
import { baselineOf, baselineOn, descriptorOf } from "../judge/baseline.js";
import { varies } from "../judge/output.js";
import { verdictOf } from "../judge/verdict.js";
import { ROUTES } from "../observe/experiment.js";
import { recordSlowMotion } from "../observe/slow-motion.js";
import { watchedProfile } from "../profile.js";
import { runExperiment, runUndisturbed } from "./check.js";

/** @import { Finding, FindingName } from "../findings.js" */
/** @import { Descriptor, Observed } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { Check } from "./check.js" */

/** Output that varies in one run of six is rarely missed in this many more runs. A slow command gets fewer, but one on a busy host does not. */
const RERUNS = { most: 30, seconds: 3 };
/** An experiment is repeated at most this often, so that a fault that depends on a race has a fair chance to recur. */
const REPEATS = 2;
/** This many different outputs show well enough which parts of them vary. */
const ENOUGH_SAMPLES = 10;

/** @type {FindingName[]} A command that spoils its own next run would not cause these. */
const NEED_NO_LATER_RUN = [
  "unbounded-memory",
  "busy-wait",
  "out-of-order",
  "fails-when-non-blocking",
  "ignores-close",
];

/** @param {Observed} observed @param {Experiment} experiment @returns {Finding | undefined} A finding that a control could overturn. */
const doubtIn = (observed, experiment) =>
  verdictOf(experiment, observed).findings.find(
    ({ compared, onStderr }) =>
      compared && (onStderr || !baselineOf(experiment, observed).expected),
  );

/**
 * Two runs can agree by chance, as on the time of day, and a command can spoil its own next run.
 * So a finding is confirmed against a later run into a file.
 * @param {Check} check
 * @param {Experiment[]} experiments
 */
async function runLater(check, experiments) {
  const { observed } = check;
  const found = experiments.flatMap((experiment) =>
    verdictOf(experiment, observed).findings.flatMap(({ name }) =>
      levelOf(name) === "note" ? [] : { name, experiment },
    ),
  );
  if (found.some(({ experiment }) => descriptorOf(experiment) === "both"))
    observed.merged.push(await runUndisturbed(check, "merged"));
  if (found.every(({ name }) => NEED_NO_LATER_RUN.includes(name))) return;
  const later = await runUndisturbed(check, "file");
  const { references } = observed;
  if (itemAt(references, 0).end?.status === 0 && !endsAsUsual(later, references))
    observed.relapse = later;
  else references.push(later);
}

/**
 * Asks whether the kind of descriptor alone changes the output. If it seems to, a second run shows
 * whether that output is steady.
 * @param {Check} check
 * @param {Experiment} experiment
 */
async function runPrompt(check, experiment) {
  const { observed } = check;
  const own = descriptorOf(experiment);
  // A socket cannot be given room for all the output, so it is asked only if a pipe gets its own.
  const descriptors = /** @type {Descriptor[]} */ (
    own === "socket" ? ["pipe", own] : [own ?? []].flat()
  );
  for (const descriptor of descriptors) {
    if (!observed.prompt[descriptor] && doubtIn(observed, experiment)) {
      const runs = [await runUndisturbed(check, descriptor)];
      observed.prompt[descriptor] = runs;
      if (baselineOn(descriptor, observed).source === descriptor)
        runs.push(await runUndisturbed(check, descriptor));
    }
    if (baselineOn(descriptor, observed).source !== descriptor) return;
  }
}

/**
 * Asks whether the output follows the clock. The command is paused for as long as the experiment
 * held it up. That is done once for each baseline, and once more for input.
 * @param {Check} check
 * @param {Experiment} experiment
 */
async function runSlowMotion({ command, observed }, experiment) {
  const baseline = baselineOf(experiment, observed);
  const { source = "file" } = baseline;
  const atInput = experiment.reader === "input";
  const { watched } = experiment.route;
  const purpose = atInput ? "input" : (watched ?? "stdout");
  const earlier = observed.slowMotion[source] ?? [];
  const run = observed.runs[experiment.id];
  if (!run || earlier.some(({ pausedFor }) => pausedFor === purpose)) return;
  const profile = watchedProfile(watched, baseline.references);
  const seconds = Math.max(durationOf(run) - profile.seconds, 1);
  const route = { ...ROUTES[source], ...(watched && { watched }) };
  const recording = await recordSlowMotion(command, profile, { route, seconds, atInput });
  observed.slowMotion[source] = [...earlier, { ...recording, pausedFor: purpose }];
}

/**
 * Asks whether chance explains the finding: a race that seldom goes the other way, or a part of a
 * varying output on which a few runs happened to agree.
 * @param {Check} check
 * @param {Experiment[]} experiments
 */
async function runAgain(check, experiments) {
  const { observed } = check;
  /** @param {Experiment} experiment */
  function mayBeChance(experiment) {
    const { compared, cause, onStderr } = doubtIn(observed, experiment) ?? {};
    const isOpen = compared && (compared !== "exactly" || cause === "reordered" || onStderr);
    return isOpen && baselineOf(experiment, observed).references.length < ENOUGH_SAMPLES;
  }
  let experiment = experiments.find(mayBeChance);
  for (let i = 0, spent = 0; experiment && i < RERUNS.most && spent < RERUNS.seconds; i++) {
    const { references, source = "file" } = baselineOf(experiment, observed);
    const run = await runUndisturbed(check, source);
    spent += ownTimeOf(run);
    const isKnown = references.some(
      ({ output, errors }) => output.hash === run.output.hash && errors.lines === run.errors.lines,
    );
    if (isKnown || !endsAsUsual(run, references)) continue;
    references.push(run);
    experiment = experiments.find(mayBeChance);
  }
}

/**
 * Asks whether the experiment's own run was the odd one, as when `ps` lists a process that comes and
 * goes. Output that varies is called damaged only if some experiment shows that twice.
 * @param {Check} check
 * @param {Experiment[]} experiments
 */
async function runRepeats(check, experiments) {
  const { observed } = check;
  for (const experiment of experiments.toReversed()) {
    const doubt = doubtIn(observed, experiment);
    if (
      !doubt ||
      !varies(baselineOf(experiment, observed).references) ||
      doubt.name === "fails-when-non-blocking"
    )
      continue;
    if (doubt.cause === "ended-unread") return;
    for (let i = 0; i < REPEATS; i++) {
      const run = await runExperiment(check, experiment);
      if (verdictOf(experiment, observed, run).findings.some(({ compared }) => compared)) return;
    }
    const first = observed.runs[experiment.id];
    if (first) first.wasAlone = true;
  }
}

/**
 * Asks whether a terminal and a file differ steadily, or only by a race between several writers.
 * @param {Check} check
 * @param {Experiment} experiment The run on a terminal.
 */
async function runTerminalAgain(check, experiment) {
  const { observed } = check;
  const deadline = performance.now() + 1000 * RERUNS.seconds;
  const differs = () =>
    verdictOf(experiment, observed).findings.some(
      ({ cause }) => cause === "overtaken" || cause === "buffer-copied",
    );
  const hasTime = (/** @type {number} */ i) => i < ENOUGH_SAMPLES && performance.now() < deadline;
  for (let i = 0; (i < REPEATS || hasTime(i)) && differs(); i++) {
    observed.terminalAgain ??= [];
    observed.terminalAgain.push(await runExperiment(check, experiment));
    const run = await runUndisturbed(check, "file");
    if (endsAsUsual(run, observed.references)) observed.references.push(run);
  }
}

/**
 * Adds to `observed` the controls that the findings of these experiments call for, cheapest first.
 * @param {Check} check
 * @param {Experiment[]} experiments
 */
export async function runControls(check, experiments) {
  const { observed } = check;
  await runLater(check, experiments);
  if (observed.relapse) return;
  for (const experiment of experiments) await runPrompt(check, experiment);
  for (const experiment of experiments) {
    const doubt = doubtIn(observed, experiment);
    // The clock explains neither an end that was never read, nor input that was never read.
    const isPlain =
      doubt?.cause === "ended-unread" ||
      doubt?.cause === "input-unread" ||
      doubt?.cause === "would-block";
    if (doubt && !isPlain) await runSlowMotion(check, experiment);
  }
  if (itemAt(observed.references, 0).end) await runAgain(check, experiments);
  await runRepeats(check, experiments);
  const terminal = experiments.find(({ reader }) => reader === "terminal");
  if (terminal) await runTerminalAgain(check, terminal);
}
