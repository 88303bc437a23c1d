// Needs Linux: FFI, and script for a terminal
// Runs alone in a full run: the matrix and the ladder run several programs up to their caps
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { compare, onTerminal, startCompare } from "../support/compare.js";
import { QUEUEING_ENDS } from "../support/ladder.js";
import { needs } from "../support/needs.js";
import { NODE20, ROOT, scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { until } from "../support/shell.js";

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
t.test("the matrix", needs("script"), async (t) => {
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
  for (const { samples } of run.json("r.json").cases)
    t.strictSame(Object.keys(samples[0]).sort(), ["detail", "round", "verdict"]);
  t.match(run.read("r.html"), /<td class="bad">✗ queues/);
});

t.test("--watch prints a lane for each runtime, even without a terminal", async (t) => {
  const run = startCompare(["backpressure", "--watch=4", "--duration=60"], { node: NODE20 });
  const lane = (start) => `${start}.*\\[█+\\] +STALLED\n +loop \\w+ .* 64 KiB full +0 bytes`;
  const lanes = new RegExp(["node waiting", "deno blocked", "bun  waiting"].map(lane).join("[^]*"));
  await until(() => lanes.test(run.stdout), "the three lanes");
  run.child.kill("SIGINT");
  t.match(await run.ended, { status: 130, stdout: /^Lesson 4: the reader stalls/ });
  t.notMatch(run.stdout, /^.{81,}/mu);
  t.strictSame(run.leftovers(), []);
});

const TERMINAL = needs("script");

t.test("--watch stalls, resumes and leaves by itself", TERMINAL, async (t) => {
  const { status, stdout } = await onTerminal(["backpressure", "--watch=4", "--quick"]);
  t.equal(status, 0);
  t.match(stdout, /STALLED.*reading.*gone/s);
  t.match(stdout, "In a stall: node waits, deno blocks, bun waits.");
  t.ok(stdout.split("F\x1b[J").length > 2, "redrawn in place");
});

/**
 * Runs --watch on a terminal. Each step is a pattern to wait for on the screen, and a key to press.
 * The pattern must describe a screen that lasts until that key, because a passing one can be missed.
 */
async function withKeys(words, steps, size = "cols 80 rows 24") {
  const run = startCompare(["backpressure", ...words], {
    script: `mkfifo keys; SHELL=$BASH script -qfec "stty ${size}; $(printf "%q " "$@")" /dev/null <>keys`,
  });
  const screen = () => run.stdout.slice(run.stdout.lastIndexOf("[J") + 1).replaceAll("\r\n", " ");
  for (const [pattern, key] of steps) {
    await until(() => new RegExp(pattern).test(screen()), pattern).catch((error) => {
      run.stop();
      throw new Error(`${error.message}, on this screen: ${screen()}`);
    });
    writeFileSync(join(run.cwd, "keys"), key, { flag: "r+" });
  }
  const ended = await run.ended;
  if (run.leftovers().length > 0) throw new Error(`left behind: ${run.leftovers()}`);
  return ended;
}

t.test(
  "--watch tells a queue from a block, and obeys its keys, in 56 by 14",
  TERMINAL,
  async (t) => {
    const { status, stdout } = await withKeys(
      ["--watch=3"],
      [
        ["Nothing is running yet", "s"],
        ["node running.*[MG]iB. +64 KiB full.*deno blocked.*empty. +64 KiB full", "c"],
        ["gone.*gone.*gone", "n"],
        ["reading.*reading.*reading", "q"],
      ],
      "cols 56 rows 14",
    );
    t.equal(status, 0);
    t.match(stdout, /Nothing is running yet.*STALLED.*gone.*reading.*In a stall: node/s);
    // The last picture is followed by the report, which is not laid out for this width.
    const screens = stdout.split("F\x1b[J").slice(0, -1);
    const linesOf = (screen) => screen.split("\r\n").slice(0, -1);
    t.strictSame(
      screens.filter((screen) => linesOf(screen).length >= 14),
      [],
    );
    t.strictSame(
      screens.flatMap(linesOf).filter((line) => line.length >= 56),
      [],
    );
  },
);

// A screen of 14 rows drops these words when a note needs their room.
t.test("--watch says when it runs a program in slow motion", TERMINAL, async (t) => {
  const { status } = await withKeys(
    ["--watch=3", "--only=node"],
    [
      ["Nothing is running yet", "s"],
      ["node running.*[MG]iB. +64 KiB full.*slow motion", "q"],
    ],
  );
  t.equal(status, 0);
});

t.test(
  "--watch keeps a pipe full after its program has ended, until it is read",
  TERMINAL,
  async (t) => {
    const { status, stdout } = await withKeys(
      ["--watch=14", "--only=node"],
      [
        ["Nothing is running yet", "s"],
        ["327 KiB lost. +64 KiB full +0 bytes.*Every program has ended. Press r", "r"],
        ["Every program has ended. Press n", "q"],
      ],
    );
    t.equal(status, 0);
    t.match(
      stdout.split("F\x1b[J").at(-1),
      /node ended +x+·+ .* finished\s+status 0 +327 KiB lost\* +empty +64 KiB.*lost\s+334,465\*/s,
    );
  },
);

t.test(
  "--watch takes a student's file, and a key takes over from the script",
  TERMINAL,
  async (t) => {
    const run = await withKeys(
      [`--watch=${join(ROOT, "lessons/04-semi-async.js")}`, "--only=node", "--duration=60"],
      [
        ["node waiting", "r"],
        ["reading", "c"],
        ["crashed with", "q"],
      ],
    );
    t.match(run, { status: 0, stdout: /s stalls.*STALLED.*reading.*gone.*crashed/s });
    const lastScreen = run.stdout.split("F\x1b[J").at(-1);
    // The key can end the stall before there are enough samples for a verdict. Only the script waits for one.
    t.match(
      lastScreen,
      /node: crashed with Error: write EPIPE.*In a stall: node (waits|not seen)/s,
    );
    t.ok(lastScreen.split("\n").length <= 24, "the crash stays in view");
    const own = [
      "backpressure",
      `--watch=${join(ROOT, "lessons/exercises/1-report.js")}`,
      "--only=node",
      "--quick",
    ];
    t.match(await compare(own), { status: 0, stdout: /^1-report: the reader.*ended.*status 2/s });
  },
);

t.test("--watch shows a program that reaches the memory cap", TERMINAL, async (t) => {
  const hog = join(scratch(), "hog.mjs");
  // The program bounds itself too, in case the cap fails.
  const source = "for (let i = 0; i < 600; i++) process.stdout.write(Buffer.alloc(2 ** 20, 1));";
  writeFileSync(hog, `${source}\nsetTimeout(() => {}, 30_000);`);
  // A busy host needs many seconds to reach the cap, so the stall lasts until the program has ended.
  const run = await withKeys(
    [`--watch=${hog}`, "--only=node", "--duration=60"],
    [["node ended", "q"]],
  );
  t.match(run.stdout, /memory cap +\d+ MiB lost.*stopped at the\s+memory\s+cap.*node queues/s);
});

t.test("--watch names the guard when that ends a lesson", TERMINAL, async (t) => {
  const { stdout } = await withKeys(
    ["--watch=1", "--only=bun"],
    [
      ["Nothing is running yet", "s"],
      ["bun blocked", "c"],
      ["Every program has ended", "q"],
    ],
  );
  t.match(stdout.replaceAll(/\s+/g, " "), "It said: “Stopped by guard.js: the reader has left");
});

t.test("without Linux, the message says how to take the course", async (t) => {
  const env = { YES_PORTS_SYSTEM: "posix" };
  t.match(await compare(["backpressure", "--watch=18", "--quick"], { env }), {
    status: 1,
    stderr: /this needs Linux\. In the course, only round 4 needs it: open docs\/replay\.html/,
  });
});

t.test("the ladder runs every lesson, and stops one that eats memory", needs("pv"), async (t) => {
  // Lesson 9 asks a registry for its package. This one has none, whatever network the host has.
  const registry = createServer((_, response) => response.writeHead(404).end());
  await once(registry.listen(0, "127.0.0.1").unref(), "listening");
  const env = { JSR_URL: `http://127.0.0.1:${registry.address().port}` };
  const some = FULL ? [] : ["--duration=0.1", "--only=03 node,06 node,07,09,21"];
  const args = ["ladder", "--quick", "--rounds=1", "--reader=pv-C", "--csv=r.csv", ...some];
  const run = await compare(args, { env });
  t.equal(run.status, 0);
  const rows = csvParse(run.read("r.csv"));
  t.equal(rows.length, FULL ? 29 : 6);
  const stopped = new RegExp(`^0[123].*: (${Object.values(QUEUEING_ENDS).join("|")})$`);
  for (const { name, state, reason, ratio } of rows.slice(0, -1)) {
    if (state === "stopped") t.match(`${name}: ${reason}`, stopped);
    else if (state === "skipped") t.match(`${name}: ${reason}`, /^09.*JSR/);
    else t.ok(ratio > 0, name);
  }
  t.match(run.stdout, "06-readable-cached (in 2017: 0.58x)");
});
