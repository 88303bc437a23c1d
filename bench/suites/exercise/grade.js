// From what a solution did to what is wrong with it. Nothing here starts a process, or names a cure.
import { errorLine } from "../../base/errors.js";
import { groupBy, itemAt } from "../../base/lists.js";
import { count, size } from "../../base/numbers.js";
import { compareExactly, durationOf } from "../../check/index.js";
import { describeEnd, endsAsUsual } from "../../probe/symptoms.js";
import { hasBacklog } from "../backpressure/verdicts.js";
import { FAILINGS } from "./exercises.js";

/** @import { CheckReport } from "../../check/index.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Exercise } from "./exercises.js" */

/** @typedef {{ name: string, saw: string, lessons: number[], reproduce?: string }} Problem */

/**
 * Into a file nothing holds a program up, so this is about its work, and not about its reader.
 * @param {Exercise} exercise
 * @param {Recording} model The shipped solution's run.
 * @param {Recording} run
 * @returns {Problem[]}
 */
export function gradeRun({ lessons, mostMemory = Infinity }, model, run) {
  const { output, errors, end, cap, peakBytes } = run;
  /** @param {string} name @param {string} saw */
  const problem = (name, saw) => [{ name, saw: `Into a file, ${saw}.`, lessons }];
  if (cap === "memory" || peakBytes > mostMemory)
    return problem("memory", `it used ${size(peakBytes)}, which is far more than it needs`);
  const amount = `${count(output.bytes)} bytes, where ${count(model.output.bytes)} are right`;
  if (!end) {
    const seconds = Math.ceil(durationOf(run));
    return problem("no-end", `it was stopped after ${seconds} s. It had printed ${amount}`);
  }
  const damage = compareExactly(model.output, output, { whole: true, gotAll: true });
  const printed =
    damage?.name === "wrong-bytes"
      ? `it did not print what the exercise prints: ${damage.evidence}`
      : `it printed ${amount}`;
  const said = errorLine(`${errors.start}`);
  const ending = `it ended with ${describeEnd(end)}, where ${describeEnd(model.end)} is right`;
  return [
    ...(output.hash === model.output.hash ? [] : problem("bytes", printed)),
    ...(endsAsUsual(run, [model])
      ? []
      : problem("status", ending + (said && `. It said: ${said}`))),
  ];
}

/**
 * A queue that grows slowly is below what `check` can tell from a runtime's own memory.
 * @param {Exercise} exercise
 * @param {Recording} stalled With its writes counted. It ends with the stall.
 * @returns {Problem[]}
 */
export function gradeStall({ lessons }, { history }) {
  const last = history.at(-1);
  const middle = last && history.find(({ time }) => time >= last.time / 2);
  if (!last || !middle || last.offered === middle.offered || !hasBacklog(last)) return [];
  const saw = `It kept writing while the reader stalled, and had queued ${size(last.offered - last.delivered)}.`;
  return [{ name: "unbounded-memory", saw, lessons }];
}

/** @param {Exercise} exercise @param {Recording | undefined} left Its reader did. @returns {Problem[]} */
export function gradeLeaving({ lessons, endsQuietly }, left) {
  if (!endsQuietly || !left?.errors.bytes) return [];
  const saw = `When its reader left, it said: ${errorLine(`${left.errors.start}`)}`;
  return [{ name: "not-quiet", saw, lessons }];
}

/** @param {Exercise} exercise @param {CheckReport} report @returns {Problem[]} One for each finding. */
export function gradeCheck(exercise, { notTested, experiments }) {
  if (notTested)
    return [{ name: "not-tested", saw: `It could not be checked: ${notTested}.`, lessons: [] }];
  const all = experiments.flatMap(({ title, findings }) =>
    findings.map((finding) => ({ title, ...finding })),
  );
  return groupBy(all, ({ name }) => name).flatMap(([, alike]) => {
    const { name, title, evidence, reproduce } = itemAt(alike, 0);
    const failing = FAILINGS[name];
    if (!failing) return [];
    const nearest = failing.lessons.filter((lesson) => exercise.lessons.includes(lesson));
    return {
      name,
      saw: `${failing.meaning} With ${title}: ${evidence.replace(/\.$/, "")}.`,
      lessons: nearest.length > 0 ? nearest : failing.lessons,
      reproduce,
    };
  });
}
