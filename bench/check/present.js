import { count, figure, size } from "../base/numbers.js";
import { code, heading, list, paragraph, table } from "../report/document.js";
import { frame, identity, whyNoFigure } from "../report/frame.js";
import { cureFor } from "./cures.js";
import { FINDINGS, WARNINGS } from "./findings.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Block } from "../report/document.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Check } from "./schema.js" */

/** @param {string} name */
const isWarning = (name) => WARNINGS.some((warning) => warning === name);

/** @param {Check} one Without the findings that --ignore names. */
const experimentsOf = ({ samples: [report], facts }) =>
  (report?.experiments ?? []).map((experiment) => ({
    ...experiment,
    findings: experiment.findings.filter(({ name }) => !facts.ignored.includes(name)),
  }));

/** @param {Check} result @returns {{ line: string, status: number }} */
export function conclude(result) {
  const experiments = experimentsOf(result);
  const found = experiments.flatMap(({ findings }) => findings.map(({ name }) => name));
  const faults = FINDINGS.filter(
    (name) => found.includes(name) && (result.facts.strict || !isWarning(name)),
  );
  if (faults.length > 0) return { line: `faults: ${faults.join(", ")}`, status: 1 };
  const untested = experiments.filter(({ notTested }) => notTested);
  if (untested.length === experiments.length) {
    return {
      line: `not tested: ${whyNoFigure(result) ?? result.samples[0]?.notTested ?? untested[0]?.notTested}`,
      status: 3,
    };
  }
  const share = `${untested.length} of ${experiments.length} experiments`;
  return { line: `no faults${untested.length > 0 ? ` (${share} not tested)` : ""}`, status: 0 };
}

/** @param {ReturnType<typeof experimentsOf>[number]} experiment */
const outcomeIn = ({ findings, notTested }) =>
  notTested ? `not tested: ${notTested}` : findings.map(({ name }) => name).join(", ") || "passed";

/** @param {Check} result @returns {Block[]} */
export function describeCheck(result) {
  const [{ reference, kind } = {}] = result.samples;
  if (!reference) return [];
  const experiments = experimentsOf(result);
  const findings = FINDINGS.flatMap((name) => {
    const seen = experiments.flatMap(({ title, findings }) =>
      findings.filter((finding) => finding.name === name).map((finding) => ({ title, ...finding })),
    );
    const [first] = seen;
    if (!first) return [];
    return [
      heading(`${name}${isWarning(name) ? " (warning)" : ""}`),
      list(seen.map(({ title, evidence }) => `With ${title}: ${evidence}.`)),
      paragraph("To see it:"),
      code(first.reproduce),
      paragraph(`Cure: ${cureFor(first, kind)}`),
    ];
  });
  const { bytes, seconds, peakBytes, varies, end } = reference;
  return [
    paragraph(
      `It was run several times. Into a file it printed ${count(bytes)} bytes in ${figure(seconds)} s, used ${size(peakBytes)}, and ${end ? `ended with ${end}` : "was stopped"}. Its output ${varies ? "varies between runs" : "is the same each time"}.`,
    ),
    table(
      ["Experiment", "Result"],
      2,
      experiments.map((experiment) => ({ cells: [experiment.title], note: outcomeIn(experiment) })),
    ),
    ...findings,
  ];
}

/** @param {Check} result A row for each experiment. */
export function recordsOf(result) {
  const experiments = experimentsOf(result);
  if (experiments.length === 0)
    return [{ ...identity(result), verdict: "not tested", detail: result.samples[0]?.notTested }];
  return experiments.map(({ title, findings, notTested }) => ({
    ...identity(result),
    condition: title,
    verdict: notTested ? "not tested" : findings.map(({ name }) => name).join(" ") || "passed",
    detail: notTested ?? findings.map(({ evidence }) => evidence).join("; "),
  }));
}

/** @param {Results<Check>} run */
export function present(run) {
  const document = frame(run, {
    title: `The stdout of: ${run.cases.map(({ name }) => name).join(", ")}`,
    records: run.cases.flatMap(recordsOf),
    blocks: run.cases.flatMap(describeCheck),
  });
  return {
    ...document,
    blocks: [...document.blocks, ...run.cases.map((result) => code(conclude(result).line))],
  };
}

/** @param {Case} result @returns {result is Check} */
export const isCheck = (result) => "strict" in result.facts;

/** @param {Results<Check>} run */
export const statusOf = ({ cases }) => Math.max(...cases.map((result) => conclude(result).status));
