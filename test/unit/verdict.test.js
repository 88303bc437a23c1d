// What a report concludes from given samples.
import t from "tap";
import { presentDiff } from "../../bench/report/diff.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { diffRuns } from "../../bench/results/diff.js";
import { callOf, unpairedRatio } from "../../bench/results/statistics.js";
import { ratesOf } from "../../bench/suites/shootout/present.js";
import { simulate } from "../support/fake-executor.js";

const SPEEDS = { "bun/yes": 8, "deno/yes": 4, "node/yes": 2 };
const speedOf = (command) =>
  Object.entries(SPEEDS).find(([port]) => command.includes(port))?.[1] ?? 1;

t.test("a tie needs a narrow interval", async (t) => {
  const calls = [[0.95, 1.08], [0.2, 1.2], [1.02, 1.06], [0.5, 0.9], undefined].map((interval) =>
    callOf({ value: interval?.[0] ?? 1, interval }),
  );
  t.strictSame(calls, ["tie", "unclear", "faster", "slower", "one round"]);
});

t.test(
  "the answer names the fastest runtime and GNU's version, and gives the start-up times",
  async (t) => {
    const findGnu = () => ({ name: "GNU yes", path: "yes", version: "9.1" });
    const { document, text, notices } = await simulate(["--quick", "--only=sync"], {
      speedOf,
      findGnu,
    });
    t.strictSame(document.verdict, [
      "With blocking writes, each runtime ran at least 2.0 times as fast as GNU yes 9.1.",
      "Among the runtimes, Bun won at blocking writes and start-up.",
    ]);
    t.match(text, /^Start-up, ms +50 +25 +13 +100 +Bun$/m);
    t.match(notices, [/^This will take about \d+ seconds/]);
  },
);

t.test("a shown ratio is the quotient of the shown speeds", async (t) => {
  let calls = 0;
  const { document } = await simulate(["--quick", "--only==bun auto"], {
    speedOf: (command) => speedOf(command) * (2 + (++calls % 5) ** 2),
  });
  const [, base, speed, ratio] =
    /^GNU yes +~?([\d.]+) GiB.*?^bun auto +~?([\d.]+) GiB\/s +\D*([\d.]+)x/ms.exec(
      toTerminal(document, { colour: false, full: true }),
    );
  t.ok(Math.abs(speed / base / ratio - 1) < 0.015, `${speed} / ${base} is ${ratio}`);
});

t.test("warnings come before the run, and any name is text", async (t) => {
  const { notices, text } = await simulate(
    ["--quick", "--add=Go=go", "--add=constructor=c", "--only==constructor"],
    {
      watchLoad: () => () => ({ before: 0.5, stolen: 0 }),
    },
  );
  t.match(notices, [/Go was given with --add, but --only leaves it out/, /50% busy/]);
  t.notMatch(text, /undefined|NaN|function|node|deno/);
});

t.test("--fail-below does not judge the cases that a default run samples only once", async (t) => {
  const { results: before } = await simulate([]);
  const { results: after } = await simulate([], {
    speedOf: (command) => (/bun.*(sync|zero)/.test(command) ? 0.5 : 1),
  });
  t.strictSame(
    diffRuns(before, after, ratesOf, 0.9)
      .filter(({ fails }) => fails)
      .map((change) => `${change.case.name}, ${change.case.condition}`),
    ["bun sync, pv"],
  );
});

t.test("diff", async (t) => {
  // Welch by hand: the base-2 logs differ by 1 with variance 1/3 + 1/3, and t with 4 degrees is 2.776.
  t.strictSame(
    unpairedRatio([2, 4, 8], [1, 2, 4]).interval.map((x) => x.toPrecision(3)),
    ["0.416", "9.63"],
  );
  const run = async (only, slow) =>
    (
      await simulate(["--quick", "--rounds=3", only], {
        speedOf: (command) => (slow && command.includes("bun/") ? 0.5 : 1),
      })
    ).results;
  const [before, after] = [
    await run("--only=sync"),
    await run("--only=bun sync,node sync,node auto", true),
  ];
  after.software[0] = { name: "GNU yes", version: "10" };
  const failing = (floor) =>
    diffRuns(before, after, ratesOf, floor)
      .filter((change) => change.fails && change.case.condition === "pv")
      .map((change) => `${change.case.name} ${change.change}`);
  t.strictSame([undefined, 0.4, 0.9].map(failing), [
    [],
    ["deno sync gone"],
    ["deno sync gone", "bun sync paired"],
  ]);
  const document = presentDiff(before, after, diffRuns(before, after, ratesOf), undefined);
  t.match(document.verdict[0], "4 tie, 2 gone, 2 slower, 2 added");
  t.ok(document.conditions.includes("GNU yes: 9.11, then 10"));
});
