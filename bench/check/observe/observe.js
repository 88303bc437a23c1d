// Makes every run that a check needs: references, experiments, controls and cures, in that order.
import { createReadStream, existsSync } from "node:fs";
import { BadInput, causeOf } from "../../base/errors.js";
import { OUTPUT_CAP, recordReference } from "../../probe/reference.js";
import { system } from "../../process/system/index.js";
import { libc, whyNoLibc } from "../../process/system/libc.js";
import { baselineOn } from "../judge/baseline.js";
import { whyUntestable } from "../judge/verdict.js";
import { planFor } from "../plan.js";
import { recordUndisturbed, runControls } from "./controls.js";
import { tryCures } from "./cures.js";
import { recordExperiment } from "./experiment.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Descriptor } from "../judge/baseline.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { Check, Source } from "./controls.js" */
/** @import { Trials } from "./cures.js" */
/** @import { Command } from "../../probe/reference.js" */

/**
 * What some kinds of run add to their recording.
 * @typedef {object} Extras
 * @property {number} [answered] The bytes that the command had printed while its stdin was still open.
 * @property {boolean} [tookInput] False if it read none of its input.
 * @property {number} [closedAt] When its silent stdin was closed, if it had not ended by then.
 * @property {boolean} [wasAlone] True if this run seemed damaged, but no repeat of its experiment did.
 * @property {string} [pausedFor] The stream whose experiment this run in slow motion is a control for.
 */
/** @typedef {Recording & Extras} Run */

/**
 * Everything that a report may depend on.
 * @typedef {object} Observed
 * @property {number} timeout
 * @property {Output | undefined} [expected] What --expect says that stdout must be.
 * @property {number | undefined} [stall] The shortest stall, in seconds.
 * @property {boolean} hasInput
 * @property {boolean} [hasLineSeparators] True if the input holds U+2028 or U+2029. It is looked for only under --expect.
 * @property {Record<"terminal" | "fullDisk", string | undefined>} lacks The reasons why this system cannot give these.
 * @property {string} [refusal] The reason why nothing was run.
 * @property {Recording[]} references The runs into a file.
 * @property {Recording[]} merged The runs into a file under `2>&1`.
 * @property {Experiment[]} plan
 * @property {Record<string, Run>} runs The run of each experiment, by its id.
 * @property {Partial<Record<Descriptor, Run[]>>} prompt The controls with a prompt reader or writer.
 * @property {Partial<Record<Source, Run[]>>} slowMotion The controls that were paused.
 * @property {Recording} [relapse] A later run into a file, which failed although the first did not.
 * @property {Trials} [trials]
 */

/** A reference run may use this much memory, which is more than a command should need and less than a laptop has. */
const REFERENCE_MEMORY = 4 * 2 ** 30;
/** An experiment may use this much above twice the reference's peak, which shows growth without filling the machine. */
const EXPERIMENT_HEADROOM = 2 ** 29;

/** @param {string} path */
async function hasLineSeparators(path) {
  for await (const text of createReadStream(path, "utf8"))
    if (/[\u2028\u2029]/.test(text)) return true;
  return false;
}

/** @param {Check} check @param {(experiment: Experiment) => boolean} isChosen */
async function runExperiments(check, isChosen) {
  const { command, observed } = check;
  const experiments = observed.plan.filter(
    (experiment) => !experiment.notTested && isChosen(experiment),
  );
  for (const experiment of experiments)
    observed.runs[experiment.id] ??= await recordExperiment(command, experiment, observed);
  await runControls(check, experiments);
}

/** @param {Experiment} experiment @returns {boolean} True if it may stop the command half-way. */
const interrupts = ({ reader }) => reader === "full" || reader === "leaves";

/** @param {Check} check */
async function runPlan(check) {
  const { observed } = check;
  observed.plan = planFor(observed);
  await runExperiments(check, (experiment) => !interrupts(experiment));
  // If a pipe rightly gets other output than a file, it may get enough for more experiments.
  const { source, references } = baselineOn("pipe", observed);
  if (source === "pipe") {
    observed.plan = planFor(observed, references);
    await runExperiments(
      check,
      (experiment) => !interrupts(experiment) && !observed.runs[experiment.id],
    );
  }
  await runExperiments(check, interrupts);
}

/**
 * @param {Pick<Command, "argv" | "env" | "stdin">} given
 * @param {object} settings
 * @param {number} settings.timeout The seconds that a reference run may take.
 * @param {Output | undefined} [settings.expected]
 * @param {number | undefined} [settings.stall] The shortest stall, in seconds.
 * @param {boolean} [settings.cures] False if no cure is to be tried.
 * @returns {Promise<Observed>}
 */
export async function observe(given, { timeout, expected, stall, cures = true }) {
  const lacks = {
    terminal: libc ? undefined : `no terminal can be opened: ${whyNoLibc}`,
    fullDisk: existsSync("/dev/full") ? undefined : "this system has no /dev/full",
  };
  const hasInput = given.stdin !== undefined;
  /** @type {Observed} */
  const observed = {
    timeout,
    expected,
    stall,
    lacks,
    hasInput,
    references: [],
    merged: [],
    plan: [],
    runs: {},
    prompt: {},
    slowMotion: {},
  };
  const unbounded = system.whyNoProcesses();
  if (unbounded) return { ...observed, refusal: `its memory cannot be bounded: ${unbounded}` };
  if (expected && given.stdin) observed.hasLineSeparators = await hasLineSeparators(given.stdin);

  const first = await recordReference(
    { ...given, memoryCap: REFERENCE_MEMORY },
    { seconds: timeout },
  );
  if (first.end?.error)
    throw new BadInput(`cannot run ${given.argv[0]}: ${causeOf(first.end.error)}`);
  observed.references.push(first);
  if (whyUntestable(observed) || planFor(observed).length === 0) return observed;

  const command = { ...given, memoryCap: 2 * first.peakBytes + EXPERIMENT_HEADROOM };
  // Only the start of an endless command's output can be compared, so its later runs are short.
  const limits = first.end
    ? { seconds: 3 * timeout }
    : { seconds: timeout / 5, toStart: 3 * timeout, bytes: OUTPUT_CAP / 8 };
  const check = { command, limits, observed };
  observed.references.push(await recordUndisturbed(check, "file"));
  if (whyUntestable(observed)) return observed;
  if (first.errors.bytes > 0 && first.output.bytes > 0 && first.end)
    observed.merged.push(await recordUndisturbed(check, "merged"));

  await runPlan(check);
  if (cures && !observed.relapse) await tryCures(check);
  return observed;
}
