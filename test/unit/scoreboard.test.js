// The shootout's scoreboard: what it says of given speeds, and where a default run spends its rounds.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { present } from "../../bench/suites/shootout/present.js";
import { simulate, speeds } from "../support/fake-executor.js";
import { caseOf, runOf, throughput } from "../support/made-up-runs.js";
import { ROOT } from "../support/project.js";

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

t.test("the default report is a short answer and a scoreboard", async (t) => {
  const { document, text } = await simulate([], { speedOf: speeds(USUAL), findGnu: OLD_GNU });
  t.strictSame(document.verdict, [
    "Deno.stdout.write was the fastest stream API, at 4 GiB/s.",
    "With zero-copy, each runtime ran at least 24 times as fast as GNU yes 9.1.",
    "GNU yes before 9.11 is an easy rival, because it has no zero-copy.",
    "Among the runtimes, Bun won at console.log.",
  ]);
  t.match(text, /^.*\n\nDeno.stdout.write was/, "the sentences come first");
  t.match(text, /^ +Node +Deno +Bun +GNU yes +Best\n +1.0.0 +1.0.0 +1.0.0 +9.1 +runtime\n/m);
  t.strictSame(rowsIn(text), [
    "Own stream API, GiB/s 2.0 4.0 2.0 1.0 Deno",
    "Blocking writes, GiB/s 2.0 2.0 2.0 1.0 draw",
    "Zero-copy, GiB/s 24 24 24 1.0 draw",
    "when pv reads it, GiB/s 24 24 24 1.0 draw",
    "console.log, MiB/s 1.0 1.0 2.0 - Bun",
    "Start-up, ms 4.2 4.2 4.2 100 draw",
    "Peak memory, MiB 32 32 32 32 draw",
  ]);
  t.ok(fitsScreen(text));
  t.match(toTerminal(document, { colour: false, full: true }), /Through drain.*deno zero-copy/s);
});

