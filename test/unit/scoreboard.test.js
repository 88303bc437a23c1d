// The shootout's scoreboard: what it says of given speeds, and where a default run spends its rounds.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { present } from "../../bench/suites/shootout/present.js";
import { simulate } from "../support/fake-executor.js";
import { caseOf, runOf, throughput } from "../support/made-up-runs.js";
import { ROOT } from "../support/project.js";

const speeds = (table) => (command) =>
  Object.entries(table).find(([pattern]) => new RegExp(pattern).test(command))?.[1] ?? 1;
const USUAL = {
  "^bun .*console-log": 0.002,
  "console-log": 0.001,
  "deno.*native": 4,
  "sync|native": 2,
  "/yes": 24,
};
const OLD_GNU = () => ({ name: "GNU yes", path: "yes", version: "9.1" });
const WITHOUT_PV = {
  findReaders: () => ({
    readers: ["built-in", "drain"].map((name) => ({ name, argv: [name] })),
    software: [],
    notes: ["pv is not installed."],
  }),
};

const textOf = (run) => toTerminal(present(run), { colour: false });
/** The rows of the scoreboard, with one space between their words. */
const rowsIn = (text) =>
  text.match(/^.*, (\wiB\/s|ms|MiB) .*/gm).map((row) => row.trim().replace(/ +/g, " "));
const fitsScreen = (text) => text.trimEnd().split("\n").length <= 30 && !/^.{81}/mu.test(text);

t.test("the default report is three sentences and a scoreboard", async (t) => {
  const { document, text } = await simulate([], { speedOf: speeds(USUAL), findGnu: OLD_GNU });
  t.strictSame(document.verdict, [
    "Bun is the best runtime at console.log; Deno wins at streams.",
    "Writing in bulk, with zero-copy through FFI, the runtimes draw, and each is at least 24 times as fast as GNU yes 9.1.",
    "GNU yes 9.1 is an easy rival, because zero-copy came only in 9.11.",
  ]);
  t.match(text, /^.*\n\nBun is the best/, "the sentences come first");
  t.match(text, /^ +Node +Deno +Bun +GNU yes +Best\n +1.0.0 +1.0.0 +1.0.0 +9.1 +runtime\n/m);
  t.strictSame(rowsIn(text), [
    "console.log, MiB/s 1.0 1.0 2.0 - Bun",
    "Own stream API, GiB/s 2.0 4.0 2.0 1.0 Deno",
    "Blocking writes, GiB/s 2.0 2.0 2.0 1.0 draw",
    "Zero-copy, GiB/s 24 24 24 1.0 draw",
    "when pv reads it, GiB/s 24 24 24 1.0 draw",
    "Start-up, ms 4.2 4.2 4.2 100 draw",
    "Peak memory, MiB 32 32 32 32 draw",
  ]);
  t.ok(fitsScreen(text));
  t.match(toTerminal(document, { colour: false, full: true }), /Through drain.*deno zero-copy/s);
});

t.test("the default engine gives the last four rows", async (t) => {
  for (const args of [[], ["--rounds=3"]]) {
    const { text } = await simulate(args, { speedOf: speeds({ "zero-copy": 50, ...USUAL }) });
    t.match(rowsIn(text).slice(3, 6), [/GiB\/s 24 24 24 /, /GiB\/s 24 24 24 /, /ms 4.2 4.2 4.2 /]);
  }
});

t.test("a result says no more than the samples show", async (t) => {
  /** Each runtime has its speeds, and a `*` in its name if it waited for the reader. */
  function resultOf(runtimes, group = "sync") {
    const cases = Object.entries(runtimes).map(([name, rates]) => {
      const runtime = name.replace("*", "");
      const label = { name, runtime, group, condition: "pv", facts: { reader: "pv" } };
      return caseOf(label, rates, (rate) => throughput(rate, { readerBound: name !== runtime }));
    });
    return rowsIn(textOf(runOf("shootout", cases)))[0].replace(/.*\d /, "");
  }
  const steady = (rate) => [rate, rate * 1.01, rate * 0.99];
  const [slow, fast, wild] = [steady(2), steady(3), [1, 3, 6]];
  t.equal(resultOf({ node: slow, deno: slow, bun: fast }), "Bun");
  t.equal(resultOf({ node: fast, deno: fast, bun: fast }), "draw");
  t.equal(resultOf({ node: fast, deno: slow, bun: fast }), "Node and Bun draw");
  t.equal(resultOf({ node: wild, deno: slow, bun: fast }), "too close to call");
  t.equal(resultOf({ node: [1], deno: [2], bun: [9] }), "too close to call");
  t.equal(resultOf({ "node*": slow, "deno*": slow, "bun*": fast }), "draw*");
  t.equal(resultOf({ node: slow, "deno*": steady(2.5), "bun*": fast }), "Deno and Bun draw*");
  t.equal(resultOf({ node: wild, "deno*": slow, "bun*": fast }), "too close to call");
  t.equal(resultOf({ "node*": slow, "deno*": slow, "bun*": fast }, "console.log"), "Bun");
});

t.test("a winner's figure never looks level with another's", async (t) => {
  const { text } = await simulate(["--only=sync"], {
    speedOf: speeds({ "^bun ": 10.4, "/yes": 10 }),
  });
  t.equal(rowsIn(text)[0], "Blocking writes, GiB/s 10.0 10.0 10.4 1.00 Bun");
});

t.test("the rows that one reader timed share a unit", async (t) => {
  const { text } = await simulate([], {
    speedOf: speeds({ "^yes|/yes$": 0.5, "sync|native": 0.5, "/yes": 24 }),
  });
  t.match(rowsIn(text).slice(1, 4), [/API, GiB\/s 0.50/, /writes, GiB\/s 0.50/, /, GiB\/s 24/]);
});

