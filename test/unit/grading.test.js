// The exercises' grades, from recorded checks and from runs changed by hand.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { FAULTS, WARNINGS } from "../../bench/check/findings.js";
import { judge } from "../../bench/check/judge.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { EXERCISES, FAILINGS, findExercise } from "../../bench/suites/exercise/exercises.js";
import {
  gradeCheck,
  gradeLeaving,
  gradeRun,
  gradeStall,
} from "../../bench/suites/exercise/grade.js";
import { present } from "../../bench/suites/exercise/present.js";
import { ROOT } from "../support/project.js";
import { openRecording, outputOf } from "../support/recordings.js";

const CURES = /exitCode|drain|\.on\(|listen|Atomics|register|library|solutions/i;
const namesOf = (problems) => problems.map(({ name }) => name).join(" ");
const recorded = (folder, { file }) =>
  openRecording({ name: `lessons/${folder}/${file} on node20` }).observed;

t.test("every exercise is listed, and every fault and warning fails one", async (t) => {
  const files = EXERCISES.map(({ file }) => file);
  for (const folder of ["exercises", "solutions"])
    t.same(readdirSync(join(ROOT, "lessons", folder)).sort(), files);
  t.same(
    [...FAULTS, ...WARNINGS].filter((name) => !FAILINGS[name]),
    [],
  );
  for (const number of ["0", "5", "1.0", "", "one"])
    t.throws(() => findExercise(number), /there is no exercise/);
});

t.test(
  "an exercise fails as it is given, with no cure told, and its solution passes",
  async (t) => {
    const lessons = [/14-exit/, /15-reader/, /03-ignore.*04-semi/, /16-non-blocking/];
    for (const [i, exercise] of EXERCISES.entries()) {
      const [given, solved] = ["exercises", "solutions"].map((folder) =>
        recorded(folder, exercise),
      );
      const grade = (observed) => [
        ...observed.references.flatMap((run) => gradeRun(exercise, solved.references[0], run)),
        ...gradeCheck(exercise, judge(observed, { words: "node mine.js", input: "" })),
      ];
      t.same(grade(solved), []);
      const text = toTerminal(present(`${i + 1}`, "mine.js", grade(given)), { colour: false });
      t.match(text, /\nnot solved: [a-z, -]+\n$/);
      t.match(text, lessons[i]);
      t.notMatch(text, CURES);
    }
  },
);

t.test("the bytes, the status, the end and the memory must all be right", async (t) => {
  const model = {
    output: outputOf("took 1 s\nb\n"),
    errors: outputOf(""),
    end: { status: 2, signal: null, time: 1 },
    history: [{ time: 10 }],
    peakBytes: 2 ** 26,
  };
  const ending = (status, signal = null) => ({ end: { status, signal, time: 1 } });
  for (const [names, saw, change] of [
    ["", /^$/, {}],
    ["status", "status 0, where status 2 is right", ending(0)],
    ["status", "signal SIGKILL", ending(null, "SIGKILL")],
    ["bytes status", /expected "took.*got "hello/, { output: outputOf("hello\n"), ...ending(0) }],
    ["bytes", "9 bytes, where 11 are right", { output: outputOf("took 1 s\n") }],
    ["bytes", "0 bytes", { output: outputOf("") }],
    // check forgives a time that differs.
    ["bytes", "Into a file", { output: outputOf("took 2 s\nb\n") }],
    ["status", "SyntaxError: oops", { ...ending(1), errors: outputOf("SyntaxError: oops\n") }],
    ["no-end", "stopped after 10 s", { end: undefined }],
    ["memory", "far more", { end: undefined, cap: "memory" }],
    ["memory", "190 MiB", { peakBytes: 190 * 2 ** 20 }],
  ]) {
    const problems = gradeRun(findExercise("3"), model, { ...model, ...change });
    t.equal(namesOf(problems), names);
    t.match(problems.map((problem) => problem.saw).join(" "), saw);
  }
});

t.test("a swallowed error fails, other notes do not, and no check is no pass", async (t) => {
  const finding = (name) => ({
    experiments: [{ title: "a reader", findings: [{ name, evidence: "so" }] }],
  });
  const [first, , , fourth] = EXERCISES;
  t.equal(namesOf(gradeCheck(first, finding("ignores-write-error"))), "ignores-write-error");
  t.equal(namesOf(gradeCheck(first, finding("held-output"))), "");
  t.equal(namesOf(gradeCheck(first, { notTested: "why", experiments: [] })), "not-tested");
  t.same(
    [first, fourth].map((exercise) => gradeCheck(exercise, finding("cut-output"))[0].lessons),
    [[14], [12, 16]],
    "the lesson suits the exercise",
  );
});

t.test("a slow queue, and a message for a reader that has left", async (t) => {
  const stall = (...offers) => ({
    history: offers.map((offered, time) => ({ time, offered, delivered: 65_536, largest: 5e4 })),
  });
  t.equal(namesOf(gradeStall(EXERCISES[2], stall(0, 5e6, 1e7, 15e6))), "unbounded-memory");
  t.equal(namesOf(gradeStall(EXERCISES[2], stall(0, 5e6, 5e6, 5e6))), "", "a bounded one is fine");
  const left = (start) => ({ errors: { start, bytes: start.length } });
  t.same(
    [gradeLeaving(EXERCISES[1], left("gone")), gradeLeaving(EXERCISES[1], left(""))].map(namesOf),
    ["not-quiet", ""],
  );
});
