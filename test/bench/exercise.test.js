// Needs Linux: /dev/full
// These tests run the exercise command on real runtimes. unit/grading.test.js tests its rules.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { EXERCISES } from "../../bench/suites/exercise/exercises.js";
import { compare, startCompare } from "../support/compare.js";
import { TEACHERS_PAGE, tableIn } from "../support/course.js";
import { ROOT, scratch } from "../support/project.js";
import { FULL, sample } from "../support/sampling.js";
import { shell, until } from "../support/shell.js";

/** Returns the source of a shipped program, with one change. */
const from =
  (folder) =>
  (number, old = /^/, text = "") => {
    const source = readFileSync(join(ROOT, "lessons", folder, EXERCISES[number - 1].file), "utf8");
    if (source.search(old) < 0) throw new Error(`${old} is not in ${folder} ${number}`);
    return source.replace(old, text);
  };
const [given, solution] = ["exercises", "solutions"].map(from);

const EXIT = /^process\.exit.*/m;
const HANDLER = /^process\.stdout\.on.*?^\}\);/ms;
const REGISTER = `import "${join(ROOT, "shared/stdout/register.js")}";\n`;
const LIBRARY = `import { stdout } from "${join(ROOT, "shared/stdout/index.js")}";\n`;
const GATHERS = `const all = Buffer.alloc(150e6);
for (let id = 0; id < 3000; id++) all.fill("record " + id + "\\n", id * 5e4, (id + 1) * 5e4);
process.stdout.on("error", () => process.exit(1)).write(all);`;

const NAPS = `process.stdout.on("error", () => process.exit(1));
for (let id = 0; id < 3000; id++)
  if (!process.stdout.write(Buffer.alloc(5e4, "record " + id + "\\n")))
    await new Promise((done) => setTimeout(done, 10));`;

