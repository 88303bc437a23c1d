// These functions turn the recordings of a student's program into a list of its problems. They start
// no process, and their messages never give away the cure.
import { basename } from "node:path";
import { describeDifference } from "../../base/bytes.js";
import { errorLine } from "../../base/errors.js";
import { groupBy, itemAt } from "../../base/lists.js";
import { count, size } from "../../base/numbers.js";
import { agree } from "../../probe/capture.js";
import { durationOf } from "../../probe/samples.js";
import { describeEnd, endsAsUsual } from "../../probe/symptoms.js";
import { hasBacklog, howItPauses } from "../backpressure/verdicts.js";
import { FAILINGS } from "./exercises.js";

/** @import { CheckReport } from "../../check/index.js" */
/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Kind } from "../../process/commands.js" */
/** @import { Exercise } from "./exercises.js" */

/**
 * @typedef {object} Attempt
 * @property {Exercise} exercise
 * @property {string} file The student's program, as the student named it.
 * @property {Kind} kind The runtime that it is graded on.
 * @property {string} command The shell command that runs it there.
 * @property {Recording} model The run of the shipped solution into a file.
 */

/**
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} saw What went wrong, in whole sentences.
 * @property {number[]} lessons The lessons to read.
 * @property {string | undefined} [reproduce] A shell command that shows the problem.
 */

/**
 * The very late reader waits this many seconds, which is longer than the sleeps that people put
 * before `exit`. Every right answer waits this long for its grade, so it cannot be much longer.
 */
export const LATENESS = 10;

/**
 * A runtime gives up when its event loop runs out of work while a top-level `await` is still waiting.
 * Node and Bun then end with this status, and Deno prints this message.
 */
const ENDLESS_AWAIT = { status: 13, message: "Top-level await promise never resolved" };

/** @param {Recording} run @returns {string} The line of its stderr that names an error, if any. */
const messageOf = ({ errors }) => errorLine(`${errors.start}`);

/**
 * Returns the first line number of the student's file that stderr mentions. Each runtime prints it
 * after the file's path or URL, as in `mine.js:3`.
 * @param {string} file
 * @param {Recording} run
 */
function lineOfError(file, { errors }) {
  const name = basename(file);
  const places = `${errors.start}`.matchAll(/([^/\n]{1,800}?):(\d+)/g);
  return [...places].find(([, found]) => found === name || found === encodeURI(name))?.[2];
}

/** @param {Output} right @param {Output} got @returns {string} A sentence about how they differ. */
function describeWrongOutput(right, got) {
  const lengths = `it printed ${count(got.bytes)} bytes, and should print ${count(right.bytes)}`;
  const place = `they differ at ${describeDifference(right.start, got.start, 0)}`;
  const how = [got.bytes !== right.bytes ? lengths : [], agree(right, got) ? [] : place].flat();
  // Only the start of a long output is kept, so a later difference has no known place.
  const known = how.join("; ") || `they differ after byte ${count(right.start.length)}`;
  return `The program did not print what the exercise prints: ${known}.`;
}

/**
 * Grades the output, the ending and the memory of one run against those of the solution.
 * @param {Attempt} attempt
 * @param {Recording} run
 * @param {string} setting A sentence that says where the run's output went.
 * @returns {Problem[]}
 */
function gradeResult({ exercise, file, model }, run, setting) {
  const { output, end, cap, peakBytes } = run;
  /** @param {string} name @param {string} saw */
  const problem = (name, saw, lessons = exercise.lessons) => [
    { name, saw: `${saw} ${setting}`, lessons },
  ];
  if (cap === "memory" || peakBytes > (exercise.mostMemory ?? Infinity))
    return problem("memory", `The program used ${size(peakBytes)} of memory, which is too much.`);
  if (!end) {
    const seconds = Math.ceil(durationOf(run));
    const progress =
      output.hash === model.output.hash
        ? "Its output was complete, so something else, such as a timer, kept it running."
        : `It had printed ${count(output.bytes)} bytes, and should print ${count(model.output.bytes)}.`;
    return problem(
      "no-end",
      `The program had not ended after ${seconds} s, and was stopped. ${progress}`,
    );
  }
  const wrongBytes =
    output.hash === model.output.hash
      ? []
      : problem("bytes", describeWrongOutput(model.output, output));
  if (endsAsUsual(run, [model])) return wrongBytes;

  const said = messageOf(run);
  if (end.status === ENDLESS_AWAIT.status || said.includes(ENDLESS_AWAIT.message))
    return problem(
      "endless-await",
      `The program ended with ${describeEnd(end)}, because a top-level await was waiting for something that can no longer happen. For example, the drain event comes only after a write has returned false.`,
      [4],
    );
  const line = lineOfError(file, run);
  // A program that stops with an error needs that mended first, and no lesson helps with it.
  if (line)
    return [
      { name: "error", saw: `The program failed at line ${line} of ${file}: ${said}`, lessons: [] },
    ];
  const ending = `The program ended with ${describeEnd(end)}, and should end with ${describeEnd(model.end)}.`;
  return [...wrongBytes, ...problem("status", ending + (said && ` It said "${said}".`))];
}

