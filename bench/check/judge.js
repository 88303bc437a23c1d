// From what was observed to a report. Nothing here starts a process.
import { errorLine } from "../base/errors.js";
import { itemAt } from "../base/lists.js";
import { count, size } from "../base/numbers.js";
import { describeEnd } from "../probe/symptoms.js";
import { varies } from "./compare-output.js";
import { experimentsFor } from "./experiments.js";
import { profileOf } from "./profile.js";
import { OUTPUT_CAP } from "./readers.js";
import { reproduce } from "./reproduce.js";
import { judgeReference } from "./verdicts.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Kind } from "../process/commands.js" */
/** @import { Experiment } from "./experiments.js" */
/** @import { CheckReport } from "./schema.js" */
/** @import { Basis, Verdict } from "./verdicts.js" */

/**
 * All that a report may depend on. `runs` and `cures` are by the experiment's title.
 * @typedef {Basis & { timeout: number, kind: Kind | undefined, merged: Recording[], refusal?: string,
 *   unsent?: number, runs: Record<string, Recording>, cures: Record<string, Recording> }} Observed
 */

/** @param {Observed} observed @returns {string | undefined} */
export function whyUntestable({ refusal, references: [first, second], expected }) {
  if (!first) return refusal;
  const { output, end, cap, stderr, history } = first;
  if (cap) return `into a file, it passed the ${cap} cap`;
  if (second && output.bytes > 0 && (second.cap || second.output.bytes === 0))
    return "it does not print its output again when it is run again";
  if (output.bytes > 0 || expected?.bytes) return undefined;
  if (!end)
    return `it printed nothing in ${Math.round(itemAt(history, -1).time)} s (see --timeout)`;
  const said = errorLine(stderr);
  return `it printed nothing${end.status === 0 ? "" : `, and ended with ${describeEnd(end)}`}${said && `: ${said}`}`;
}

/** @param {Experiment} experiment @param {Observed["runs"]} runs @returns {Verdict} */
export function verdictOf({ title, judge, notTested = "" }, runs) {
  const recording = runs[title];
  return recording ? judge(recording) : { findings: [], notTested };
}

/** @param {Observed} observed @param {string} shown @returns {CheckReport["experiments"]} */
function judgeFile(observed, shown) {
  const { references, expected, unsent = 0 } = observed;
  const first = itemAt(references, 0);
  const { findings } = judgeReference(observed);
  if (unsent > 0) {
    const evidence = `${count(first.output.bytes)} of ${count(first.output.bytes + unsent)} bytes; Deno took part of a write, and the rest was never offered again`;
    findings.push({ name: "cut-output", evidence });
  }
  if (!expected && unsent === 0) return [];
  const repeat = reproduce(shown, { reader: "file", destination: "file" }, first);
  return [
    {
      title: "a file",
      findings: findings.map((finding) => ({
        ...finding,
        reproduce: repeat(finding),
        inFile: true,
      })),
    },
  ];
}

/**
 * @param {Observed} observed
 * @param {string} shown The command as the user would type it, with its input.
 * @returns {CheckReport}
 */
export function judge(observed, shown) {
  const notTested = whyUntestable(observed);
  if (notTested) return { notTested, experiments: [] };
  const { references, expected, runs, cures, kind, timeout } = observed;
  const first = itemAt(references, 0);
  const experiments = experimentsFor(observed);
  /** @param {string} name */
  function registerCures(name) {
    const hardest = experiments.findLast((experiment) =>
      verdictOf(experiment, runs).findings.some((finding) => finding.name === name),
    );
    return kind && hardest && verdictOf(hardest, cures).findings.length === 0;
  }
  const results = judgeFile(observed, shown);
  for (const experiment of experiments) {
    const { findings, notTested } = verdictOf(experiment, runs);
    const repeat = reproduce(shown, experiment, runs[experiment.title] ?? first);
    results.push({
      title: experiment.title,
      notTested,
      findings: findings.map((finding) => ({
        ...finding,
        reproduce: repeat(finding),
        registerCures: registerCures(finding.name),
      })),
    });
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
