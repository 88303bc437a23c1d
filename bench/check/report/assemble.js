// Gathers the verdicts on what was observed into the report that is saved.
import { errorLine } from "../../base/errors.js";
import { itemAt } from "../../base/lists.js";
import { size } from "../../base/numbers.js";
import { OUTPUT_CAP } from "../../probe/reference.js";
import { durationOf } from "../../probe/samples.js";
import { PAGE } from "../../probe/session.js";
import { describeEnd, describeFailure, endsInCrash } from "../../probe/symptoms.js";
import { baselineOn } from "../judge/baseline.js";
import { areAlike, cureOf, experimentsToCure } from "../judge/cures.js";
import { judgeFile } from "../judge/file.js";
import { varies } from "../judge/output.js";
import { verdictOf, whyUntestable } from "../judge/verdict.js";
import { profileOf } from "../profile.js";
import { reproduce, reproduceInFile } from "./reproduce.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Observed } from "../observe/observe.js" */
/** @import { CheckReport, Cure } from "../schema.js" */
/** @import { Shown } from "./reproduce.js" */

/** @typedef {CheckReport["experiments"]} Rows */

/** @param {Recording} reference @returns {string | undefined} The reason why a run like this is not worth a report. */
function whyUseless(reference) {
  const { output, errors, end } = reference;
  if (output.bytes > 0 || errors.bytes > PAGE)
    return endsInCrash(reference)
      ? `it crashes into a file too, with ${describeFailure(reference)}`
      : undefined;
  if (!end) return `it printed nothing in ${Math.round(durationOf(reference))} s (see --timeout)`;
  if (end.status !== 0) return `it printed nothing, and ended with ${describeFailure(reference)}`;
  const said = errorLine(`${errors.start}`);
  return `it printed nothing${said && `: ${said}`}`;
}

/** @param {Observed} observed @param {Shown} shown @returns {Rows} */
function fileRows(observed, shown) {
  const finding = judgeFile(observed);
  if (!finding && !observed.expected) return [];
  const findings = (finding ? [finding] : []).map(({ compared, ...found }) => ({
    ...found,
    reproduce: reproduceInFile(shown, found),
    inFile: true,
  }));
  return [{ id: "file", title: "a file", findings }];
}

/** @param {Observed} observed @param {Shown} shown @returns {Rows} */
function experimentRows(observed, shown) {
  const toCure = experimentsToCure(observed);
  return observed.plan.map((experiment) => {
    const { id, title, reader } = experiment;
    const { findings, ...verdict } = verdictOf(experiment, observed);
    const run = observed.runs[id];
    const described = findings.map((finding) => {
      const { compared, moved, ...saved } = finding;
      const isSilentLoss =
        id === "late-non-blocking-pipe" && compared && saved.name !== "fails-when-non-blocking";
      if (isSilentLoss && shown.isUnbufferedPython) saved.cause = "unbuffered-python";
      const tried = toCure.get(finding.name);
      /** @type {Cure} */
      const cure =
        tried && areAlike(tried, experiment)
          ? cureOf(observed, tried, shown.input)
          : { state: "not tried" };
      const registerCures = cure.state === "not tried" ? undefined : cure.state === "cured";
      return {
        ...saved,
        reproduce: run && reproduce(shown, experiment, run, finding),
        reader,
        cure,
        registerCures,
      };
    });
    return { id, title, ...verdict, findings: described };
  });
}

/** @param {Observed} observed @param {boolean} isVarying @returns {Rows} The rows for what could not be compared at all. */
function blindSpots({ references, timeout }, isVarying) {
  const { output, end } = itemAt(references, 0);
  const limit = output.bytes > OUTPUT_CAP ? size(OUTPUT_CAP) : `${timeout} s (see --timeout)`;
  return [
    ...(isVarying
      ? [
          {
            id: "exact-bytes",
            title: "the exact bytes",
            notTested: "its output varies between runs (see --expect)",
          },
        ]
      : []),
    ...(end
      ? []
      : [
          {
            id: "end",
            title: "the end of its output",
            notTested: `it was still going after ${limit}`,
          },
        ]),
  ].map((row) => ({ ...row, findings: [] }));
}

/** @param {Recording} reference @returns {string | undefined} A command that did its work may use its status for a result, so its stderr is not quoted. */
function failureOf(reference) {
  const { end, output } = reference;
  if (!end || end.status === 0) return undefined;
  return output.bytes > PAGE && !endsInCrash(reference)
    ? describeEnd(end)
    : describeFailure(reference);
}

/** @param {Observed} observed @returns {string[]} What rightly gets other output than a file does. */
const otherOutputs = (observed) =>
  /** @type {const} */ ([
    ["pipe", "a pipe as its stdout"],
    ["input", "a pipe as its stdin"],
  ]).flatMap(([descriptor, what]) =>
    baselineOn(descriptor, observed).source === descriptor ? what : [],
  );

/**
 * @param {Observed} observed
 * @param {Shown} shown
 * @returns {CheckReport}
 */
export function judge(observed, shown) {
  const notTested = whyUntestable(observed);
  if (notTested) return { notTested, experiments: [] };
  const { references, expected, trials } = observed;
  const first = itemAt(references, 0);
  const rows = [...fileRows(observed, shown), ...experimentRows(observed, shown)];
  const useless = whyUseless(first);
  if (
    useless &&
    rows.every(({ findings }) => findings.every(({ name }) => name === "waits-for-input"))
  )
    return { notTested: useless, experiments: [] };

  const { seconds, peakBytes } = profileOf(references);
  const isVarying = !expected && varies(references);
  const otherOutput = rows[0]?.findings[0]?.cause === "file-emptied" ? [] : otherOutputs(observed);
  return {
    // A launcher such as npm reports before the program that it starts.
    kind: trials?.kinds.at(-1),
    reference: {
      bytes: first.output.bytes,
      seconds,
      peakBytes,
      varies: isVarying,
      end: first.end && describeEnd(first.end),
      failure: failureOf(first),
      ...(otherOutput.length > 0 && { otherOutput }),
    },
    experiments: [...rows, ...blindSpots(observed, isVarying)],
  };
}
