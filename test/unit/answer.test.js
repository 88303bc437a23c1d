// The short report: what it says of given speeds, and where a default run spends its rounds.
import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { SUITES } from "../../bench/suites/index.js";
import { simulate } from "../support/fake-executor.js";
import { caseOf, runOf, throughput } from "../support/made-up-runs.js";
import { ROOT } from "../support/project.js";

const speeds = (table) => (command) =>
  Object.entries(table).find(([pattern]) => new RegExp(pattern).test(command))?.[1] ?? 1;
const USUAL = { "bun.*native": 3, "node.*native": 2, sync: 2, native: 0.5, "/yes": 24 };
const OLD_GNU = () => ({ name: "GNU yes", path: "yes", version: "9.1" });

const present = async (run) => (await SUITES.get(run.benchmark).loadPresenter()).present(run);
const inFull = (document) => toTerminal(document, { colour: false, full: true });
const saved = async (name) => (await openResults(join(ROOT, `test/saved/${name}-v1.json`))).results;
const race = (times) =>
  present(
    runOf(
      "race",
      Object.entries(times).map(([name, own]) =>
        caseOf({ name }, own, (seconds) => ({ seconds, bytes: 1, writerCpu: 0 })),
      ),
    ),
  );

t.test("the default run shows the method", async (t) => {
  const { document, text } = await simulate([], { speedOf: speeds(USUAL), findGnu: OLD_GNU });
  t.strictSame(document.verdict, [
    "Through pv, zero-copy ran at least 24 times as fast as GNU yes 9.1.",
    "Through pv -C, zero-copy ran at least 24 times as fast as GNU yes 9.1.",
    "Through pv with zero-copy, Node, Deno and Bun tied at about 24 GiB/s.",
    "Through pv with blocking writes, Node, Deno and Bun tied at about 2 GiB/s.",
  ]);
  t.match(
    text,
    /^Zero-copy.*FFI\n {2}Node .*\n {2}Deno .*\n {2}Bun .*\nPlain blocking writes\n(.*\n){3}Each runtime's own stream API\n {2}Node Readable /m,
  );
  t.match(
    text,
    /pv never reads the bytes.*pv -C copies every byte.*Deno's hands each write to a thread/s,
  );
  t.equal(text.match(/[█-▏][█-▏▒─]*/g).length, 20, "has a bar for each row and reader");
  t.notMatch(inFull(document), /stream APIs, /, "does not rank the runtimes by their stream APIs");
  t.match(inFull(document), /Through drain.*deno auto/s);

  const { panels, bars } = document.lead;
  t.strictSame(
    panels.map(({ note }) => note),
    ["never reads the bytes", "copies every byte"],
  );
  t.equal(bars.filter(({ range }) => range).length, 20, "every bar of the card has an interval");
  const coloured = toTerminal(document, { colour: true }).replaceAll("\x1b", "");
  const coloursOf = (name) =>
    new Set(coloured.match(new RegExp(`(?<=^  ${name}.*\\[)3\\dm`, "gm")));
  t.strictSame(
    ["Node", "Deno", "Bun"].flatMap((name) => [...coloursOf(name)]),
    ["34m", "33m", "32m"],
  );
});

t.test("the default run fits in 40 lines, whatever it has to warn of", async (t) => {
  // Each runtime gets a sentence of its own: one is far ahead, one far behind and one noisy.
  const steady = speeds({ "node.*zero": 900, "deno.*zero": 0.01 });
  const calls = new Map();
  const { text } = await simulate([], {
    speedOf(command, { log }) {
      const key = `${log.at(-1).what} ${command}`;
      calls.set(key, (calls.get(key) ?? 0) + 1);
      return steady(command) * (command.includes("bun") ? 2 ** ((calls.get(key) % 4) - 1.5) : 1);
    },
    findGnu: OLD_GNU,
    watchLoad: () => () => ({ before: 0.5, stolen: 0.2 }),
  });
  t.match(text, /50% busy.*hypervisor.*predates zero-copy/s);
  t.ok(text.trimEnd().split("\n").length <= 40);
  t.notMatch(text, /^.{81}/mu);
});

