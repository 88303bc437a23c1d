// What the short reports say of given speeds. scoreboard.test.js has most of the shootout's.
import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { SUITES } from "../../bench/suites/index.js";
import { simulate, speeds } from "../support/fake-executor.js";
import { caseOf, runOf } from "../support/made-up-runs.js";
import { ROOT } from "../support/project.js";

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
  const run = await saved("ladder");
  const textsOf = async (lesson) =>
    (await present(run)).lead.flatMap(({ bars }) =>
      bars.filter(({ label }) => label.startsWith(lesson)).map(({ text }) => text),
    );
  t.strictSame(await textsOf("9."), ["skipped"]);
  t.equal((await textsOf("3."))[0], "stopped");
  run.cases.find(({ state }) => state === "stopped").facts.stoppedFor = "memory";
  t.equal((await textsOf("3."))[0], "out of memory");
  const { key, verdict } = await present(run);
  t.match(key.join(), /Marked as skipped: .*@std/);
  t.notMatch(verdict.join(), "fastest");
});

t.test("a lesson that only trickles has stalled, and has no speed", async (t) => {
  const { text, document } = await simulate(["ladder", "--quick", "--only=03- node"], {
    speedOf: speeds({ "03-": 10 / 2 ** 30 }),
  });
  t.match(text, /^node +stopped: stalled/m);
  t.equal(document.lead[0].bars[0].text, "stalled");
});

t.test("sizes has one case for each size, and marks the one that the port picks", async (t) => {
  for (const [bytes, count] of [
    [8192, 6],
    [12_288, 7],
  ]) {
    const { results } = await simulate(["sizes", "--quick", "--only=bun sync"], {
      askPort: () => ({ kind: "block", bytes }),
    });
    const sizes = results.cases.map(({ facts }) => facts.blockBytes);
    t.strictSame([sizes.length, new Set(sizes).size], [count, count]);
    t.strictSame(
      results.cases.flatMap(({ facts }) => (facts.picked ? facts.blockBytes : [])),
      [bytes],
    );
  }
});

t.test("reads names its strategies in words, also in a run that was saved before", async (t) => {
  const document = await present(await saved("reads"));
  t.match(inFull(document), /^F readFileSync on every core .*^G readFile on every core /ms);
  t.notMatch(inFull(document), /\b[A-J] on every core|the article|\b[A-J] tied/);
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
  t.ok(
    document.lead.some(
      ({ title, caption }) => title === "joined by hand" && /fails if/.test(caption),
    ),
  );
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
