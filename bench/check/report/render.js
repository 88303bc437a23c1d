// Turns a judgement into the report that is saved: its evidence in words, and its lines of shell.
import { shellLine } from "../../base/shell.js";
import { describeEnd } from "../../probe/symptoms.js";
import { preloadLine } from "./preload-line.js";
import { reproduce, reproduceInFile } from "./reproduce.js";
import { describeEnding, describeFinding, whyNotCompared, whyNotTested } from "./words.js";

/** @import { NotTested } from "../evidence.js" */
/** @import { Cure, Finding, Judgement } from "../findings.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { CheckReport, SavedCure } from "../schema.js" */

/**
 * How the command is shown to its user.
 * @typedef {object} Typed
 * @property {string[]} argv The command as it was typed.
 * @property {string} input The redirection of its input. It is empty if the input is piped in.
 * @property {string | undefined} [expected] The file that --expect names.
 */

/** The titles of the rows that are no experiment. Like an experiment's, a released one must not change. */
const TITLES = {
  file: "a file",
  "exact-bytes": "the exact bytes",
  end: "the end of its output",
  "partial-writes": "its partial writes into a file",
};

const OTHER_OUTPUT = { pipe: "a pipe as its stdout", input: "a pipe as its stdin" };

/** @param {Cure} cure @param {Typed} typed @returns {SavedCure} */
function renderCure(cure, { argv, input }) {
  if (cure.state === "not tried")
    return { state: cure.state, why: cure.why && whyNotTested(cure.why) };
  const line = preloadLine(argv, cure.preload) + input;
  if (cure.state === "cured") {
    const finishLine = cure.finish && preloadLine(argv, cure.finish) + input;
    return { state: cure.state, line, costs: cure.costs, finishLine };
  }
  const why = cure.gave
    ? `it gave ${cure.gave.join(", ")}`
    : "a file no longer got the same output and status";
  return { state: cure.state, line, why };
}

/** @param {Finding} finding @param {Experiment} [experiment] */
function renderFinding(finding, experiment) {
  const { name, cause, language, onStderr } = finding;
  return { name, evidence: describeFinding(finding, experiment), cause, language, onStderr };
}

/**
 * @param {Judgement | { notTested: NotTested }} judgement
 * @param {Typed} typed
 * @returns {CheckReport}
 */
export function render(judgement, typed) {
  if ("notTested" in judgement)
    return { notTested: whyNotTested(judgement.notTested), experiments: [] };
  const { kind, reference, inFile, experiments, blindSpots } = judgement;
  const { argv, input } = typed;
  const expected = typed.expected && shellLine([typed.expected]);
  const shown = { words: shellLine(argv), input, expected, ends: Boolean(reference.end) };

  /** @type {CheckReport["experiments"]} */
  const rows = experiments.map(({ experiment, run, findings, notTested, notCompared }) => ({
    id: experiment.id,
    title: experiment.title,
    notTested: notTested && whyNotTested(notTested),
    notCompared: notCompared && whyNotCompared(notCompared, experiment),
    findings: findings.map((finding) => ({
      ...renderFinding(finding, experiment),
      reproduce: run && reproduce(shown, experiment, run, finding),
      reader: experiment.reader,
      cure: renderCure(finding.cure, typed),
    })),
  }));
  if (inFile) {
    const findings = inFile.map((finding) => ({
      ...renderFinding(finding),
      reproduce: reproduceInFile(shown, finding),
      cure: /** @type {const} */ ({ state: "not tried" }),
    }));
    rows.unshift({ id: "file", title: TITLES.file, findings });
  }
  for (const { id, why } of blindSpots)
    rows.push({ id, title: TITLES[id], notTested: whyNotTested(why), findings: [] });

  const { isVarying, end, said, otherOutput, ...figures } = reference;
  return {
    kind,
    reference: {
      ...figures,
      varies: isVarying,
      end: end && describeEnd(end),
      failure: end && end.status !== 0 ? describeEnding({ end, said }) : undefined,
      otherOutput: otherOutput.map((source) => OTHER_OUTPUT[source]),
    },
    experiments: rows,
  };
}