const SYNTAX_ERROR = "// one\n// two\nconst = 3;\n";
const ALWAYS_DRAINS = `import { once } from "node:events";
for (let n = 20; n > 0; n--) {
  process.stdout.write(n + "\\n");
  await once(process.stdout, "drain");
}`;
const DOES_NOT_BLOCK = solution(
  4,
  /^for \(let sent.*/ms,
  'process.stdout.on("error", () => process.exit(141)).write(bytes);',
);
const RUNTIMES = ["node", "deno", "bun"];

/**
 * Each attempt has a description, the words after `exercise`, its source, and the grade's last line.
 * `says` must also be in the grade, and `always` puts the attempt in every run of the tests.
 */
const ATTEMPTS = [
  [
    "a sleep before exit that outlasts check's readers",
    "1",
    given(1, EXIT, "process.exitCode = 2;\nsetTimeout(() => process.exit(2), 7000).unref();"),
    "not solved: (bytes|cut-output)",
    { always: true },
  ],
  [
    "it is right on one runtime only",
    "5",
    given(5),
    "not solved: cut-output on node, .* on deno",
    { always: true, says: "== On bun: right" },
  ],
  ["the solution", "2 --on deno", solution(2), "solved", { always: true }],
  ...RUNTIMES.map((runtime) => [
    "a syntax error",
    `1 --on ${runtime}`,
    SYNTAX_ERROR,
    "not solved: error",
    { always: runtime === "bun", says: /at line 3 of my file.mjs: \S/, file: "my file.mjs" },
  ]),
  ["exit deleted", "1", given(1, EXIT), "not solved: status"],
  ["hello", "1", 'console.log("hello");', "not solved: bytes, status"],
  ["nothing", "2", "", "not solved: bytes"],
  ["30 records", "3", solution(3, /3000/, "30"), "not solved: bytes"],
  ...RUNTIMES.map((runtime) => [
    "drain awaited after every write",
    `2 --on ${runtime}`,
    ALWAYS_DRAINS,
    "not solved: endless-await",
  ]),
  [
    "a short sleep before exit",
    "1",
    given(1, EXIT, "setTimeout(() => process.exit(2), 1000);"),
    "not solved: cut-output",
  ],
  [
    "the error swallowed",
    "2",
    solution(2, HANDLER, 'process.stdout.on("error", () => {});'),
    "not solved: ignores-write-error",
  ],
  [
    "every exception hidden",
    "2",
    solution(2, HANDLER, 'process.on("uncaughtException", () => process.exit(1));'),
    "not solved: hides-errors",
  ],
  [
    "a message when the reader leaves",
    "2",
    solution(2, /process\.exit\(141\)/, 'console.error("gone"), $&'),
    "not solved: not-quiet",
  ],
  [
    "every error swallowed",
    "4",
    solution(4, /const \{ code.*throw error;/s),
    "not solved: (ignores-close|hangs).*",
  ],
  ["a plain process.stdout.write", "4", DOES_NOT_BLOCK, "not solved: does-not-block"],
  ["all gathered first", "3", GATHERS, "not solved: memory"],
  ["a nap in place of a wait", "3", NAPS, "not solved: unbounded-memory"],
  ["no end", "2", `${solution(2)}setInterval(() => {}, 1000);`, "not solved: no-end"],
  ["endless output", "3", solution(3, /id < 3000/), "not solved: no-end"],
  ["register", "1", REGISTER + given(1), "solved"],
  ["the library", "2", LIBRARY + given(2, /process\.stdout/, "stdout"), "solved"],
  ["CommonJS", "1", solution(1), "solved", { file: "mine.cjs" }],
  ["TypeScript", "1 --on bun", solution(1), "solved", { file: "mine.ts" }],
  [
    "only Node mended",
    "5",
    solution(5, /sent \+= await (.*);/, "$1, (sent = catalogue.length);"),
    "not solved: [a-z-]+ on deno(, [a-z-]+ on deno)*",
  ],
  ["the solution", "5", solution(5), "solved"],
  [
    "Deno's write awaited with no loop",
    "5 --on deno",
    given(5, /Deno\.stdout/, "await $&"),
    "right on deno",
  ],
  ["no timer and no exit", "5", given(5, /^(setInterval|process\.exit).*/gm), "solved"],
  ...[1, 2, 3, 4].flatMap((number) =>
    RUNTIMES.map((runtime) => [
      "the solution",
      `${number} --on ${runtime}`,
      solution(number),
      "solved",
      { file: "mine.js" },
    ]),
  ),
  ...tableIn(TEACHERS_PAGE, "Exercise").map(({ row, runtime, answer }) => [
    `as it is given, the teacher's page says that it is ${answer}`,
    `${row} --on ${runtime}`,
    given(Number(row)),
    answer === "wrong" ? "not solved: .*" : row === "5" ? `right on ${runtime}` : "solved",
  ]),
];

/** Saves a program in a folder outside the checkout. */
function place(source, file = "mine.mjs") {
  const cwd = scratch();
  writeFileSync(join(cwd, file), source);
  return { cwd, file };
}

t.jobs = 3;
for (const [what, words, source, last, more = {}] of sample(ATTEMPTS, (row) => row[4]?.always)) {
  t.test(`exercise ${words}: ${what}`, async (t) => {
    const { cwd, file } = place(source, more.file);
    const args = ["exercise", ...words.split(" "), file];
    const { status, stdout } = await compare(args, { cwd, script: 'exec "$@"' });
    t.match(stdout, new RegExp(`\n${last}\n$`));
    t.equal(status, last.startsWith("not solved") ? 1 : 0);
    if (more.says) t.match(stdout, more.says);
    for (const [line] of stdout.matchAll(/^To see it: .*/gm))
      t.notMatch(line, /\bcat >/, "the line does not wait for input");
  });
}

for (const number of FULL ? ["1", "2", "3", "4"] : []) {
  t.test(`exercise ${number} as it is given, though NODE_OPTIONS would mend it`, async (t) => {
    const env = { NODE_OPTIONS: `--import=${join(ROOT, "shared/stdout/register.js")}` };
    const how = { env, cwd: ROOT, script: 'exec "$@"' };
    const { status, stdout } = await compare(["exercise", number], how);
    t.equal(status, 1);
    t.match(stdout, /\nTo see it: .*\nRead: .*\nnot solved: /s);
    t.notMatch(stdout, /exitCode|drain|\.on\(|listen|Atomics|register|library|solutions/i);
    if (number !== "4") return;
    for (const [, line] of stdout.matchAll(/^To see it: (.*)/gm)) {
      const ended = await shell(`${line}\nexit 0`, [], { stdio: "pipe", cwd: ROOT });
      t.equal(ended.status, 0, `it ends although stdin stays open: ${line}`);
    }
  });
}

t.test("bad input", async (t) => {
  const { cwd } = place("", "mine.ts");
  const cases = [
    ["1 none.js", "cannot read none.js"],
    ["9", "there is no exercise '9'"],
    ["1 --on python", "--on needs node, deno or bun, not 'python'"],
    ["1 .", "it is a folder"],
    ["1 /dev/null", "not an ordinary file"],
    ["1 mine.ts", "cannot run mine.ts"],
  ];
  for (const [words, cause] of sample(cases, (_, i) => i === 0)) {
    const { status, stdout, stderr } = await compare(["exercise", ...words.split(" ")], { cwd });
    t.strictSame([status, stdout], [2, ""]);
    t.match(stderr, new RegExp(`^compare: [^\n]*${cause}[^\n]*\n$`));
  }
});

if (FULL) {
  t.test("Ctrl-C gives no grade, and leaves nothing", async (t) => {
    const { cwd, file } = place("setInterval(() => {}, 1000);");
    const run = startCompare(["exercise", "1", file], { cwd });
    await until(() => run.leftovers().some((line) => line.includes(join(cwd, file))), "the run");
    run.child.kill("SIGINT");
    t.match(await run.ended, { status: 130, stdout: /^$/ });
    t.strictSame(run.leftovers(), []);
  });
}
