// Programs whose true findings are known from plain pipes. `npm run test:record` saves a check of
// each, bench/check-recorded.test.js judges those, and `npm run test:full` checks them all live.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { levelOf } from "../../bench/check/findings.js";
import { BUN, DENO, NODE20, NODE26, ROOT, scratch } from "./project.js";

const RUNTIMES = {
  node: [NODE26],
  node20: [NODE20],
  deno: [DENO, "run", "--allow-all"],
  bun: [BUN],
  perl: ["perl"],
  python: ["python3"],
  sh: ["sh"],
  make: ["make", "-j2", "-f"],
  itself: [],
};

/** The system programs that a runtime's commands need. */
const NEEDS = { perl: ["perl"], python: ["python3"], make: ["make"] };

const numbered = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

const INPUTS = {
  true: numbered(40_000, (i) => `${i} €`),
  prices: numbered(2000, (i) => `${i} €`),
  "3,200 bytes": numbered(200, (i) => `record ${i}`.padEnd(15, ".")),
  JSON: '{"name": "crate", "count": 3}\n',
  errors: numbered(1000, (i) => `ERROR ${i} in the quarterly report`),
  empty: "",
  answers: "Ada\ngreen\n7\n",
  "U+2028": '{"id":1}\n{"id":2,"text":"a\u2028b"}\n{"id":3}\n',
};

const OUTLIVES = { input: "answers", timeout: 2, cause: "outlives-input" };

/**
 * Each key is a path and its arguments. Under a runtime's name stand the findings on ordinary pipes,
 * or with `all` on every kind of descriptor. A note counts only if it is listed. `cured` says whether
 * register cures the findings, and `evidence` and `cause` are those of the first.
 */