t.test("a claim about one destination names it", async (t) => {
  const { text } = await simulate(["--only=auto", "--to=socket,tcp"], { speedOf: speeds(USUAL) });
  t.match(text.replaceAll("\n", " "), "Through a Unix socket, the runtimes draw");
  t.match(text, "through FFI");
  t.notMatch(text, "Timed through");
});

t.test("the report fits in 30 lines, whatever it has to warn of", async (t) => {
  // One runtime is far ahead, one far behind, and one noisy.
  const steady = speeds({ "^node ": 900, "^deno ": 0.01 });
  const calls = new Map();
  const { text, document } = await simulate(["--add=uutils=uu", "--add=busybox=bb"], {
    speedOf(command, { log }) {
      const key = `${log.at(-1).what} ${command}`;
      calls.set(key, (calls.get(key) ?? 0) + 1);
      if (command.includes("deno/yes.ts --engine=sync")) throw new Error("boom");
      return steady(command) * (command.includes("bun") ? 2 ** ((calls.get(key) % 4) - 1.5) : 1);
    },
    findGnu: OLD_GNU,
    watchLoad: () => () => ({ before: 0.5, stolen: 0.2 }),
  });
  t.match(
    text,
    /easy\s+rival.*Blocking writes.* failed .*deno sync failed: boom.*50% busy.*hypervisor/s,
  );
  t.ok(fitsScreen(text), text);
  t.equal(document.verdict.length, 3);
});

t.test("--runtime and --add each add a column, and a rival is named", async (t) => {
  const { text, document } = await simulate(["--add=uutils=uu"], {
    speedOf: speeds({ uu: 168, "^new ": 24, "/yes": 12 }),
    findRuntimes: () => [
      { name: "node", kind: "node", path: "node", version: "20.20.2" },
      { name: "next", kind: "node", path: "new", version: "26.10.0" },
    ],
  });
  t.match(text, /^ +Node +next +GNU yes +uutils +Best\n +20.20.2 +26.10.0 +9.11 +runtime\n/m);
  t.equal(rowsIn(text)[3], "Zero-copy, GiB/s 12 24 1.0 168 next");
  t.match(
    document.verdict[1],
    "both runtimes are at least 12 times as fast as GNU yes 9.11; uutils is at least 7.0 times as fast as both runtimes.",
  );
});

t.test("columns that do not fit go into a second table", async (t) => {
  const names = ["alpha", "bravo", "charlie", "delta", "a-very-long-name-for-a-program", "echo"];
  const { text } = await simulate(names.map((name) => `--add=${name}=x`));
  t.notMatch(text, /^.{81}/mu);
  t.match(text, /Best\n.*a-very-long-nam… +echo\n/s);
  t.equal(text.match(/^Blocking writes/gm).length, 1);
});

t.test("a row is called zero-copy only where zero-copy works", async (t) => {
  const { results } = await simulate([]);
  for (const result of results.cases.filter(({ name }) => name === "node zero-copy"))
    Object.assign(result, { state: "skipped", reason: "koffi is missing", samples: [] });
  t.match(textOf(results), /^Default engine, .*^Skipped node zero-copy: koffi is missing/ms);
  t.notMatch(textOf(results), /^Zero-copy|with zero-copy/m);
});

t.test("the default run spends its rounds on the scoreboard", async (t) => {
  const manual = readFileSync(join(ROOT, "docs/shootout.md"), "utf8").replaceAll("\n", " ");
  const [, withPv, withoutPv] = /(\d+) rounds with pv, and (\d+) without/.exec(manual);
  // The last release took these numbers of streams, start-ups and checks.
  for (const [machine, rounds, shown, before] of [
    [{}, withPv, 17, [178, 91, 13]],
    [WITHOUT_PV, withoutPv, 13, [122, 117, 13]],
  ]) {
    const { results, log } = await simulate([], machine);
    const streams = results.cases.filter(({ facts }) => facts.reader);
    const withRounds = (count) => streams.filter(({ samples }) => samples.length === count).length;
    t.strictSame([withRounds(Number(rounds)), withRounds(1)], [shown, streams.length - shown]);
    const counts = ["throughput", "start-up", "check"].map(
      (kind) => log.filter(({ what }) => what === kind).length,
    );
    const seconds = ([samples, starts, checks]) => 0.6 * samples + 0.07 * starts + 0.5 * checks;
    t.ok(seconds(counts) <= seconds(before), `${counts}`);
  }
});

t.test("the stand-in for pv is named in plain words, and warned of once", async (t) => {
  const { text, notices, document } = await simulate([], WITHOUT_PV);
  t.equal([...notices, text].join().match(/pv is not installed/g).length, 1);
  t.match(text, "Timed through a stand-in for pv.");
  t.notMatch(toTerminal(document, { colour: false, full: true }), /hrough built-in/);
});

t.test("a saved run is shown with the rows that it has", async (t) => {
  const { results } = await openResults(join(ROOT, "test/saved/shootout-v1.json"));
  const namesIn = (run) => rowsIn(textOf(run)).map((row) => row.split(",")[0]);
  t.strictSame(namesIn(results), [
    ...["Own stream API", "Blocking writes", "Zero-copy", "when pv reads it"],
    ...["Start-up", "Peak memory"],
  ]);

  const uneven = (await simulate(["--rounds=4"], { speedOf: speeds({ "zero-copy": 50 }) })).results;
  for (const one of uneven.cases) if (one.group === "auto") one.samples.length = 2;
  t.match(
    rowsIn(textOf(uneven))[3],
    "Zero-copy, GiB/s 50 50 50",
    "by the engine that had the rounds",
  );
  t.match((await simulate(["--reader=pv,drain"])).text, /^Through drain, /m, "or was asked for");
});
