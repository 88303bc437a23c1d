// From what was observed to a report. Nothing here starts a process.
import { errorLine } from "../base/errors.js";
import { itemAt } from "../base/lists.js";
import { count, size } from "../base/numbers.js";
import { PAGE } from "../probe/session.js";
import { describeEnd, endsAsUsual, newError } from "../probe/symptoms.js";
import { compareExactly, varies } from "./compare-output.js";
import { cureOf } from "./cures.js";
import { experimentsFor } from "./experiments.js";
import { durationOf, profileOf } from "./profile.js";
import { OUTPUT_CAP } from "./readers.js";
import { reproduce } from "./reproduce.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Trials } from "./cures.js" */
/** @import { Experiment } from "./experiments.js" */
/** @import { Finding, FindingName, Verdict } from "./findings.js" */
/** @import { Basis } from "./judge-delivery.js" */
/** @import { Shown } from "./reproduce.js" */
/** @import { CheckReport, Cure } from "./schema.js" */

/**
 * All that a report may depend on.
 * @typedef {Basis & Observations} Observed
 */
/**
 * @typedef {object} Observations
 * @property {number} timeout
 * @property {number | undefined} [stall] The least, in seconds.
 * @property {boolean} hasInput
 * @property {Record<"terminal" | "fullDisk", string | undefined>} lacks Why this system cannot give them.
 * @property {string} [refusal] Why nothing was run.
 * @property {Recording[]} merged Reference runs under `2>&1`.
 * @property {Record<string, Recording>} runs By the experiment's title.
 * @property {Basis & { damaged: boolean }} [intoFile] If a pipe rightly gets other bytes. The references are then runs into a pipe.
 * @property {Recording} [relapse] A later run into a file, which failed where the first did not.
 * @property {Trials} [trials]
 */

/** @param {Recording} recording @returns {string} Its ending, and what it said. */
function describeFailure({ end, errors, output }) {
  const said =
    errorLine(`${errors.start}`) || (output.bytes <= PAGE ? errorLine(`${output.start}`) : "");
  return `${describeEnd(end)}${said && `: ${said}`}`;
}

/** @param {Observed} observed @returns {string | undefined} */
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

/** @param {Recording} reference */
function whySilent(reference) {
  if (!reference.end)
    return `it printed nothing in ${Math.round(durationOf(reference))} s (see --timeout)`;
  const said = errorLine(`${reference.errors.start}`);
  return `it printed nothing${reference.end.status === 0 ? said && `: ${said}` : `, and ended with ${describeFailure(reference)}`}`;
}

/** @param {Experiment} experiment @param {Observed} observed @returns {Verdict} */
export function verdictOf({ title, judge, notTested = "not run" }, { runs, relapse, references }) {
  const recording = runs[title];
  if (!recording || recording.spoilt)
    return { findings: [], notTested: recording?.spoilt ?? notTested };
  const failsAlike =
    relapse &&
    endsAsUsual(recording, [relapse]) &&
    newError(recording, references) === newError(relapse, references);
  return failsAlike
    ? {
        findings: [],
        notTested: `by then it failed into a file too, with ${describeFailure(relapse)}`,
      }
    : judge(recording);
}

/** @param {Observed} observed @returns {Finding[]} What is wrong even into a file. */
function judgeFile({ references, expected, intoFile, trials }) {
  const { output, end } = itemAt(references, 0);
  if (intoFile?.damaged) {
    const evidence = `the file is the damaged one: ${count(itemAt(intoFile.references, 0).output.bytes)} bytes, where a pipe gets ${count(output.bytes)}`;
    return [{ name: "wrong-bytes", evidence }];
  }
  if (expected)
    return [
      compareExactly(expected, output, { whole: Boolean(end), gotAll: Boolean(end) }) ?? [],
    ].flat();
  if (!trials?.unsent) return [];
  const evidence = `${count(output.bytes)} of ${count(output.bytes + trials.unsent)} bytes; Deno took part of a write, and the rest was never offered again`;
  return [{ name: "cut-output", evidence }];
}

/** @param {Observed} observed @returns {CheckReport["experiments"]} What could not be compared at all. */
function blindSpots({ references, expected, timeout }) {
  const { output, end } = itemAt(references, 0);
  const limit = output.bytes > OUTPUT_CAP ? size(OUTPUT_CAP) : `${timeout} s (see --timeout)`;
  return [
    ...(!expected && varies(references)
      ? [
          {
            title: "the exact bytes",
            notTested: "its output varies between runs (see --expect)",
            findings: [],
          },
        ]
      : []),
    ...(end
      ? []
      : [
          {
            title: "the end of its output",
            notTested: `it was still going after ${limit}`,
            findings: [],
          },
        ]),
  ];
}

/**
 * @param {Observed} observed
 * @param {Shown} shown
 * @returns {CheckReport}
 */
export function judge(observed, shown) {
  const notTested = whyUntestable(observed);
  if (notTested) return { notTested, experiments: [] };
  const { references, expected, runs, intoFile } = observed;
  const first = itemAt(references, 0);

  /** @type {Map<FindingName, Cure>} */
  const cures = new Map();
  /** @param {Pick<Experiment, "reader" | "route">} experiment @param {Recording} recording @param {Finding} finding */
  function describe(experiment, recording, finding) {
    const described = { ...finding, reproduce: reproduce(shown, experiment, recording, finding) };
    if (experiment.reader === "file") return { ...described, inFile: true };
    const cure = cures.get(finding.name) ?? cureOf(observed, finding.name, shown.input);
    cures.set(finding.name, cure);
    return {
      ...described,
      reader: experiment.reader,
      cure,
      registerCures: cure.state === "not tried" ? undefined : cure.state === "cured",
    };
  }

  const inFile = judgeFile(observed).map((finding) =>
    describe({ reader: "file", route: { destination: "file" } }, first, finding),
  );
  const experiments = experimentsFor(observed).map((experiment) => {
    const { findings, ...verdict } = verdictOf(experiment, observed);
    return {
      title: experiment.title,
      ...verdict,
      findings: findings.map((finding) =>
        describe(experiment, runs[experiment.title] ?? first, finding),
      ),
    };
  });
  const all = [
    ...(expected || inFile.length > 0 ? [{ title: "a file", findings: inFile }] : []),
    ...experiments,
  ];
  const isSilent = first.output.bytes === 0 && first.errors.bytes <= PAGE;
  if (isSilent && all.every(({ findings }) => findings.length === 0))
    return { notTested: whySilent(first), experiments: [] };

  const { seconds, peakBytes } = profileOf(references);
  return {
    kind: observed.trials?.kinds[0],
    reference: {
      bytes: (intoFile?.references[0] ?? first).output.bytes,
      seconds,
      peakBytes,
      varies: !expected && varies(references),
      end: first.end && describeEnd(first.end),
      failure: first.end && first.end.status !== 0 ? describeFailure(first) : undefined,
    },
    experiments: [...all, ...blindSpots(observed)],
  };
}