t.test("the default run spends its rounds on the rows that it shows", async (t) => {
  const { results, document } = await simulate([]);
  const streams = results.cases.filter(({ facts }) => facts.reader);
  const withRounds = (count) => streams.filter(({ samples }) => samples.length === count);
  t.strictSame([streams.length, document.records.length], [39, 39], "and still exports every case");
  t.strictSame([withRounds(7).length, withRounds(2).length], [20, 19]);
  // The last release took 176 throughput samples of 0.6 s, and 124 start-ups of 0.07 s.
  const seconds = ({ facts, samples }) => samples.length * (facts.reader ? 0.6 : 0.07);
  t.ok(results.cases.reduce((sum, one) => sum + seconds(one), 0) <= 176 * 0.6 + 124 * 0.07);
  t.equal(
    new Set(withRounds(2).map(({ samples }) => samples.map(({ round }) => round).join())).size,
    1,
    "the other rows share their rounds, so that they pair up",
  );
});

t.test("an added contender gets the full rounds, and is named if it wins", async (t) => {
  const { results, document } = await simulate(["--add=uutils=uu"], {
    speedOf: speeds({ uu: 168, "bun.*zero-copy": 24, "/yes": 12 }),
  });
  const added = results.cases.find(
    ({ name, condition }) => name === "uutils" && condition === "pv",
  );
  t.equal(added.samples.length, results.settings.rounds);
  t.strictSame(document.verdict.slice(0, 2), [
    "Through pv, zero-copy ran at least 12 times as fast as GNU yes 9.11.",
    "Through pv, uutils ran at least 7.0 times as fast as zero-copy.",
  ]);
});

t.test("an earlier release's default run is shown by the rows that had the rounds", async (t) => {
  const { results } = await simulate(["--rounds=4"]);
  for (const one of results.cases) if (one.group === "zero-copy") one.samples.length = 2;
  t.match((await present(results)).verdict[0], "Through pv, the default engine tied with GNU yes");
});

t.test("the answer never rests on rows that had few rounds", async (t) => {
  const { results, document } = await simulate([], {
    speedOf: speeds({ "yes.[jt]s$": 30, ...USUAL }),
  });
  t.match(inFull(document), "node auto, deno auto and bun auto had at most 2 rounds");
  t.notMatch(inFull(document), "Through pv, the default engine");
  const cases = results.cases.filter(({ runtime }) => ["", "bun"].includes(runtime));
  t.notMatch((await present({ ...results, cases })).verdict.join(), "default engine");
});

t.test("a stream API has one name, whatever its runtime is called", async (t) => {
  const { text } = await simulate(["--quick", "--only=native"], {
    findRuntimes: () =>
      ["node", "node26"].map((name) => ({ name, kind: "node", path: name, version: "1" })),
  });
  t.match(text, /Node Readable .*\n +node26 Readable /);
});

t.test("no leader is named among writers that all wait for the reader", async (t) => {
  const ports = Object.entries({ node: 117, deno: 134, bun: 117 }).map(([runtime, speed]) =>
    caseOf(
      { name: runtime, runtime, group: "zero-copy", condition: "pv", facts: { reader: "pv" } },
      [speed, speed],
      (rate) => throughput(rate, { readerBound: true }),
    ),
  );
  t.strictSame((await present(runOf("shootout", ports))).verdict, [
    "Through pv with zero-copy, the reader limited Node, Deno and Bun, so they cannot be ranked.",
  ]);
});

t.test("an unclear ratio is not called a tie", async (t) => {
  const document = await race({ a: [1.2, 0.85], b: [0.8, 0.826] });
  t.match(inFull(document), "unclear 1.24x");
  t.equal(document.verdict[0], "The run was too noisy to pick the fastest of a and b.");
});

t.test("a steady row is not left out from among noisy ones", async (t) => {
  const times = { a: [0.39, 0.39], b: [0.3, 0.9], c: [0.4, 1], d: [0.5, 1.2], e: [0.903, 0.903] };
  const { verdict } = await race({ ...times, f: [0.6, 1.5], g: [3, 3] });
  t.strictSame(verdict.slice(0, 2), [
    "The run was too noisy to pick the fastest of the top 6 programs.",
    "a ran at least 7.6 times as fast as g.",
  ]);
});