const PROGRAMS = {
  "cases/json-then-exit.mjs": {
    node: "cut-output",
    deno: "",
    cured: true,
    evidence: "65,536 of 205,783 bytes",
  },
  "cases/exit-on-timer.mjs": {
    node: "cut-output",
    cured: true,
    evidence: "65,536 of 240,001 bytes",
  },
  "cases/objects-then-exit.mjs": {
    node: "cut-output",
    bun: "",
    cured: true,
    evidence: "of 10,000 lines",
  },
  "cases/filter-then-exit.mjs": { node: "cut-output", bun: "cut-output", cured: true, input: true },
  "cases/short-write-ignored.mjs": {
    node: "cut-output",
    bun: "cut-output",
    deno: "crash-on-close",
  },
  "cases/resume-by-characters.mjs": { node: "wrong-bytes", bun: "wrong-bytes", cured: false },
  "cases/small-listing.mjs": {
    node: "crash-on-close",
    deno: "crash-on-close",
    bun: "crash-on-close",
    cured: true,
  },
  "cases/swallowed-epipe.mjs": {
    node: "ignores-close",
    deno: "ignores-close",
    bun: "crash-on-close",
    cured: true,
    timeout: 2,
  },
  "cases/listener-swallows.mjs": {
    node: "ignores-close",
    deno: "ignores-close",
    bun: "ignores-close",
    cured: false,
    timeout: 2,
  },
  "cases/log-loop.mjs": { node: "ignores-close unbounded-memory", cured: true, timeout: 4 },
  "cases/stderr-overtakes.mjs": { node: "out-of-order", cured: true },
  "cases/deno-count-ignored.mjs": { deno: "cut-output", evidence: "5 of 300,005 bytes" },
  "cases/flush-deadline.mjs": { node: "cut-output", cured: true },
  "cases/hang-on-close.mjs": { node: "hangs", cured: false },
  "cases/drain-never-comes.mjs": { node: "hangs", cured: true },
  "cases/daemon-holds-pipe.mjs": { node: "hangs", evidence: "keeps the output open" },
  "cases/fsync.mjs": { node: "fails-in-pipe", all: true, cured: false, evidence: "EINVAL" },
  "cases/dev-stdout.mjs": { node: "fails-in-pipe", all: true, evidence: "ENXIO" },
  "cases/clear-line.mjs": { node: "fails-in-pipe", evidence: "TypeError" },
  "cases/slow-stdin.mjs": { node: "fails-in-pipe", input: true, evidence: "EAGAIN" },
  "cases/small-then-exit.mjs": { node: "cut-output", cured: true, evidence: "4,096 of 22,182" },
  "cases/stderr-cut.mjs": {
    node: "cut-output",
    cured: true,
    evidence: "stderr, 65,536 of 400,046",
  },
  "cases/numbers-then-exit.mjs": { node: "cut-output", cured: true },
  "cases/split-characters.mjs": { node: "wrong-bytes", input: true },
  "cases/reopen-truncates.sh": {
    sh: "wrong-bytes",
    evidence: "the file is the damaged one: 380,016",
  },
  // Under `head` it does hang, and at times its exit cuts the console's lines.
  "cases/pino-race.mjs": { node: /^(cut-output )?hangs$/ },
  "cases/handler-loop.mjs": { node: /^(hangs|ignores-close)( out-of-order)?$/ },
  "cases/full-disk.mjs": { node: "ignores-write-error" },
  "cases/held-line.pl": { perl: "held-output", input: true },
  "cases/held-samples.pl": { perl: "held-output" },
  "cases/colour.mjs": { node: "ignores-write-error terminal-codes" },
  "cases/leaves-non-blocking.pl": { perl: "leaves-non-blocking" },
  "cases/spins-on-eagain.pl": { perl: "busy-wait ignores-write-error terminal-codes", all: true },
  "cases/queues-records.pl": { perl: "unbounded-memory", all: true },
  "cases/deaf-ticker.pl": { perl: "ignores-close", all: true, timeout: 1 },
  "cases/early-summary.pl": { perl: "out-of-order" },
  "cases/print-loop.py": { python: "crash-on-close" },
  "cases/deno-script.ts": { itself: "crash-on-close", cured: true },
  "cases/ok-leaves-lock.mjs LOCK": { node: "", all: true },
  "cases/ok-quiet-wait.mjs": { node: "", timeout: 2 },
  "cases/ok-slow-reports.mjs": { node: "" },
  "cases/ok-redirected-console.mjs": { node: "" },
  // Sound in any pipe, but on a full disk pino never ends.
  "cases/ok-pino.cjs": { node: "hangs", evidence: "its writes began to fail" },
  "cases/reworded-summary.cjs": { node: "", all: true },
  "cases/reworded-and-cut.cjs": { node: "cut-output" },
  "cases/summary-lost.pl": { perl: "cut-output", evidence: "on stderr" },
  "cases/odd-once.sh LOCK": { sh: "" },
  "cases/heartbeat.mjs": { node: "", all: true },
  "cases/human-time.pl": { perl: "" },
  "cases/slow-mark.py": { python: "" },
  "cases/file-or-pipe.py": { python: "" },
  "cases/parallel.mk": { make: "" },
  "cases/done-mid-number.cjs": { node: "out-of-order", all: true },
  "cases/done-mid-uuid.cjs": { node: "out-of-order", all: true },
  "cases/drops-when-slow.pl": { perl: "wrong-bytes" },
  "cases/drops-alike-lines.pl": { perl: "wrong-bytes", cause: "gone" },
  "cases/resends-when-slow.pl": { perl: "wrong-bytes", cause: "repeated" },
  "cases/counts-per-read.pl": { perl: "wrong-bytes", input: "3,200 bytes", evidence: '"200"' },
  "cases/splits-with-clock.mjs": {
    node: "crash-on-close wrong-bytes",
    input: "prices",
    cause: "split-character",
  },
  "cases/tokens-then-exit.mjs": { node: "cut-output", cured: true },
  "cases/matches-then-exit.mjs": { node: "cut-output", cured: true },
  "cases/total-then-exit.mjs": { node: "cut-output", cured: true },
  "cases/child-first.py": {
    python: "out-of-order",
    cause: "overtaken",
    evidence: '"== step 0" is line 1 on a terminal, but line 60,001 in a file',
  },
  // Python also gives a stack trace when its reader leaves.
  "cases/fork-twice.py": {
    python: "crash-on-close wrong-bytes",
    cause: "buffer-copied",
    evidence: '"report header" comes once on a terminal, but 2 times in a file',
  },
  "cases/ok-fancy-terminal.py": { python: "" },
  "cases/xor-per-read.pl": { perl: "wrong-bytes", input: "3,200 bytes" },
  "cases/bun-mixed.js": { bun: /wrong-bytes/ },
  "cases/echo-to-dev-stdout.sh": { sh: "wrong-bytes", cause: "file-emptied" },
  "cases/crashes-anyway.mjs": { node: "", notTested: "it crashes into a file too, with status 1" },
  "cases/read-all.cjs": { node: "fails-when-non-blocking", all: true, input: "JSON" },
  "cases/imports-process.mjs": { node: "fails-in-pipe", input: "JSON", cause: "would-block" },
  "cases/dev-stdin.cjs": { node: "fails-in-pipe", all: true, input: "JSON", cause: "reopened" },
  "cases/deadline.cjs": { node: "wrong-bytes", input: "JSON", cause: "input-unread" },
  "cases/optional-input.cjs": { node: "waits-for-input" },
  "cases/blocking-filter.mjs": { node: "fails-when-non-blocking", all: true, input: "errors" },
  "cases/three-questions.cjs": { node: "cut-output", input: "answers", cause: "input-at-once" },
  "cases/quits-at-end.cjs": { node: "cut-output", input: "answers", cause: "input-at-once" },
  "cases/late-iterator.mjs": {
    node: /wrong-bytes|cut-output/,
    input: true,
    cause: "input-at-once",
  },
  "cases/json-lines.mjs": {
    node: "wrong-bytes",
    input: "U+2028",
    expect: "1\n2\n3\n",
    cause: "line-separator",
  },
  "cases/timer-outlives-input.mjs": { ...OUTLIVES, node: "hangs", deno: "hangs", bun: "hangs" },
  "cases/server-outlives-input.mjs": { ...OUTLIVES, node: "hangs", input: "empty" },
  "cases/thread-outlives-input.py": { ...OUTLIVES, python: "hangs" },
  "cases/after-input.sh waits-for-child": { ...OUTLIVES, sh: "hangs", input: true },
  ...Object.fromEntries(
    ["never-reads", "pauses", "ticks", "child-computes", "follows"].map((what) => [
      `cases/after-input.sh ${what}`,
      { sh: "", input: "answers", timeout: 2 },
    ]),
  ),
  ...Object.fromEntries(
    ["wrong-bytes", "busy-wait", "out-of-order", "ignores-close"].flatMap((fault) => {
      const how = { all: true, ...(fault === "ignores-close" && { timeout: 2 }) };
      return [
        [`cures.mjs ${fault}`, { ...how, node: fault }],
        [`cures.mjs ${fault} cured`, { ...how, node: "" }],
      ];
    }),
  ),
  "lessons/14-exit-cuts-output.js": { node20: "cut-output", all: true },
  "lessons/14-exit-cuts-output.js cured": { node20: "", all: true },
  "lessons/15-reader-leaves.js": { node20: "crash-on-close", all: true, timeout: 2 },
  "lessons/15-reader-leaves.js cured": { node20: "", all: true, timeout: 2 },
  "lessons/16-non-blocking-pipe.js": { node20: "fails-when-non-blocking", all: true },
  "lessons/16-non-blocking-pipe.js cured": { node20: "", all: true },
  "lessons/17-prompt-filter.js cured": { node20: "", all: true, input: true },
  "lessons/18-library.js": { node20: "", deno: "", bun: "", all: true },
  "docs/backpressure.md": { node: "", bun: "", all: true },
};

