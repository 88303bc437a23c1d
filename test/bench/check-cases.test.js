// Programs written after public bug reports. The answers come from plain pipes.
// ALL_CASES=1 tries each on every runtime, and not just where it has something to show.
// Needs Linux: the answers were found there
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { check } from "../support/check.js";
import { BUN, DENO, NODE26, ROOT, scratch } from "../support/project.js";

const RUNTIMES = { N: [NODE26], D: [DENO, "run", "--allow-all"], B: [BUN] };
const input = join(scratch(), "input");
writeFileSync(input, Array.from({ length: 100_000 }, (_, i) => `${i + 1}\n`).join(""));

/** Findings on an ordinary pipe, by runtime; `cured` are those that register cures. */
const CASES = {
  "json-then-exit.mjs": {
    N: "cut-output",
    D: "",
    cured: true,
    evidence: "65,536 of 205,783 bytes",
  },
  "exit-on-timer.mjs": { N: "cut-output", cured: true, evidence: "65,536 of 240,001 bytes" },
  "objects-then-exit.mjs": { N: "cut-output", B: "", cured: true, evidence: "of 10,000 lines" },
  "filter-then-exit.mjs": {
    N: "cut-output",
    B: "cut-output",
    cured: true,
    flags: [`--stdin=${input}`],
  },
  "short-write-ignored.mjs": { N: "cut-output", B: "cut-output", D: "crash-on-close" },
  "resume-by-characters.mjs": { N: "wrong-bytes", B: "wrong-bytes", cured: false },
  "small-listing.mjs": {
    N: "crash-on-close",
    D: "crash-on-close",
    B: "crash-on-close",
    cured: true,
  },
  "swallowed-epipe.mjs": {
    N: "ignores-close",
    D: "ignores-close",
    B: "crash-on-close",
    cured: true,
    flags: ["--timeout=2"],
  },
  "log-loop.mjs": {
    N: "ignores-close unbounded-memory",
    cured: true,
    flags: ["--timeout=4"],
    elsewhere: /^(ignores-close)?$/,
  },
  "stderr-overtakes.mjs": { N: "out-of-order", cured: true },
  "deno-count-ignored.mjs": { D: "cut-output", evidence: "5 of 300,005 bytes" },
  "ok-quiet-wait.mjs": { N: "", flags: ["--timeout=2"] },
  "ok-slow-reports.mjs": { N: "" },
  "ok-redirected-console.mjs": { N: "" },
  // On Bun, pino does crash under `head`.
  "ok-pino.cjs": { elsewhere: /^(crash-on-close)?$/ },
};

t.jobs = 4;
for (const [file, { cured, evidence, flags, elsewhere = /^$/, ...answers }] of Object.entries(
  CASES,
)) {
  for (const [letter, argv] of Object.entries(RUNTIMES)) {
    if (!(letter in answers) && !process.env.ALL_CASES) continue;
    t.test(`${file} on ${letter}`, async (t) => {
      const run = await check([...argv, join(ROOT, "test/fixtures/cases", file)], flags);
      const onPipes = run.findings.filter(({ title }) => !/socket|non-blocking/.test(title));
      const names = [...new Set(onPipes.map(({ name }) => name))].sort().join(" ");
      if (letter in answers) t.equal(names, answers[letter], run.stdout);
      else t.match(names, elsewhere, run.stdout);
      if (!answers[letter]) return;
      if (evidence) t.match(onPipes[0].evidence, evidence);
      if (cured !== undefined)
        t.same([...new Set(onPipes.map((one) => one.registerCures))], [cured]);
    });
  }
}
