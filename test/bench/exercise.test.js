// Needs Linux: /dev/full
// The exercise command, live. unit/grading.test.js has the policy.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { EXERCISES } from "../../bench/suites/exercise/exercises.js";
import { compare, startCompare } from "../support/compare.js";
import { ROOT, scratch } from "../support/project.js";
import { FULL, sample } from "../support/sampling.js";
import { until } from "../support/shell.js";

/** A shipped program, with one change. */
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

/** What was tried, on which exercise, its source, and what is wrong with it. */
const ATTEMPTS = [
  ["exit deleted", 1, given(1, EXIT), "status"],
  ["the solution", 2, solution(2), ""],
  ["hello", 1, 'console.log("hello");', "bytes, status"],
  ["nothing", 2, "", "bytes"],
  ["30 records", 3, solution(3, /3000/, "30"), "bytes"],
  [
    "a sleep before exit",
    1,
    given(1, EXIT, "setTimeout(() => process.exit(2), 1000);"),
    "cut-output",
  ],
  [
    "the error swallowed",
    2,
    solution(2, HANDLER, 'process.stdout.on("error", () => {});'),
    "ignores-write-error",
  ],
  [
    "every error swallowed",
    4,
    solution(4, /const \{ code.*throw error;/s),
    "(ignores-close|hangs).*",
  ],
  ["all gathered first", 3, GATHERS, "memory"],
  ["a nap in place of a wait", 3, NAPS, "unbounded-memory"],
  ["a message", 2, solution(2, /process\.exit\(141\)/, 'console.error("gone"), $&'), "not-quiet"],
  ["no end", 2, `${solution(2)}setInterval(() => {}, 1000);`, "no-end"],
  ["endless output", 3, solution(3, /id < 3000/), "no-end"],
  ["register", 1, REGISTER + given(1), ""],
  ["the library", 2, LIBRARY + given(2, /process\.stdout/, "stdout"), ""],
  ["CommonJS", 1, solution(1), "", "mine.cjs"],
  ...[1, 3, 4].map((number) => ["the solution", number, solution(number), "", "mine.js"]),
];

/** In a folder outside the checkout. */
function place(source, file = "mine.mjs") {
  const cwd = scratch();
  writeFileSync(join(cwd, file), source);
  return { cwd, file };
}

t.jobs = 2;
for (const [what, number, source, wrong, name] of sample(ATTEMPTS, (_, i) => i < 2)) {
  t.test(`exercise ${number}: ${what}`, async (t) => {
    const { cwd, file } = place(source, name);
    t.match(await compare(["exercise", `${number}`, file], { cwd, script: 'exec "$@"' }), {
      status: wrong ? 1 : 0,
      stdout: new RegExp(`\n${wrong ? `not solved: ${wrong}` : "solved"}\n$`),
    });
  });
}

for (const number of FULL ? ["1", "2", "3", "4"] : []) {
  t.test(`exercise ${number} as it is given, though NODE_OPTIONS would mend it`, async (t) => {
    const env = { NODE_OPTIONS: `--import=${join(ROOT, "shared/stdout/register.js")}` };
    t.match(await compare(["exercise", number], { env, script: 'exec "$@"' }), {
      status: 1,
      stdout: /\nRead: .*\nnot solved: /s,
    });
  });
}

t.test("bad input", async (t) => {
  const { cwd } = place("", "mine.ts");
  const cases = [
    ["1 none.js", "cannot read none.js"],
    ["9", "there is no exercise '9'"],
    ["1 .", "it is a folder"],
    ["1 /dev/null", "not an ordinary file"],
    ["1 mine.ts", "cannot run mine.ts"],
  ];
  for (const [words, cause] of sample(cases, (_, i) => i === 0)) {
    const { status, stdout, stderr } = await compare(["exercise", ...words.split(" ")], { cwd });
    t.same([status, stdout], [2, ""]);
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
    t.same(run.leftovers(), []);
  });
}
