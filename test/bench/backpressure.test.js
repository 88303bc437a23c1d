// Needs Linux: FFI, and script for a terminal
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { compare, onTerminal } from "../support/compare.js";
import { ROOT } from "../support/project.js";
import { FULL } from "../support/sampling.js";

const verdicts = (run) =>
  Object.fromEntries(
    csvParse(run.read("r.csv")).map((row) => [
      `${row.name}, ${row.condition}`,
      `${row.verdict} ${row.detail}`.trim(),
    ]),
  );

const EVERY_RUN = {
  "console.log on node, pipe stall": /^queues/,
  "console.log on node, pipe leave": /^never notices/,
  "console.log on node, pipe exit": /^loses 960 KiB$/,
  "console.log on node, terminal stall": /^blocks$/,
  "console.log on node, file exit": /^all delivered$/,
  "fs.writeSync on node, non-blocking pipe stall": /^crashes.*EAGAIN/,
  "Deno.stdout.write, awaited on deno, pipe stall": /^waits$/,
  "FileSink.write on bun, pipe stall": /^queues/,
};
const FULL_RUN = {
  "console.log on node, socket exit": /^loses/,
  "console.log on deno, pipe stall": /^blocks$/,
  "console.log on bun, pipe exit": /^all delivered$/,
  "process.stdout.write on bun, pipe stall": /^queues/,
  "process.stdout.write, awaiting drain on node, pipe stall": /^waits$/,
  "Deno.stdout.write on deno, pipe exit": /^loses/,
  "Bun.write on bun, pipe stall": /^blocks$/,
};

t.jobs = 2;
t.test("the matrix", async (t) => {
  const expected = { ...EVERY_RUN, ...(FULL && FULL_RUN) };
  const run = await compare([
    "backpressure",
    "--quick",
    FULL
      ? "--only=console.log node,=console.log on deno pipe,=console.log on bun pipe,=process.stdout.write on bun pipe,drain node,=Deno.stdout.write on deno pipe,write awaited deno pipe,=Bun.write on bun pipe,=FileSink.write on bun pipe,writeSync node non-blocking"
      : "--only==console.log on node pipe,console.log node terminal,console.log node file,writeSync node non-blocking,deno.stdout.write awaited pipe,=FileSink.write on bun pipe",
    "--csv=r.csv",
    "--json=r.json",
    "--html=r.html",
  ]);
  t.equal(run.status, 0);
  t.match(verdicts(run), expected);
  const memory = run
    .json("r.json")
    .cases.flatMap(({ samples }) => samples[0].timeline ?? [])
    .map((moment) => moment[3]);
  t.ok(Math.max(...memory) < 512 * 2 ** 20);
  t.match(run.read("r.html"), /<td class="bad">✗ queues.*<table class="grid">/s);
});

t.test("--watch shows the runtimes side by side", async (t) => {
  const args = ["backpressure", "--watch=4", "--duration=2"];
  t.match(await compare(args), {
    status: 0,
    stdout: /node +deno +bun\nreader +STALLED +STALLED +STALLED/,
  });
  const { stdout } = await onTerminal(args);
  t.match(stdout, /reading.*STALLED.*reading.*gone/s);
  t.match(stdout, "In a stall: node waits, deno blocks, bun waits.");
  t.ok(stdout.split("F\x1b[J").length > 2, "redrawn in place");
});

/** Runs --watch on a terminal. Each step is a pattern to wait for on the screen, and a key to press. */
function withKeys(words, steps) {
  const press = `press() {
    until tr -d '\\r\\n' <screen | tail -c 2000 | sed 's/.*\\[J//' | grep -Eq "$1"; do sleep 0.1; done
    printf "$2"
  }`;
  const presses = steps.map(([pattern, key]) => `press '${pattern}' '${key}'`).join("; ");
  return compare(["backpressure", ...words], {
    script: `${press}; touch screen; { ${presses}; sleep 1; } | SHELL=/bin/bash script -qfec "stty cols 80 rows 24; $(printf "%q " "$@")" screen`,
    env: { TERM: "xterm" },
  });
}

t.test("--watch waits for keys, slows a queue down, and starts anew", async (t) => {
  const { status, stdout } = await withKeys(
    ["--watch=3", "--only=node,deno"],
    [
      ["Nothing is running yet", "s"],
      ["program +queues +blocks.*CPU +slowed down", "c"],
      ["reader +gone +gone", "n"],
      ["reader +reading +reading", "q"],
    ],
  );
  t.equal(status, 0);
  t.match(stdout, /Nothing is running yet.*STALLED.*gone.*reading.*In a stall: node/s);
  for (const frame of stdout.split("F\x1b[J").slice(0, -1)) t.ok(frame.split("\n").length <= 24);
});

t.test("--watch stays when the program has ended, and shows no reader for it", async (t) => {
  const { status, stdout } = await withKeys(
    ["--watch=14", "--only=node"],
    [
      ["Nothing is running yet", "s"],
      ["Every program has ended", "q"],
    ],
  );
  t.equal(status, 0);
  t.match(
    stdout.split("F\x1b[J").at(-1),
    /reader +-\s+program +ended: 0.*delivered +64 KiB.*those bytes are lost/s,
  );
});

t.test("--watch takes a student's file, and a key takes over from the script", async (t) => {
  const run = await withKeys(
    [`--watch=${join(ROOT, "lessons/04-semi-async.js")}`, "--only=node", "--duration=60"],
    [
      ["program +waits", "r"],
      ["reader +reading", "c"],
      ["crashed: 1", "q"],
    ],
  );
  t.match(run, { status: 0, stdout: /s stalls.*STALLED.*reading.*gone.*crashed: 1/s });
  const lastScreen = run.stdout.split("F\x1b[J").at(-1);
  t.match(lastScreen, /node: crashed with Error: write EPIPE.*In a stall: node waits/s);
  t.ok(lastScreen.split("\n").length <= 24, "the crash stays in view");
  const own = [
    "backpressure",
    `--watch=${join(ROOT, "lessons/exercises/1-report.js")}`,
    "--only=node",
    "--quick",
  ];
  t.match(await compare(own), { status: 0, stdout: /^1-report: the reader.*ended: 2/s });
});

t.test("the ladder runs every lesson, and stops one that eats memory", async (t) => {
  const run = await compare([
    "ladder",
    "--quick",
    "--rounds=1",
    "--reader=pv-C",
    "--csv=r.csv",
    ...(FULL ? [] : ["--duration=0.1", "--only=03 node,06 node,07,09,13"]),
  ]);
  t.equal(run.status, 0);
  const rows = csvParse(run.read("r.csv"));
  t.equal(rows.length, FULL ? 28 : 6);
  for (const { name, state, reason, ratio } of rows.slice(0, -1)) {
    if (state === "stopped") t.match(`${name}: ${reason}`, /^0[123].*(320 MiB cap|its lesson)/);
    else if (state === "skipped") t.match(`${name}: ${reason}`, /^09.*JSR/);
    else t.ok(ratio > 0, name);
  }
  t.match(run.stdout, "06-readable-cached (in 2017: 0.58x)");
  const stalled = await compare(["backpressure", "--watch=03", "--only=node", "--duration=40"]);
  t.match(
    stalled.stdout,
    /program +queues.*same\s+buffer many times.*reader +-\nprogram +at memory cap/s,
  );
});
