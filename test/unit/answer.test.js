// The short report: what it says of given speeds, and where a default run spends its rounds.
import t from "tap";
import { toTerminal } from "../../bench/report/terminal.js";
import { simulate } from "../support/fake-executor.js";

const speeds = (table) => (command) =>
  Object.entries(table).find(([pattern]) => new RegExp(pattern).test(command))?.[1] ?? 1;
const USUAL = { "bun.*native": 3, "node.*native": 2, sync: 2, native: 0.5, "/yes": 24 };
const answerOf = async (args, table) =>
  (await simulate(args, { speedOf: speeds(table) })).document.verdict;

t.test("the default run", async (t) => {
  const { results, document, text } = await simulate([], {
    speedOf: speeds(USUAL),
    findGnu: () => ({ name: "GNU yes", path: "yes", version: "9.1" }),
    watchLoad: () => () => ({ before: 0.5, stolen: 0.2 }),
  });
  t.same(document.verdict, [
    "Through pv, all three runtimes tie at about 24 GiB/s: 24 times as fast as GNU yes 9.1.",
    "With their own APIs, Bun leads, at 3 GiB/s.",
    "Node, Deno and Bun start in 4.2 ms.",
  ]);
  t.ok(text.split("\n").length <= 40, "is short, with every warning");
  t.match(text, /50% busy.*predates zero-copy/s);
  t.equal(text.match(/[█-▏]$/gm).length, 7, "has seven bars");
  t.match(toTerminal(document, { colour: false, full: true }), /Through drain.*deno zero-copy/s);

  const streams = results.cases.filter(({ facts }) => facts.reader);
  const rounds = (count) => streams.filter(({ samples }) => samples.length === count);
  t.same([streams.length, document.records.length], [39, 39], "measures and exports every case");
  t.same([rounds(16).length, rounds(2).length], [7, 32], "in fewer samples than 5 rounds of each");
  t.same(
    new Set(rounds(2).map(({ samples }) => samples.map(({ round }) => round).join())),
    new Set(["0,8"]),
    "and the others share their rounds, so that they pair up",
  );
});

t.test("an added contender gets the full rounds, and is named if it wins", async (t) => {
  const { results, document } = await simulate(["--add=uutils=uu"], {
    speedOf: speeds({ uu: 168, "bun.*yes.ts$": 24, "/yes": 12 }),
  });
  const added = results.cases.find(
    ({ name, condition }) => name === "uutils" && condition === "pv",
  );
  t.equal(added.samples.length, 16);
  t.equal(
    document.verdict[0],
    "Through pv, uutils leads, at 170 GiB/s: 7 times as fast as Bun and 170 times GNU yes 9.11.",
  );
});

t.test("a lead is not claimed beyond the samples", async (t) => {
  const table = { "bun/yes": 8, "deno/yes": 4 };
  t.match(await answerOf(["--rounds=1"], table), [/Bun led in a single round, at 8 GiB/]);
  const { document } = await simulate(
    ["--rounds=2", "--only==bun auto,=deno auto", "--reader=pv"],
    {
      // Each of the two is a fifth ahead of the other in one round.
      speedOf(command, { log }) {
        const own = log.filter((step) => step.what === "throughput" && step.command === command);
        return command.includes("/yes")
          ? 20 * 1.2 ** ((own.length + command.includes("bun")) % 2)
          : 1;
      },
    },
  );
  t.match(document.verdict[0], /Deno.* Bun.* roughly tie/);
  const far = await simulate(["--rounds=2", "--only==bun auto", "--reader=pv"], {
    speedOf(command, { log }) {
      const own = log.filter((step) => step.what === "throughput" && step.command === command);
      return command.includes("bun") && own.length === 2 ? 36 : 4;
    },
  });
  t.match(far.document.verdict[0], "Bun and GNU yes 9.11 are too noisy to rank, at 4 to 12 GiB/s");
});

t.test("a failure outside the small table is still shown", async (t) => {
  const { text } = await simulate(["--quick"], {
    speedOf(command) {
      if (/deno.*sync/.test(command)) throw new Error("boom");
      return 1;
    },
  });
  t.match(text, "deno sync failed: boom");
});

t.test("a slower start is said to be slower", async (t) => {
  const { document } = await simulate(["--quick"], { speedOf: speeds({ "/yes": 0.0115 }) });
  t.match(toTerminal(document, { colour: false, full: true }), /8.70 s +87.0x slower/);
});
