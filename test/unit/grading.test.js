// These tests grade made-up runs. bench/exercise.test.js grades real programs.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { FAULTS, WARNINGS } from "../../bench/check/findings.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { EXERCISES, FAILINGS, findExercise } from "../../bench/suites/exercise/exercises.js";
import {
  gradeCheck,
  gradeFailedWrites,
  gradeFileRun,
  gradeVeryLateReader,
} from "../../bench/suites/exercise/grade.js";
import { present } from "../../bench/suites/exercise/present.js";
import { ROOT } from "../support/project.js";
import { outputOf } from "../support/recordings.js";

const namesOf = (problems) => problems.map(({ name }) => name).join(" ");
const ending = (status, signal = null) => ({ end: { status, signal, time: 1 } });
const saying = (text) => ({ errors: outputOf(text) });

const model = {
  output: outputOf("took 1 s\nb\n"),
  ...saying(""),
  ...ending(2),
  history: [{ time: 10 }],
  peakBytes: 2 ** 26,
};
const attemptAt = (number, kind = "node") => ({
  exercise: findExercise(`${number}`),
  file: "work/my é.js",
  kind,
  command: "node mine.js",
  model,
});

t.test("every exercise is listed, and every fault and warning fails one", async (t) => {
  const files = EXERCISES.map(({ file }) => file);
  for (const folder of ["exercises", "solutions"])
    t.strictSame(readdirSync(join(ROOT, "lessons", folder)).sort(), files);
  t.strictSame(
    [...FAULTS, ...WARNINGS].filter((name) => !FAILINGS[name]),
    [],
  );
  for (const number of ["0", "6", "1.0", "", "one"])
    t.throws(() => findExercise(number), /there is no exercise/);
});

t.test("the bytes, the status, the end and the memory must all be right", async (t) => {
  for (const [names, saw, change] of [
    ["", /^$/, {}],
    ["status", "status 0, and should end with status 2", ending(0)],
    ["status", "signal SIGKILL", ending(null, "SIGKILL")],
    ["status", 'It said "Error: oops"', { ...ending(1), ...saying("Error: oops\n") }],
    ["bytes status", /expected "took.*got "hello/, { output: outputOf("hello\n"), ...ending(0) }],
    ["bytes", "9 bytes, and should print 11", { output: outputOf("took 1 s\n") }],
    ["bytes", "0 bytes", { output: outputOf("") }],
    ["bytes", "did not print what the exercise prints", { output: outputOf("took 2 s\nb\n") }],
    ["endless-await", /status 13.*top-level await.*drain/, ending(13)],
    [
      "endless-await",
      /drain/,
      { ...ending(1), ...saying("error: Top-level await promise never resolved\n") },
    ],
    ["no-end", /after 10 s.*such as a timer/, { end: undefined }],
    ["no-end", "printed 4 bytes", { end: undefined, output: outputOf("took") }],
    ["memory", "too much", { end: undefined, cap: "memory" }],
    ["memory", "190 MiB", { peakBytes: 190 * 2 ** 20 }],
  ]) {
    const problems = gradeFileRun(attemptAt(3), { ...model, ...change });
    t.equal(namesOf(problems), names);
    t.match(problems.map((problem) => problem.saw).join(" "), saw);
  }
});

t.test("an error is shown with its line in the student's file, and with no lesson", async (t) => {
  for (const stderr of [
    "file:///work/my%20%C3%A9.js:3\nconst = 3;\n\nSyntaxError: oops\n at f (node:internal/esm:346:18)\n",
    "SyntaxError: oops\n    at /lib/not my é.js:9:1\n    at /work/my é.js:3:7\n",
  ]) {
    t.strictSame(gradeFileRun(attemptAt(2), { ...model, ...ending(1), ...saying(stderr) }), [
      {
        name: "error",
        saw: "The program failed at line 3 of work/my é.js: SyntaxError: oops",
        lessons: [],
      },
    ]);
  }
});

const reportOf = (name, id = "late-pipe") => ({
  experiments: [{ id, title: "a reader", findings: [{ name, evidence: "so" }] }],
});

