// Puts a saved check into words, and works out its last line and its status.
import { groupBy } from "../../base/lists.js";
import { figure, size } from "../../base/numbers.js";
import { plural } from "../../base/plural.js";
import { fit } from "../../base/text.js";
import { code, heading, list, paragraph, table, warning } from "../../report/document.js";
import { frame, identity, whyNoFigure } from "../../report/frame.js";
import { FINDINGS, levelOf } from "../findings.js";
import { adviceFor, byHand } from "./advice.js";

/** @import { Case } from "../../measure/case.js" */
/** @import { Block } from "../../report/document.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Check } from "../schema.js" */

export const PIPED_IN = "Its input was piped in. Pipe the same into the commands below.";

/** @param {Check} result @returns Its experiments, without the findings that --ignore names. */
const experimentsOf = ({ samples: [report], facts }) =>
  (report?.experiments ?? []).map((experiment) => ({
    ...experiment,
    findings: experiment.findings.filter(({ name }) => !facts.ignored.includes(name)),
  }));

/** @param {Check} result @returns Each finding once, with every experiment that shows it. */
function findingsOf(result) {
  const { strict, failOn = [] } = result.facts;
  const all = experimentsOf(result).flatMap(({ id, title, findings }) =>
    findings.map((finding) => ({ id, title, ...finding })),
  );
  return FINDINGS.flatMap((name) => {
    const seen = all.filter((finding) => finding.name === name);
    const level = levelOf(name);
    const counts = level === "fault" || (strict && level === "warning") || failOn.includes(name);
    const first = seen.find(({ reproduce }) => reproduce) ?? seen[0];
    return first ? { name, level, counts, seen, first } : [];
  });
}

/** @param {Check} result @returns {{ line: string, status: number }} */
export function conclude(result) {
  const experiments = experimentsOf(result);
  const faults = findingsOf(result).filter(({ counts }) => counts);
  if (faults.length > 0)
    return { line: `faults: ${faults.map(({ name }) => name).join(", ")}`, status: 1 };
  const untested = experiments.filter(({ notTested }) => notTested);
  if (untested.length === experiments.length) {
    const [report] = result.samples;
    const why = report
      ? (report.notTested ?? untested[0]?.notTested)
      : result.state === "ok"
        ? "it was interrupted"
        : whyNoFigure(result);
    return { line: `not tested: ${why}`, status: 3 };
  }
  const share =
    untested.length > 0
      ? ` (${untested.length} of ${experiments.length} experiments not tested)`
      : "";
  return {
    line: `no faults${share}`,
    status: share && result.facts.failOn?.includes("not-tested") ? 3 : 0,
  };
}

/** @param {Check} result @returns {string} */
function answerOf(result) {
  const failure = result.samples[0]?.reference?.failure;
  const faults = findingsOf(result)
    .filter(({ counts }) => counts)
    .map(({ name }) => name);
  const done = experimentsOf(result).filter(({ notTested }) => !notTested).length;
  const answer =
    faults.length > 0
      ? `Found ${faults.join(", ")}`
      : done > 0
        ? `No faults in ${done} experiments`
        : "Not tested";
  const subject = `${answer}: ${fit(result.name, Math.max(77 - answer.length, 20))}`;
  return failure
    ? `Even into a file, it ends with ${failure.replace(/\.$/, "")}. ${subject}`
    : subject;
}

const ONLY_NON_BLOCKING =
  "Only a non-blocking pipe showed this. When such a pipe is full, a write takes part of its bytes or fails with EAGAIN, and must be tried again.";

/** @param {Check} result @param {boolean} [isLocal] As for `adviceFor`. @returns {Block[]} Its findings in words, the gravest first. */
function describeFindings(result, isLocal = false) {
  const kind = result.samples[0]?.kind;
  return findingsOf(result).flatMap(({ name, level, counts, seen, first }) => {
    if (!counts && level === "note") return paragraph(`Note ${name}: ${first.evidence}.`);
    // Most C programs have the first warning, so a warning that does not count is kept short. Only
    // one that every file and pipe would show comes with its advice.
    if (!counts)
      return [
        paragraph(fit(`Warning ${name}: ${first.evidence}`, 150)),
        ...(first.reproduce ? [code(`To see it: ${first.reproduce}`)] : []),
        ...(isLocal && first.reader === "terminal" ? [paragraph(byHand(first, kind))] : []),
      ];
    const untried = seen
      .flatMap(({ cure, title }) => (cure.state === "not tried" ? title : []))
      .join(", or with ");
    return [
      heading(level === "fault" ? name : `${name} (${level})`),
      list(
        groupBy(seen, ({ evidence }) => evidence).map(
          ([evidence, alike]) =>
            `With ${alike.map(({ title }) => title).join("; and with ")}: ${evidence.replace(/\.$/, "")}.`,
        ),
      ),
      ...(seen.every(({ id }) => id === "late-non-blocking-pipe")
        ? [paragraph(ONLY_NON_BLOCKING)]
        : []),
      ...(first.reproduce ? [paragraph("To see it:"), code(first.reproduce)] : []),
      ...adviceFor(first, kind, isLocal),
      ...(first.cure.state === "cured" && untried
        ? [paragraph(`register was not tried with ${untried}.`)]
        : []),
    ];
  });
}