t.test("nothing is claimed from one round", async (t) => {
  const { document } = await simulate(["--rounds=1"], {
    speedOf: speeds({ "bun/yes": 8, "deno/yes": 4 }),
  });
  t.strictSame(document.verdict, [
    "One round cannot show which is faster: a comparison needs --rounds 2 or more.",
  ]);
  t.notMatch(inFull(document), /was the fastest|times as fast/);
});

t.test("a race names its scripts without their folders", async (t) => {
  const cases = ["old", "new"].map((script, i) => {
    const group = `/a/long/path/${script}.js`;
    const label = { name: `${group} on bun`, group, runtime: "bun" };
    return caseOf(label, [2 - i, 2 - i], (seconds) => ({ seconds, bytes: 1, writerCpu: 0 }));
  });
  const { verdict, lead } = await present(runOf("race", cases));
  t.equal(verdict[1], "new.js on Bun ran at least 2.0 times as fast as old.js on Bun.");
  t.notMatch(JSON.stringify(lead), "/a/long");
});

t.test("the ladder's card says why each bar is missing", async (t) => {
  const { lead, key, verdict } = await present(await saved("ladder"));
  const textsOf = (lesson) =>
    lead.bars.filter(({ label }) => label.startsWith(lesson)).map(({ text }) => text);
  t.equal(textsOf("3.")[0], "stopped");
  t.match(textsOf("13."), ["–", "–", /^\d/]);
  t.match(key.join(), /Marked as skipped: .*@std/);
  t.match(lead.caption, "A dash means that the lesson was not run");
  t.notMatch(verdict.join(), "fastest");
});

t.test("lines sets the library beside its rivals, and says what a failure was", async (t) => {
  const timed = (rate) => ({ seconds: 1 / rate, bytes: 1, writerCpu: 0 });
  const method = (group, runtime, rates, { damage = [], condition = "CSV" } = {}) => {
    const name = runtime ? `${group} on ${runtime}` : group;
    return caseOf({ name, group, runtime, condition, facts: { lines: 1e6, damage } }, rates, timed);
  };
  const nonBlocking = { damage: ["fails-when-non-blocking"] };
  const filter = { condition: "filter" };
  const document = await present(
    runOf("lines", [
      method("C printf", "", [8, 8], nonBlocking),
      ...["node", "deno"].flatMap((runtime) => [
        method("console.log", runtime, [0.2, 0.2]),
        method("joined by hand", runtime, [5, 5], nonBlocking),
        method("yes-ports/stdout template", runtime, runtime === "node" ? [12, 12] : [8, 10]),
      ]),
      method("readline and console.log", "node", [0.5, 0.5], filter),
      method("yes-ports/stdin", "node", [4, 4], filter),
    ]),
  );
  t.strictSame(document.verdict, [
    "Printing CSV with console.log, Node and Deno tied at about 200k lines a second.",
    "On each runtime, the library's template ran at least 10 times as fast as console.log.",
    "On Node, the library's template ran at least 2.4 times as fast as joining by hand.",
    "On Deno, the run was too noisy to rank the library's template against joining by hand.",
    "On Node, the library's template ran at least 1.5 times as fast as C printf.",
    "On Deno, the run was too noisy to rank the library's template against C printf.",
  ]);
  t.ok(document.lead.bars.some(({ group }) => group === "joined by hand"));
  t.match(
    toTerminal(document, { colour: false }),
    /slow or non-blocking.*C printf .*fails if non-blocking.*Numbering lines in a filter/s,
  );
  t.match(inFull(document), "the library ran at least 8.0 times as fast as readline and");
  t.equal(document.records[0].hard_readers, "fails", "the released column keeps its word");
});

t.test("a failure outside the short table is still shown", async (t) => {
  const { text } = await simulate(["--quick"], {
    speedOf(command) {
      if (/deno\/yes.ts$/.test(command)) throw new Error("boom");
      return 1;
    },
  });
  t.match(text, "deno auto failed: boom");
});

t.test("a slower start is said to be slower", async (t) => {
  const { document } = await simulate(["--quick"], { speedOf: speeds({ "/yes": 0.0115 }) });
  t.match(inFull(document), /8.70 s +87.0x slower/);
});
