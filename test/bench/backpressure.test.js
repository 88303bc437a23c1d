import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { compare, onTerminal } from "../support/compare.js";
import { ROOT, scratch } from "../support/project.js";

const verdicts = (run) =>
  Object.fromEntries(
    csvParse(run.read("r.csv")).map((row) => [
      `${row.name}, ${row.condition}`,
      `${row.verdict} ${row.detail}`.trim(),
    ]),
  );

for (const [program, only, expected, advice] of [
  [
    "blocks",
    "node",
    { stall: /^blocks$/, leave: /^crashes.*EPIPE/, exit: /^all delivered$/ },
    /Catch EPIPE/,
  ],
  ["blocks", "deno", { stall: /^blocks$/, exit: /^all delivered$/ }, /Catch EPIPE/],
  ["queues", "node", { stall: /^queues \d+.* MiB\/s/ }, /piles up in memory.*lessons\/04/],
  ["queues", "bun", { stall: /^queues/ }, /piles up in memory/],
  ["truncates", "node", { exit: /^loses 960 KiB$/ }, /960 KiB never arrive.*lessons\/04/],
  ["truncates", "deno", { exit: /^all delivered$/ }, /On deno Nothing wrong was found/],
  ["hangs", "bun", { stall: /^never fills$/, exit: /^hangs$/ }, /does not exit/],
  [
    "spins",
    "node",
    { stall: /^spins$/, leave: /^never notices$/, exit: /^never ends$/ },
    /burns a core/,
  ],
]) {
  t.test(`a program that ${program}, on ${only}`, async (t) => {
    // Under a name that gives nothing away.
    const cwd = scratch();
    copyFileSync(join(ROOT, `test/fixtures/writers/${program}.js`), join(cwd, "my cli.mjs"));
    const run = await compare(
      ["backpressure", "--script=my cli.mjs", `--only=${only}`, "--csv=r.csv"],
      { cwd },
    );
    for (const [experiment, verdict] of Object.entries(expected)) {
      t.match(verdicts(run)[`my cli.mjs on ${only}, pipe ${experiment}`], verdict);
    }
    t.match(run.stdout.replace(/\s+/g, " "), advice);
  });
}

t.test("the matrix", async (t) => {
  const run = await compare([
    "backpressure",
    "--quick",
    "--csv=r.csv",
    "--json=r.json",
    "--html=r.html",
  ]);
  t.equal(run.status, 0);
  t.match(verdicts(run), {
    "console.log on node, pipe stall": /^queues/,
    "console.log on node, pipe leave": /^never notices/,
    "console.log on node, pipe exit": /^loses 960 KiB$/,
    "console.log on node, terminal stall": /^blocks$/,
    "console.log on node, file exit": /^all delivered$/,
    "console.log on deno, pipe stall": /^blocks$/,
    "console.log on bun, pipe exit": /^all delivered$/,
    "process.stdout.write on bun, pipe stall": /^queues/,
    "process.stdout.write, awaiting drain on node, pipe stall": /^waits$/,
    "Deno.stdout.write on deno, pipe exit": /^loses/,
    "Deno.stdout.write, awaited on deno, pipe stall": /^waits$/,
    "Bun.write on bun, pipe stall": /^blocks$/,
    "FileSink.write on bun, pipe stall": /^queues/,
  });
  const memory = run
    .json("r.json")
    .cases.flatMap(({ samples }) => samples[0].timeline ?? [])
    .map((moment) => moment[3]);
  t.ok(Math.max(...memory) < 512 * 2 ** 20);
  t.match(run.read("r.html"), /offered.*delivered.*memory/s);
});

t.test("--watch shows the runtimes side by side", async (t) => {
  const args = ["backpressure", "--watch=4", "--duration=2"];
  t.match(await compare(args), {
    status: 0,
    stdout: /node +deno +bun\nreader +STALLED +STALLED +STALLED/,
  });
  const { stdout } = await onTerminal(args);
  t.match(stdout, /reading.*STALLED.*reading.*gone/s);
  t.ok(stdout.split("F\x1b[J").length > 10, "redrawn in place");
});

t.test("the ladder runs every lesson, and stops one that eats memory", async (t) => {
  const run = await compare(["ladder", "--quick", "--rounds=1", "--reader=pv-C", "--csv=r.csv"]);
  t.equal(run.status, 0);
  const rows = csvParse(run.read("r.csv"));
  t.equal(rows.length, 28);
  for (const { name, state, reason, ratio } of rows.slice(0, -1)) {
    if (state === "stopped") t.match(`${name}: ${reason}`, /^0[123].*320 MiB cap/);
    else if (state === "skipped") t.match(`${name}: ${reason}`, /^09.*JSR/);
    else t.ok(ratio > 0, name);
  }
  t.match(run.stdout, "06-readable-cached (in 2017: 0.58x)");
  const stalled = await compare(["backpressure", "--watch=03", "--only=node", "--duration=5"]);
  t.match(stalled.stdout, "at memory cap");
});