/** @param {Check} result @returns {Block[]} */
const describeOtherOutput = ({ samples: [report] }) =>
  (report?.reference?.otherOutput ?? []).map((what) =>
    paragraph(
      `With ${what}, it prints something else than with a file, even when nothing holds it up. That output was taken as right.`,
    ),
  );

/** @param {Check} result @returns {Block[]} What the check could not tell. */
function describeGaps(result) {
  const experiments = experimentsOf(result);
  const reasons = [...new Set(experiments.flatMap(({ notTested }) => notTested ?? []))];
  const [open, ...others] = experiments.filter(({ notCompared }) => notCompared);
  const more =
    others.length > 0 ? ` (--full lists ${plural(others.length, "more such experiment")})` : "";
  return [
    ...describeOtherOutput(result),
    ...(open ? [paragraph(`Not compared, with ${open.title}: ${open.notCompared}${more}.`)] : []),
    ...(reasons.length > 0 ? [paragraph(`Not tested in full: ${reasons.join("; ")}.`)] : []),
  ];
}

/** @param {ReturnType<typeof experimentsOf>[number]} experiment @param {string} between */
const outcomeIn = ({ findings, notTested, notCompared }, between) =>
  findings.map(({ name }) => name).join(between) ||
  (notTested ? "not tested" : notCompared ? "not compared" : "passed");

/** @param {Check} result @returns {Block[]} */
function describeCheck(result) {
  const { reference, kind } = result.samples[0] ?? {};
  if (!reference) return [];
  const { bytes, seconds, peakBytes, varies, end } = reference;
  const rows = experimentsOf(result).map((experiment) => ({
    cells: [experiment.title],
    note: [outcomeIn(experiment, ", "), experiment.notTested ?? experiment.notCompared ?? []]
      .flat()
      .join(": "),
  }));
  return [
    ...describeFindings(result),
    ...findingsOf(result)
      .filter(({ counts }) => !counts)
      .flatMap(({ name, first }) => [heading(`To mend ${name}`), ...adviceFor(first, kind, false)]),
    heading("Experiments"),
    paragraph(
      `Into a file it printed ${plural(bytes, "byte")} on stdout in ${figure(seconds)} s, used ${size(peakBytes)}, and ${end ? `ended with ${end}` : "was stopped"}. Its output ${varies ? "varies between runs" : "is the same each time"}.`,
    ),
    ...describeOtherOutput(result),
    table(["Experiment", "Result"], 2, rows),
  ];
}

/** @param {Check} result @returns One row of the exports for each experiment. */
function recordsOf(result) {
  const experiments = experimentsOf(result);
  if (experiments.length === 0)
    return [{ ...identity(result), verdict: "not tested", detail: result.samples[0]?.notTested }];
  return experiments.map((experiment) => ({
    ...identity(result),
    condition: experiment.title,
    verdict: outcomeIn(experiment, " "),
    detail:
      experiment.notTested ??
      experiment.notCompared ??
      experiment.findings.map(({ evidence }) => evidence).join("; "),
  }));
}

/** @param {Check} result @returns The parts of its report, for a suite that shows several checks. */
export const presentCheck = (result) => ({
  blocks: describeCheck(result),
  records: recordsOf(result),
  lastLine: conclude(result).line,
});

/** @param {Results<Check>} run */
export function present(run) {
  const { cases } = run;
  const lastLines = cases.map((result) => code(conclude(result).line));
  const document = frame(run, {
    title: cases.map(answerOf).join(" "),
    records: cases.flatMap(recordsOf),
    blocks: cases.flatMap(describeCheck),
  });
  const findings = cases.flatMap((result) => describeFindings(result, true));
  const hasFaults = cases.some((result) => conclude(result).status === 1);
  const showsLines = findings.some(({ kind }) => kind === "code");
  const notes = run.notes.flatMap((note) =>
    note !== PIPED_IN ? warning(note) : showsLines ? paragraph(note) : [],
  );
  return {
    ...document,
    blocks: [...document.blocks, ...lastLines],
    brief: {
      tight: !hasFaults,
      blocks: [...notes, ...findings, ...cases.flatMap(describeGaps), ...lastLines],
    },
  };
}

/** @param {Case} result @returns {result is Check} */
export const isCheck = (result) => "strict" in result.facts;

/** @param {Results<Check>} run */
export const statusOf = ({ cases }) => Math.max(...cases.map((result) => conclude(result).status));