/**
 * A file never holds a program up, so this run shows whether the program does its work at all.
 * @param {Attempt} attempt
 * @param {Recording} run
 */
export const gradeFileRun = (attempt, run) =>
  gradeResult(attempt, run, "In this run its stdout was a file.");

/**
 * Grades a run whose reader stalled for `LATENESS` seconds and then read everything.
 * @param {Attempt} attempt
 * @param {Recording} run Its writes were counted, if the exercise needs that.
 * @returns {Problem[]}
 */
export function gradeVeryLateReader(attempt, run) {
  const { lessons, mostMemory, blocksOnAnyPipe } = attempt.exercise;
  // By the second half of the stall, a program with a bounded queue has filled it.
  const { from, to } = itemAt(run.stalls, 0);
  const settled = run.history.filter(({ time }) => time >= (from + to) / 2 && time <= to);
  const [first, last] = [settled[0], settled.at(-1)];

  // This finds a queue that grows too slowly for `check` to tell it from the runtime's own memory.
  if (mostMemory && first && last && last.offered > first.offered && hasBacklog(last)) {
    const saw = `The program kept writing while its reader stalled, and had queued ${size(last.offered - last.delivered)}.`;
    return [{ name: "unbounded-memory", saw, lessons }];
  }
  if (blocksOnAnyPipe && first && howItPauses(settled) === "waits") {
    const saw =
      "The event loop kept running while the reader stalled. This exercise asks for a program that blocks.";
    return [{ name: "does-not-block", saw, lessons: [12, 16] }];
  }
  const pipe = blocksOnAnyPipe ? "non-blocking pipe" : "pipe";
  const reproduce = `${attempt.command} | { sleep ${LATENESS}; wc -c; }`;
  return gradeResult(
    attempt,
    run,
    `In this run its stdout was a ${pipe} whose reader was ${LATENESS} s late.`,
  ).map((problem) =>
    problem.name === "bytes" && !blocksOnAnyPipe ? { ...problem, reproduce } : problem,
  );
}

/**
 * Grades whether the program tells a reader that has left from a real failure.
 * @param {Attempt} attempt
 * @param {{ readerLeft: Recording, fullDisk: Recording }} runs
 * @returns {Problem[]}
 */
export function gradeFailedWrites({ exercise: { lessons }, command }, { readerLeft, fullDisk }) {
  if (readerLeft.errors.bytes > 0) {
    const saw = `When its reader left, the program should have been silent, but it said: ${messageOf(readerLeft)}`;
    return [{ name: "not-quiet", saw, lessons, reproduce: `${command} | true` }];
  }
  if (fullDisk.errors.bytes === 0) {
    const saw =
      "On a full disk the program said nothing on stderr, so its user cannot tell what went wrong. It should be silent only when its reader has left.";
    return [{ name: "hides-errors", saw, lessons, reproduce: `${command} >/dev/full` }];
  }
  return [];
}

/**
 * Returns true if a non-blocking pipe counts towards the grade. On such a pipe Deno's own writes
 * throw and a large `Bun.write` spins, so those runtimes face one only where the exercise is about it.
 * @param {Exercise} exercise
 * @param {Kind} kind
 */
export const facesNonBlockingPipe = ({ blocksOnAnyPipe = false }, kind) =>
  kind === "node" || blocksOnAnyPipe;

/**
 * @param {Attempt} attempt
 * @param {CheckReport} report
 * @returns {Problem[]} One problem for each kind of finding.
 */
export function gradeCheck({ exercise, kind }, { notTested, experiments }) {
  if (notTested) {
    const saw = `The program could not be checked: ${notTested}.`;
    return [{ name: "not-tested", saw, lessons: [] }];
  }
  const all = experiments
    .filter(({ id }) => id !== "late-non-blocking-pipe" || facesNonBlockingPipe(exercise, kind))
    .flatMap(({ title, findings }) => findings.map((finding) => ({ title, ...finding })));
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