t.test("the default engine gives the rows of zero-copy and start-up", async (t) => {
  for (const args of [[], ["--rounds=3"]]) {
    const { text } = await simulate(args, { speedOf: speeds({ "zero-copy": 50, ...USUAL }) });
    t.match(rowsIn(text).slice(2, 6), [
      /s 24 24 24 /,
      /s 24 24 24 /,
      /^console/,
      /ms 4.2 4.2 4.2 /,
    ]);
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
    return rowsIn(textOf(runOf("shootout", cases)))
      .find((row) => !row.startsWith("Speed"))
      .replace(/.*\d /, "");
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
  t.match(rowsIn(text).slice(0, 3), [/API, GiB\/s 0.50/, /writes, GiB\/s 0.50/, /, GiB\/s 24/]);
});

t.test("a claim about one destination names it", async (t) => {
  const { text } = await simulate(["--only=auto", "--to=socket,tcp"], { speedOf: speeds(USUAL) });
  t.match(text.replaceAll("\n", " "), "Through a Unix socket, each runtime ran");
  t.match(text, "through FFI");
  t.notMatch(text, "Timed through");
});

t.test("the report fits in 30 lines, whatever it has to warn of", async (t) => {
  // One runtime is far ahead, one far behind, and one noisy.
  const steady = speeds({ "^node ": 900, "^deno ": 0.01 });
  const calls = new Map();
  const { text } = await simulate(["--add=uutils=uu", "--add=busybox=bb"], {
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
    /fastest\s+rival.*Blocking writes.* failed .*deno sync failed: boom.*50% busy.*hypervisor/s,
  );
  t.ok(fitsScreen(text), text);
});

t.test("the answer says which stream APIs are in front", async (t) => {
  const said = async (table) =>
    (await simulate([], { speedOf: speeds(table) })).document.verdict[0];
  t.equal(
    await said({ "deno.*native": 0.5 }),
    "Node Readable and Bun.write beat Deno.stdout.write.",
  );
  t.equal(
    await said({ native: 2 }),
    "Node Readable, Deno.stdout.write and Bun.write tied at about 2 GiB/s.",
  );
});

const WITH_PEERS = ["--add=gnu911=new/yes", "--add=uutils=uu/yes", "--add=C control=c"];
const PEERS = {
  findGnu: OLD_GNU,
  versionOfYes: (command) => ({ "new/yes": "(GNU 9.11)", "uu/yes": "0.12.0" })[command],
};

t.test("the one claim is against the fastest rival, and a control is no rival", async (t) => {
  const { text, document } = await simulate(WITH_PEERS, {
    ...PEERS,
    speedOf: speeds({ "-c new": 16, "-c uu": 12, "-c c": 20, ...USUAL }),
  });
  t.strictSame(
    document.verdict.filter((sentence) => / times |rival/.test(sentence)),
    [
      "With zero-copy, each runtime ran at least 1.5 times as fast as the fastest rival (GNU yes 9.11).",
    ],
  );
  t.strictSame(document.picture.sentences, document.verdict);
  t.match(text, /control.*Zero-copy, GiB\/s[^\n]* 20\b.*does not count as a rival/s);
  const [apis, zeroCopy] = document.lead.map(({ bars }) => bars.slice(3).map(({ label }) => label));
  t.strictSame(apis, ["GNU yes 9.1"], "the stream APIs stand beside plain writes");
  t.strictSame(zeroCopy, ["GNU yes 9.1", "GNU yes 9.11", "uutils 0.12.0"]);
});

t.test("a program is named for what it is, unless the run has it twice", async (t) => {
  const withNodes = (...versions) =>
    simulate(["--add=uutils=uu"], {
      speedOf: speeds({ uu: 168, "^next ": 24, "/yes": 12 }),
      findRuntimes: () =>
        ["node", "next"].map((name, i) => ({
          name,
          kind: "node",
          path: name,
          version: versions[i],
        })),
    });
  const { text, document } = await withNodes("20.20.2", "26.15.1");
  t.match(text, /^ +Node +Node +GNU yes +uutils +Best\n +20.20.2 +26.15.1 +9.11 +runtime\n/m);
  t.equal(rowsIn(text)[2], "Zero-copy, GiB/s 12 24 1.0 168 Node 26.15.1");
  t.strictSame(document.verdict.slice(0, 2), [
    "Readable (26.15.1) was the fastest stream API, at 24 GiB/s.",
    "With zero-copy, the fastest rival (uutils) ran at least 7.0 times as fast as each runtime.",
  ]);
  t.match(document.lead[1].bars, [{ label: "Node 20.20.2" }, { label: "Node 26.15.1" }]);
  const twice = await withNodes("26.15.1", "26.15.1");
  t.match(twice.document.lead[1].bars, [{ label: "Node 26.15.1" }, { label: "next 26.15.1" }]);
  t.match(twice.document.lead[0].bars, [{ label: "Node Readable" }, { label: /\(next\)$/ }]);
});

t.test("pv discards the bytes unread only on Linux", async (t) => {
  const { results } = await simulate(["--quick"]);
  const saysUnread = (system) =>
    /unread|never reads/.test(
      JSON.stringify(present({ ...results, machine: { ...results.machine, system } })),
    );
  t.strictSame(["Linux 6.1", "Darwin 25.0"].map(saysUnread), [true, false]);
});

t.test("a Node that is an unfair match is warned of in the report", async (t) => {
  const node = {
    name: "node",
    kind: "node",
    path: "node",
    version: "20.0.0",
    caution: "It is old.",
  };
  t.match(
    (await simulate(["--quick"], { findRuntimes: () => [node] })).text,
    "Warning: It is old.",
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
    for (const { name, samples } of streams.filter(
      ({ group, condition }) => group === "native" && condition === streams[0].condition,
    ))
      t.equal(samples.length, Number(rounds), name);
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
    rowsIn(textOf(uneven))[2],
    "Zero-copy, GiB/s 50 50 50",
    "by the engine that had the rounds",
  );
  t.match((await simulate(["--reader=pv,drain"])).text, /^Through drain, /m, "or was asked for");
});