/** A page stands for the recipe in it. */
function sourceOf(path) {
  const text = readFileSync(path, "utf8");
  return path.endsWith(".md") ? /^```js by-hand\n(.*?)^```/ms.exec(text)[1] : text;
}

function saved(name, text) {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

export const KNOWN = Object.entries(PROGRAMS).flatMap(([words, traits]) => {
  const [file, ...args] = words.split(" ");
  const path = join(ROOT, /^(lessons|docs)/.test(file) ? "" : "test/fixtures", file);
  return Object.keys(RUNTIMES)
    .filter((runtime) => runtime in traits)
    .map((runtime) => ({
      ...traits,
      name: `${words} on ${runtime}`,
      answer: traits[runtime],
      needs: NEEDS[runtime] ?? [],
      source: () => sourceOf(path),
      command: () => ({
        argv: [
          ...RUNTIMES[runtime],
          file.endsWith(".md") ? saved("recipe.mjs", sourceOf(path)) : path,
          ...args.map((arg) => (arg === "LOCK" ? join(scratch(), "lock") : arg)),
        ],
        stdin: traits.input && saved("input", INPUTS[traits.input]),
        expect: traits.expect && saved("expected", traits.expect),
      }),
    }));
});

export const knownAs = (name) => KNOWN.find((program) => program.name === name);

/** Holds a check's report to the known answer. */
export function assertKnown(t, program, { experiments, notTested }) {
  const { name, answer, all, cured, evidence, cause } = program;
  if (program.notTested) return t.match(notTested, program.notTested, name);
  const findings = experiments
    .filter(({ title }) => all || !/reader.*socket|non-blocking/.test(title))
    .flatMap((experiment) => experiment.findings)
    .filter((finding) => levelOf(finding.name) !== "note" || `${answer}`.includes(finding.name));
  const names = [...new Set(findings.map((finding) => finding.name))].sort().join(" ");
  t.ok(
    experiments.some((row) => !row.notTested) &&
      experiments.every((row) => row.notTested !== "not run"),
    `${name} was tested`,
  );
  t[answer instanceof RegExp ? "match" : "equal"](names, answer, name, { findings });
  if (answer && evidence) t.match(findings[0]?.evidence, evidence);
  if (cause) t.equal(findings[0]?.cause, cause, `${name} has its cause`);
  if (answer && cured !== undefined)
    t.strictSame(
      [...new Set(findings.flatMap(({ cure }) => (cure.state === "not tried" ? [] : cure.state)))],
      [cured ? "cured" : "not cured"],
    );
}
