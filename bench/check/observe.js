// Makes every run that a check needs. What they mean is for judge.js to say.
import { BadInput, causeOf } from "../base/errors.js";
import { system } from "../process/system/index.js";
import { experimentsFor } from "./experiments.js";
import { FINDINGS } from "./findings.js";
import { verdictOf, whyUntestable } from "./judge.js";
import { runtimeOf, withPreload } from "./preload.js";
import { OUTPUT_CAP, recordReference } from "./readers.js";

/** @import { Kind } from "../process/commands.js" */
/** @import { Observed } from "./judge.js" */
/** @import { Command } from "./readers.js" */
/** @import { Basis } from "./verdicts.js" */

/** For the reference runs: more than a command should need, and less than a laptop has. */
const REFERENCE_MEMORY = 4 * 2 ** 30;
/** Above twice the reference's peak: room to show growth, without letting it fill the machine. */
const EXPERIMENT_HEADROOM = 2 ** 29;

/** @param {Command} command @param {number} timeout @returns {Promise<number>} Bytes that Deno's short writes lost. */
async function countUnsent(command, timeout) {
  const { stderr } = await recordReference(
    withPreload(command, "deno", "bench/check/short-writes.js"),
    { seconds: timeout },
  );
  const report = stderr.split("\n").findLast((line) => line.startsWith('{"yesPortsUnsent":'));
  return report ? JSON.parse(report).yesPortsUnsent : 0;
}

/**
 * @param {Pick<Command, "argv" | "env" | "stdin">} given
 * @param {object} settings
 * @param {number} settings.timeout Seconds for a reference run.
 * @param {Basis["expected"]} [settings.expected]
 * @param {number | undefined} [settings.stall] The least, in seconds.
 * @param {Kind | undefined} [settings.kind]
 * @returns {Promise<Observed>}
 */
export async function observe(given, { timeout, expected, stall, kind = runtimeOf(given) }) {
  /** @type {Observed} */
  const observed = { timeout, kind, expected, references: [], merged: [], runs: {}, cures: {} };
  const { references, merged, runs, cures } = observed;
  if (system.whyNoProcesses)
    return { ...observed, refusal: `its memory cannot be bounded: ${system.whyNoProcesses}` };
  const first = await recordReference(
    { ...given, memoryCap: REFERENCE_MEMORY },
    { seconds: timeout },
  );
  if (first.end?.error)
    throw new BadInput(`cannot run ${given.argv[0]}: ${causeOf(first.end.error)}`);
  references.push(first);
  if (whyUntestable(observed)) return observed;

  const command = { ...given, memoryCap: 2 * first.peakBytes + EXPERIMENT_HEADROOM };
  // Of an endless command, only the start can be compared.
  const again = first.end
    ? { seconds: 3 * timeout }
    : { seconds: timeout / 5, toStart: 3 * timeout, bytes: OUTPUT_CAP / 8 };
  const recordMerged = () => recordReference(command, { ...again, merged: true });
  references.push(await recordReference(command, again));
  if (whyUntestable(observed)) return observed;
  if (first.stderr && first.end) merged.push(await recordMerged());

  const experiments = experimentsFor(observed, stall).filter(({ notTested }) => !notTested);
  for (const { title, record } of experiments) runs[title] = await record(command);
  /** @param {string} name @returns The last experiment that shows it, where it is hardest to cure. */
  const showing = (name) =>
    experiments.findLast((experiment) =>
      verdictOf(experiment, runs).findings.some((finding) => finding.name === name),
    );

  // Two runs can agree by chance, as in the time of day. A difference is confirmed against a later one.
  if (showing("cut-output") || showing("wrong-bytes"))
    references.push(await recordReference(command, again));
  if (showing("out-of-order")) merged.push(await recordMerged());
  if (kind === "deno" && first.end && !expected)
    observed.unsent = await countUnsent(command, timeout);
  for (const experiment of new Set(FINDINGS.map(showing))) {
    if (!kind || !experiment) continue;
    cures[experiment.title] = await experiment.record(
      withPreload(command, kind, "shared/stdout/register.js"),
    );
  }
  return observed;
}
