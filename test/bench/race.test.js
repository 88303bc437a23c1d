// Needs Linux: /proc, to see what is left behind

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { compare } from "../support/compare.js";
import { scratch } from "../support/project.js";

const race = (programs, ...flags) =>
  compare([
    "race",
    "--rounds=2",
    "--csv=r.csv",
    ...Object.entries(programs).map(([name, command]) => `--add=${name}=${command}`),
    ...flags,
  ]);
const rowsOf = (run) =>
  Object.fromEntries(csvParse(run.read("r.csv")).map((row) => [row.name, row]));

t.jobs = 2;
t.test("outputs must be the same", async (t) => {
  const programs = {
    first: "seq 50000",
    slow: "sleep 0.3; seq 50000",
    wrong: "seq 50000 | sed s/^40000$/x/",
    short: "seq 49999",
    long: "seq 50001",
    failing: "seq 50000; exit 4",
    missing: "no-such-program",
    fickle: "test -e ran || seq 50000; touch ran",
    sly: "if test -e seen; then seq 50000 | tr 1 x; else seq 50000; fi; touch seen",
  };
  const run = await race(programs);
  t.equal(run.status, 1);
  const rows = rowsOf(run);
  t.match(rows, {
    slow: { state: "ok" },
    wrong: {
      state: "failed",
      reason: /from that of first at byte 228,888: expected "40000\\n.*", got "x\\n/,
    },
    short: { state: "failed", reason: /expected "50000\\n", got the end$/ },
    long: { state: "failed", reason: /expected the end, got "50001\\n"$/ },
    failing: { state: "failed", reason: /status 4 .*use --expect-status 4/ },
    missing: { state: "failed", reason: /status 127: .*not found$/ },
    // The limit that docs/race.md states: of a timed run, only the length is checked.
    sly: { state: "ok" },
    fickle: { state: "failed", reason: "a timed run printed 0 bytes" },
  });
  t.ok(rows.slow.seconds >= 0.3 && rows.slow.cpu_seconds < 0.3 && rows.slow.peak_mib > 0);
  t.equal(Math.round(rows.slow.lines_per_second * rows.slow.seconds), 50_000);
  t.match(await race({ a: "echo a", b: "echo b" }, "--any-output", "--full"), {
    status: 0,
    stdout: /not\s+compared/,
  });
});

t.test("--expect-status holds for every run", async (t) => {
  const once = "test -e ran && exit 0; touch ran; exit 1";
  const run = await race({ once }, "exit 1", "exit 1", "true", "--expect-status=1");
  const refused = { state: "failed", reason: "exited with status 0 (--expect-status is 1)" };
  t.match(rowsOf(run), {
    "exit 1": { state: "ok" },
    "exit 1 #2": { state: "ok" },
    true: refused,
    once: refused,
  });
});

t.test("on every runtime a script gets its arguments, and a failure gives its error", async (t) => {
  const cwd = scratch();
  // Deno ends its report of this one with hints and a link.
  writeFileSync(join(cwd, "bad.mjs"), 'module.exports = __dirname.no.such["thing"];');
  writeFileSync(join(cwd, "args.mjs"), 'console.log(process.argv.slice(2).join("|"))');
  const words = "--script=bad.mjs --script=args.mjs --rounds=1 --csv=r.csv -- --help".split(" ");
  const rows = rowsOf(
    await compare(["race", "echo '--help|a b||$x'", ...words, "a b", "", "$x"], { cwd }),
  );
  for (const runtime of ["node", "deno", "bun"]) {
    t.match(rows[`args.mjs on ${runtime}`], { state: "ok" });
    t.match(rows[`bad.mjs on ${runtime}`], { reason: /(Reference|Type)Error: \w/ });
  }
});

t.test("a script on every runtime, with input, saved and compared", async (t) => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "shout.mjs"),
    'import fs from "node:fs"; console.log(fs.readFileSync(0, "utf8").toUpperCase().trim())',
  );
  writeFileSync(join(cwd, "input"), "abc\n");
  const args = ["race", "--script=shout.mjs", "--stdin=input", "--add=tr=tr a-z A-Z", "--rounds=2"];
  const run = await compare([...args, "--json=a.json"], { cwd });
  t.equal(run.status, 0);
  t.match(run.json("a.json"), {
    settings: { script: "shout.mjs", outputs: "compared" },
    cases: ["tr", "node", "deno", "bun"].map((name) => ({ name, state: "ok" })),
  });
  await compare([...args, "--only==tr", "--json=b.json"], { cwd });
  t.match(await compare(["diff", "a.json", "b.json"], { cwd }), {
    status: 0,
    stdout: /bun +[\d.]+ m?s +- +gone/,
  });
  t.match(await compare(["diff", "a.json", "b.json", "--fail-below=0.01"], { cwd }), { status: 1 });
});
