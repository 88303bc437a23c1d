import t from "tap";
import { EarlyEnd } from "../../bench/base/errors.js";
import { schemaOf } from "../../bench/suites/shootout/schema.js";
import { simulate } from "../support/fake-executor.js";

const statesOf = ({ results }) =>
  Object.fromEntries(results.cases.map((one) => [one.name, `${one.state} ${one.reason}`.trim()]));

t.test("every contender is checked once, then sampled once a round in a new order", async (t) => {
  const { results, log, steps } = await simulate(["--rounds=4"]);
  t.equal(results.cases.length, 13 * 4 + 3);
  t.strictSame(new Set(log.slice(0, 16).map(({ what }) => what)), new Set(["check"]));
  const rounds = [0, 1, 2, 3].map((i) =>
    log
      .slice(16 + 55 * i)
      .slice(0, 55)
      .map(JSON.stringify),
  );
  t.equal(new Set(rounds.map((round) => round.join())).size, 4);
  t.strictSame(
    new Set(results.cases.map(({ samples }) => samples.map(({ round }) => round).join())),
    new Set(["0,1,2,3"]),
  );
  t.match(steps[21], { done: 21, left: 215, secondsLeft: 107.5 });
  for (const one of results.cases) schemaOf(one).parse(one);
});

t.test("a contender that fails late loses all its samples, and runs no more", async (t) => {
  let runs = 0;
  const run = await simulate(["--add=flaky=flaky", "--only=flaky"], {
    speedOf(command) {
      if (command.includes("flaky") && ++runs === 9) throw new Error("boom");
      return 1;
    },
  });
  t.strictSame(statesOf(run), { "GNU yes": "ok", flaky: "failed boom" });
  t.strictSame(
    run.results.cases.filter(({ name }) => name === "flaky").flatMap((one) => one.samples),
    [],
  );
  t.equal(runs, 9);
});

t.test("skipped or failed is decided by data, whatever the message says", async (t) => {
  const ending = (status, stderr) =>
    new EarlyEnd({ ended: { status }, stderr, exitDescription: stderr, capped: false });
  const run = await simulate(["--add=a=gone", "--add=b=liar", "--only=a,b,zero-copy", "--quick"], {
    async checkBytes(argv) {
      if (argv.includes("gone")) throw ending(127, "introuvable");
      if (argv.includes("liar")) throw ending(1, "status 127: not found");
      if (argv.includes("--engine=zero-copy")) throw ending(1, "no");
    },
    askPort: ([runtime]) =>
      runtime === "deno" ? { kind: "unavailable", reason: "FFI" } : undefined,
  });
  t.match(statesOf(run), {
    a: "skipped introuvable",
    b: /^failed/,
    "deno zero-copy": "skipped FFI",
    "bun zero-copy": /^failed/,
  });
});

t.test("an interruption keeps the samples that had finished", async (t) => {
  const { results } = await simulate(["--quick"], {
    speedOf(_, { log, controller }) {
      if (log.length === 16 + 10) controller.abort("SIGINT");
      return 1;
    },
  });
  t.strictSame(
    [results.complete, results.cases.flatMap(({ samples }) => samples).length],
    [false, 9],
  );
});
