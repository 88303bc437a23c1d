// Needs Linux: /proc, to see what is left behind

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { compare } from "../support/compare.js";
import { NODE26, scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";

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

t.test("outputs must be the same", async (t) => {
  const programs = {
    first: "seq 50000",
    slow: "sleep 0.3; seq 50000",
    wrong: "seq 50000 | sed s/^40000$/x/",
    short: "seq 49999",
    long: "seq 50001",
    failing: "seq 50000; exit 4",
    fickle: "test -e ran || seq 50000; touch ran",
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
    failing: { state: "failed", reason: "status 4" },
    fickle: { state: "failed", reason: "a timed run printed 0 bytes" },
  });
  t.ok(rows.slow.seconds >= 0.3 && rows.slow.cpu_seconds < 0.3 && rows.slow.peak_mib > 0);
  t.equal(Math.round(rows.slow.lines_per_second * rows.slow.seconds), 50_000);
  t.match(await race({ a: "echo a", b: "echo b" }, "--any-output"), {
    status: 0,
    stdout: "not compared",
  });
});

t.test("a script on every runtime, with input, saved and compared", async (t) => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "shout.mjs"),
    'import fs from "node:fs"; console.log(fs.readFileSync(0, "utf8").toUpperCase().trim())',
  );
  writeFileSync(join(cwd, "input"), "abc\n");
  const args = ["race", "--script=shout.mjs", "--stdin=input", "--add=tr=tr a-z A-Z", "--rounds=2"];
  t.match(await compare([...args, "--json=a.json"], { cwd }), {
    status: 0,
    stdout: /node.*deno.*bun.*very same bytes/s,
  });
  await compare([...args, "--only==tr", "--json=b.json"], { cwd });
  t.match(await compare(["diff", "a.json", "b.json"], { cwd }), { status: 0, stdout: /bun +gone/ });
  t.match(await compare(["diff", "a.json", "b.json", "--fail-below=0.01"], { cwd }), { status: 1 });
});

t.test("lines", async (t) => {
  const only = `--only=numbers seq,numbers printf,numbers Utf8Stream node26,numbers yes-ports${FULL ? ",JSON yes-ports,numbers console.log deno" : " bun"}`;
  const run = await compare([
    "lines",
    "--quick",
    only,
    `--runtime=node26=${NODE26}`,
    "--csv=r.csv",
  ]);
  t.equal(run.status, 0);
  t.match(rowsOf(run), {
    "C printf": { state: spawnSync("cc", ["--version"]).error ? "skipped" : "ok" },
    "yes-ports/stdout template on bun": { state: "ok", hard_readers: "exact" },
    "GNU seq": { lines_per_second: /^\d/ },
    "fs.Utf8Stream on node26": { hard_readers: "garbled" },
    ...(FULL && {
      "console.log on deno": { hard_readers: "fails" },
      "console.log with register on deno": { hard_readers: "exact" },
    }),
    ...Object.fromEntries(
      (FULL ? ["node", "deno", "bun"] : ["bun"]).map((name) => [
        `yes-ports/stdout on ${name}`,
        { state: "ok", hard_readers: "exact" },
      ]),
    ),
  });
});
