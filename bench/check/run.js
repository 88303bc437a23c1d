// One check: reference runs, experiments, and a trial of the cure.
import { BadInput, causeOf, errorLine } from "../base/errors.js";
import { itemAt } from "../base/lists.js";
import { count, size } from "../base/numbers.js";
import { describeEnd } from "../probe/symptoms.js";
import { system } from "../process/system/index.js";
import { varies } from "./compare-output.js";
import { experimentsFor } from "./experiments.js";
import { runtimeOf, withPreload } from "./preload.js";
import { profileOf } from "./profile.js";
import { OUTPUT_CAP, recordReference } from "./readers.js";
import { reproduce } from "./reproduce.js";
import { judgeReference } from "./verdicts.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Kind } from "../process/commands.js" */
/** @import { Experiment } from "./experiments.js" */
/** @import { Command } from "./readers.js" */
/** @import { Report } from "./suite.js" */
/** @import { Basis, Verdict } from "./verdicts.js" */

/** For the reference runs. An experiment gets less, once it is known what the command needs. */
const REFERENCE_MEMORY = 4 * 2 ** 30;
const EXPERIMENT_HEADROOM = 2 ** 29;

/** @param {Recording} reference @param {boolean} expectsOutput @returns {string | undefined} */
function whyUntestable({ output, end, cap, stderr, history }, expectsOutput) {
  if (cap) return `into a file, it passed the ${cap} cap`;
  if (output.bytes > 0 || expectsOutput) return undefined;
  if (!end)
    return `it printed nothing in ${Math.round(itemAt(history, -1).time)} s (see --timeout)`;
  const said = errorLine(stderr);
  return `it printed nothing${end.status === 0 ? "" : `, and ended with ${describeEnd(end)}`}${said && `: ${said}`}`;
}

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
 * @param {string} settings.shown The command as the user would type it, with its input.
 * @param {Basis["expected"]} [settings.expected]
 * @param {number | undefined} [settings.stall] The least, in seconds.
 * @param {Kind | undefined} [settings.kind]
 * @returns {Promise<Report>}
 */
export async function runCheck(
  given,
  { timeout, shown, expected, stall, kind = runtimeOf(given) },
) {
  if (system.whyNoProcesses)
    return { notTested: `its memory cannot be bounded: ${system.whyNoProcesses}`, experiments: [] };
  const first = await recordReference(
    { ...given, memoryCap: REFERENCE_MEMORY },
    { seconds: timeout },
  );
  if (first.end?.error)
    throw new BadInput(`cannot run ${given.argv[0]}: ${causeOf(first.end.error)}`);
  const notTested = whyUntestable(first, Boolean(expected?.bytes));
  if (notTested) return { notTested, experiments: [] };

  const command = { ...given, memoryCap: 2 * first.peakBytes + EXPERIMENT_HEADROOM };
  const references = [first];
  const basis = { references, expected };
  // Of an endless command, only the start can be compared.
  const again = first.end
    ? { seconds: 3 * timeout }
    : { seconds: timeout / 5, toStart: 3 * timeout, bytes: OUTPUT_CAP / 8 };
  references.push(await recordReference(command, again));
  if (whyUntestable(/** @type {Recording} */ (references[1]), false) && first.output.bytes > 0) {
    return {
      notTested: "it does not print its output again when it is run again",
      experiments: [],
    };
  }
  const recordMerged = () => recordReference(command, { ...again, merged: true });
  const merged = first.stderr && first.end ? [await recordMerged()] : [];

  /** @type {(Experiment & { recording?: Recording })[]} */
  const experiments = first.output.bytes > 0 ? experimentsFor(basis, merged, stall) : [];
  for (const experiment of experiments)
    if (!experiment.notTested) experiment.recording = await experiment.record(command);
  /** @param {(typeof experiments)[number]} one @returns {Verdict} */
  const verdictOf = ({ recording, judge, notTested = "" }) =>
    recording ? judge(recording) : { findings: [], notTested };

  // Two runs can agree by chance, as in the time of day. A difference is confirmed against a later one.
  const found = new Set(
    experiments.flatMap((experiment) => verdictOf(experiment).findings.map(({ name }) => name)),
  );
  if (found.has("cut-output") || found.has("wrong-bytes"))
    references.push(await recordReference(command, again));
  if (found.has("out-of-order")) merged.push(await recordMerged());

  /** @type {Report["experiments"]} */
  const results = [];
  const inFile = judgeReference(basis).findings;
  const unsent =
    kind === "deno" && first.end && !expected ? await countUnsent(command, timeout) : 0;
  if (unsent > 0) {
    const evidence = `${count(first.output.bytes)} of ${count(first.output.bytes + unsent)} bytes; Deno took part of a write, and the rest was never offered again`;
    inFile.push({ name: "cut-output", evidence });
  }
  if (expected || unsent > 0) {
    const repeat = reproduce(shown, { reader: "file", destination: "file" }, first);
    results.push({
      title: "a file",
      findings: inFile.map((finding) => ({ ...finding, reproduce: repeat(finding), inFile: true })),
    });
  }

  // The cure is tried where the finding is hardest to cure: the last experiment that shows it.
  /** @type {Map<Experiment, Promise<Verdict>>} */
  const withRegister = new Map();
  /** @param {string} name */
  async function registerCures(name) {
    const hardest = experiments.findLast((experiment) =>
      verdictOf(experiment).findings.some((finding) => finding.name === name),
    );
    if (!kind || !hardest) return undefined;
    const cured = withPreload(command, kind, "shared/stdout/register.js");
    if (!withRegister.has(hardest))
      withRegister.set(hardest, hardest.record(cured).then(hardest.judge));
    return (await withRegister.get(hardest))?.findings.length === 0;
  }
  for (const experiment of experiments) {
    const { findings, notTested } = verdictOf(experiment);
    const repeat = reproduce(shown, experiment, experiment.recording ?? first);
    const described = [];
    for (const finding of findings) {
      described.push({
        ...finding,
        reproduce: repeat(finding),
        registerCures: await registerCures(finding.name),
      });
    }
    results.push({ title: experiment.title, notTested, findings: described });
  }

  const profile = profileOf(references);
  const varying = !expected && varies(references);
  if (varying) {
    const why =
      "its output varies between runs, so only its length and lines were compared (see --expect)";
    results.push({ title: "the exact bytes", notTested: why, findings: [] });
  }
  if (!profile.ends) {
    const limit =
      first.output.bytes > OUTPUT_CAP ? size(OUTPUT_CAP) : `${timeout} s (see --timeout)`;
    results.push({
      title: "the end of its output",
      notTested: `it was still going after ${limit}`,
      findings: [],
    });
  }
  const { bytes, seconds, peakBytes } = profile;
  return {
    kind,
    reference: {
      bytes,
      seconds,
      peakBytes,
      varies: varying,
      end: first.end && describeEnd(first.end),
    },
    experiments: results,
  };
}