t.test("a swallowed error fails, other notes do not, and no check is no pass", async (t) => {
  t.equal(
    namesOf(gradeCheck(attemptAt(1), reportOf("ignores-write-error"))),
    "ignores-write-error",
  );
  t.equal(namesOf(gradeCheck(attemptAt(1), reportOf("held-output"))), "");
  t.equal(namesOf(gradeCheck(attemptAt(1), { notTested: "why", experiments: [] })), "not-tested");
  t.strictSame(
    [1, 4].map((number) => gradeCheck(attemptAt(number), reportOf("cut-output"))[0].lessons),
    [[14], [12, 16]],
    "the lesson suits the exercise",
  );
  t.strictSame(
    [2, 5].map(
      (number) => gradeCheck(attemptAt(number), reportOf("ignores-write-error"))[0].lessons,
    ),
    [[15], [19]],
    "a program that exits too early is not sent to the lesson about a reader that leaves",
  );
});

t.test("on Deno and Bun, a non-blocking pipe counts only in exercise 4", async (t) => {
  const report = reportOf("busy-wait", "late-non-blocking-pipe");
  const counts = (number) =>
    ["node", "deno", "bun"].filter((kind) => gradeCheck(attemptAt(number, kind), report).length);
  t.strictSame(counts(5), ["node"]);
  t.strictSame(counts(4), ["node", "deno", "bun"]);
});

t.test("a very late reader shows lost output, a slow queue and a program that waits", async (t) => {
  const idle = { offered: 0, delivered: 1, largest: 5e4, turns: 0, cpu: 0, running: false };
  function grade(number, momentAt, change) {
    const history = Array.from({ length: 12 }, (_, time) => ({ ...idle, time, ...momentAt(time) }));
    const run = { ...model, history, stalls: [{ from: 0, to: 10 }], ...change };
    return gradeVeryLateReader(attemptAt(number), run);
  }
  const turning = (time) => ({ turns: time });
  t.equal(namesOf(grade(3, (time) => ({ offered: time * 5e6 }))), "unbounded-memory");
  t.equal(
    namesOf(grade(3, (time) => ({ offered: time > 10 ? 15e7 : 5e6 }))),
    "",
    "a bounded queue",
  );
  t.equal(namesOf(grade(4, turning)), "does-not-block");
  t.equal(namesOf(grade(4, () => ({}))), "");
  t.equal(namesOf(grade(1, turning)), "", "only exercise 4 must block");
  t.match(grade(1, turning, { output: outputOf("took") }), [
    { name: "bytes", saw: "10 s late", reproduce: "node mine.js | { sleep 10; wc -c; }" },
  ]);
});

t.test("a reader that leaves needs silence, and a full disk needs a message", async (t) => {
  const grade = (left, full) =>
    namesOf(gradeFailedWrites(attemptAt(2), { readerLeft: saying(left), fullDisk: saying(full) }));
  t.strictSame(
    [grade("", "ENOSPC"), grade("gone", "ENOSPC"), grade("", "")],
    ["", "not-quiet", "hides-errors"],
  );
});

t.test("exercise 5 is called solved only when it is right on all three runtimes", async (t) => {
  const right = (kind) => ({ kind, problems: [] });
  const wrong = (kind) => ({ kind, problems: [{ name: "bytes", saw: "So.", lessons: [19] }] });
  const lastLine = (number, ...grades) =>
    toTerminal(present(findExercise(number), "mine.js", grades), { colour: false })
      .trimEnd()
      .split("\n")
      .at(-1);
  t.equal(lastLine("1", right("bun")), "solved");
  t.equal(lastLine("1", wrong("node")), "not solved: bytes");
  t.equal(lastLine("5", right("bun")), "right on bun");
  t.equal(lastLine("5", right("node"), wrong("deno"), right("bun")), "not solved: bytes on deno");
  t.equal(lastLine("5", right("node"), right("deno"), right("bun")), "solved");
});

t.test("a student who fails exercise 4 on Deno is told of Deno's own trap", async (t) => {
  const problems = [{ name: "wrong-bytes", saw: "So.", lessons: [16] }];
  const hasHint = (grade) =>
    toTerminal(present(findExercise("4"), "mine.js", [grade]), { colour: false }).includes(
      "A hint",
    );
  t.strictSame(
    [
      { kind: "deno", problems },
      { kind: "deno", problems: [] },
      { kind: "bun", problems },
    ].map(hasHint),
    [true, false, false],
  );
});
