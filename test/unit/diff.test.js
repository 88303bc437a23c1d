// What diff says of two saved runs.
import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toCsv } from "../../bench/report/csv.js";
import { presentDiff } from "../../bench/report/diff.js";
import { diffRuns } from "../../bench/results/diff.js";
import { ROOT } from "../support/project.js";

const open = (name) => openResults(join(ROOT, `test/saved/${name}-v1.json`));
const race = await open("race");

/** The saved race's run on node, in one round. */
function runOf(seconds, changes = {}, machine = {}) {
  const samples = [{ round: 0, seconds, bytes: 9, writerCpu: 0 }];
  return {
    ...race.results,
    machine: { ...race.results.machine, ...machine },
    cases: [{ ...race.results.cases[1], samples, ...changes }],
  };
}
const diff = (before, after, floor, { ratesOf } = race.presenter) =>
  presentDiff(before, after, diffRuns(before, after, ratesOf, floor), floor);

t.test("with no interval, --fail-below judges the ratio itself", async (t) => {
  const documents = [100, 1.12, 1.1].map((seconds) => diff(runOf(1), runOf(seconds), 0.9));
  t.strictSame(
    documents.map(({ records }) => records[0].fails),
    [true, true, false],
  );
  t.match(documents[0].verdict, [/^1 case: /, /^Below 0.9x.*node/, /ratio alone .* 1 case:/]);
});

t.test("other programs or another machine get the first warning", async (t) => {
  for (const [after, cause] of [
    [
      runOf(1, { command: "node -- b.js" }),
      /programs: node was ".*18-library.js", .* "node -- b.js"/,
    ],
    [runOf(1, { name: "b.js on node" }), /programs: no case is in both/],
    [runOf(1, {}, { cores: 1 }), /machines: .*2 cores.*; then .*1 core,/],
    [runOf(1, {}, { cpu: "Xeon" }), /machines: AMD.*; then Xeon/],
  ]) {
    const { blocks, verdict } = diff({ ...runOf(1), complete: false }, after);
    t.match(blocks[0], { kind: "warning", text: cause });
    t.match(verdict[0], /^Take care: the \w+ differ/);
  }
  const upgraded = runOf(1, { command: "node26 -- lessons/18-library.js" });
  const broken = runOf(1, { state: "failed", samples: [] });
  for (const after of [upgraded, broken]) t.notMatch(diff(runOf(1), after).verdict[0], "Take care");
});

t.test("both speeds are shown, and follow the released columns", async (t) => {
  const document = diff(runOf(0.02), runOf(2));
  t.match(document.blocks.find(({ kind }) => kind === "table").rows[1].cells, [
    "node",
    "20.0 ms",
    "2.00 s",
  ]);
  t.equal(
    toCsv(document).split("\n")[0],
    "name,group,runtime,condition,change,ratio,ratio_low,ratio_high,fails,old_value,new_value,unit",
  );
});

t.test("every kind of sample has its own unit", async (t) => {
  for (const [benchmark, sample, value, unit] of [
    ["shootout", { bytes: 8, seconds: 2 }, 4, "bytes a second"],
    ["shootout", { firstByteMs: 30 }, 0.03, "seconds"],
    ["shootout", { seconds: 2 }, 2, "seconds"],
    ["ladder", { bytes: 8, seconds: 2 }, 4, "bytes a second"],
    ["sizes", { bytes: 8, seconds: 2 }, 4, "bytes a second"],
    ["lines", { bytes: 8, seconds: 2 }, 3, "lines a second"],
    ["reads", { reads: 10, seconds: 2 }, 5, "reads a second"],
    ["reads", { latencyMs: [1, 4] }, 0.004, "seconds"],
  ]) {
    const run = { ...runOf(1, { samples: [sample], facts: { lines: 6 } }), benchmark };
    const [record] = diff(run, run, undefined, (await open(benchmark)).presenter).records;
    t.strictSame([Number(record.new_value.toPrecision(9)), record.unit], [value, unit], benchmark);
  }
});
