// Makes every run that a check needs: references, experiments, controls and cures, in that order.
import { createReadStream, existsSync } from "node:fs";
import { BadInput, causeOf } from "../../base/errors.js";
import { OUTPUT_CAP, recordReference } from "../../probe/reference.js";
import { system } from "../../process/system/index.js";
import { libc, whyNoLibc } from "../../process/system/libc.js";
import { baselineOn } from "../judge/baseline.js";
import { whyUntestable } from "../judge/verdict.js";
import { lookInside } from "../observe/inside.js";
import { runsOn } from "../observe/program.js";
import { planFor } from "../plan.js";
import { runExperiment, runUndisturbed } from "./check.js";
import { runControls } from "./controls.js";
import { tryCures } from "./cures.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Command } from "../../probe/reference.js" */
/** @import { Observed } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { Check } from "./check.js" */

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

/** @returns {Observed["lacks"]} */
function whatIsLacking() {
  const unbounded = system.whyNoProcesses();
  return {
    ...(unbounded && { bounds: { kind: "unbounded", message: unbounded } }),
    ...(!libc && { terminal: { kind: "no-terminal", message: whyNoLibc } }),
    ...(!existsSync("/dev/full") && { fullDisk: { kind: "no-full-disk" } }),
  };
}

/** @param {Check} check @param {(experiment: Experiment) => boolean} isChosen */
async function runExperiments(check, isChosen) {
  const { observed } = check;
  const experiments = observed.plan.filter(
    (experiment) => !experiment.notTested && isChosen(experiment),
  );
  for (const experiment of experiments)
    observed.runs[experiment.id] ??= await runExperiment(check, experiment);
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
 * @param {boolean} [settings.cures] False if no module is to be loaded into the command.
 * @returns {Promise<Observed>}
 */
export async function record(given, { timeout, expected, stall, cures = true }) {
  /** @type {Observed} */
  const observed = {
    timeout,
    expected,
    stall,
    lacks: whatIsLacking(),
    hasInput: given.stdin !== undefined,
    isUnbufferedPython: Boolean(given.env?.PYTHONUNBUFFERED) && runsOn(given.argv, /^python/),
    references: [],
    merged: [],
    plan: [],
    runs: {},
    prompt: {},
    slowMotion: {},
  };
  if (observed.lacks.bounds) return observed;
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
  const toStart = first.output.bytes > 0 ? 3 * timeout : timeout / 5;
  const limits = first.end
    ? { seconds: 3 * timeout }
    : { seconds: timeout / 5, toStart, bytes: OUTPUT_CAP / 8 };
  const check = { command, limits, observed };
  observed.references.push(await runUndisturbed(check, "file"));
  if (whyUntestable(observed)) return observed;
  if (first.errors.bytes > 0 && first.output.bytes > 0 && first.end)
    observed.merged.push(await runUndisturbed(check, "merged"));
  // This comes before the experiments that may stop the command half-way, and spoil its later runs.
  if (cures) observed.inside = await lookInside(command, limits);

  await runPlan(check);
  if (observed.inside && !observed.relapse) await tryCures(check, observed.inside);
  return observed;
}
