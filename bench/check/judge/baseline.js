// Chooses the runs that an experiment is compared with. They are the reference runs, unless a
// control run shows that the command rightly prints something else on another kind of descriptor.
import { itemAt } from "../../base/lists.js";
import { endsAsUsual } from "../../probe/symptoms.js";
import { onStderr } from "../profile.js";
import { findMark } from "./marks.js";
import { compareOutput, varies } from "./output.js";
import { textOf } from "./text.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Descriptor, Observed, Run, Source } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */

/**
 * @typedef {object} Baseline
 * @property {Recording[]} references Runs that nothing held up.
 * @property {Source} [source] Where those runs are kept in `Observed`.
 * @property {Recording[]} [slowMotion] Such runs that were paused, and came out undamaged.
 * @property {Recording[]} [prompt] Prompt runs on the experiment's own kind of descriptor.
 * @property {Output | undefined} [expected] What --expect says that stdout must be.
 */

/** @param {Pick<Experiment, "reader" | "route">} experiment @returns {Descriptor | undefined} */
export function descriptorOf({ reader, route: { destination, watched = "stdout" } }) {
  if (reader === "input") return "input";
  if (reader !== "late" && reader !== "leaves") return undefined;
  return watched !== "stdout" ? watched : destination === "socket" ? "socket" : "pipe";
}

/** @param {Run} control @param {Recording[]} references @returns {boolean} True if the control can be trusted. */
function isWhole(control, references) {
  if (control.spoilt || control.cap || control.tookInput === false) return false;
  if (!endsAsUsual(control, references)) return false;
  const outputs = references.map(({ output }) => output);
  return !control.end || !findMark("control", outputs, control.output);
}

/** @param {Output} inFile @param {Output} piped @returns {boolean} True if the file holds only the end of what a pipe gets. */
export const wasEmptied = (inFile, piped) =>
  piped.bytes > inFile.bytes && piped.start.subarray(-inFile.bytes).equals(inFile.start);

/**
 * Returns true if the prompt runs have an output of their own: it differs from the references', and it
 * is whole. If theirs is steady, it must be steady too. If theirs varies, most of its lines must have another form.
 * @param {Run[]} prompt
 * @param {Recording[]} references
 */
function hasOwnOutput(prompt, references) {
  const [first] = prompt;
  if (!first || compareOutput(first, { references }).damage?.name !== "wrong-bytes") return false;
  const { output } = itemAt(references, 0);
  const [own, usual] = [textOf(first.output), textOf(output)];
  const isOtherForm = () =>
    2 * own.forms.filter((form) => usual.formCounts.has(form)).length < own.forms.length;
  const isOwn = varies(references)
    ? isOtherForm() || wasEmptied(output, first.output)
    : !varies(prompt.slice(0, 2));
  return isOwn && isWhole(first, references);
}

/** @param {Descriptor | undefined} descriptor @param {Observed} observed @returns {Baseline} */
export function baselineOn(descriptor, observed) {
  const prompt = (descriptor && observed.prompt[descriptor]) || [];
  const expected = descriptor === "both" ? undefined : observed.expected;
  /** @type {Baseline} */
  const usual =
    descriptor === "socket"
      ? baselineOn("pipe", observed)
      : descriptor === "both"
        ? { source: "merged", references: observed.merged }
        : { source: "file", references: observed.references };
  const isOwn =
    descriptor === "stderr"
      ? hasOwnOutput(prompt.map(onStderr), usual.references.map(onStderr))
      : !expected && hasOwnOutput(prompt, usual.references);
  const { source = "file", references } = isOwn
    ? { source: descriptor, references: prompt }
    : usual;
  const slowMotion = (observed.slowMotion[source] ?? []).filter((run) => isWhole(run, references));
  return {
    source,
    references,
    slowMotion,
    prompt: prompt[0] ? prompt : (usual.prompt ?? []),
    expected,
  };
}

/** @param {Pick<Experiment, "reader" | "route">} experiment @param {Observed} observed */
export const baselineOf = (experiment, observed) => baselineOn(descriptorOf(experiment), observed);
