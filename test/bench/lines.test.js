// The workloads of `lines`, run for real. The suite itself compares each program's output with the others'.
// Needs Linux: /proc, to see what is left behind
import { csvParse } from "d3-dsv";
import t from "tap";
import { compare } from "../support/compare.js";
import { needs } from "../support/needs.js";
import { NODE26 } from "../support/project.js";
import { FULL } from "../support/sampling.js";

/** Runs the cases that `only` picks, and returns the rows of the export. */
async function rowsOf(t, only) {
  const flags = ["--quick", `--only=${only}`, `--runtime=node26=${NODE26}`, "--csv=r.csv"];
  const run = await compare(["lines", ...flags]);
  t.equal(run.status, 0);
  return csvParse(run.read("r.csv"));
}

t.test("the ways to print", needs("cc"), async (t) => {
  const only = ["numbers seq", "numbers Utf8Stream node26", "long printf", "long hand bun"];
  only.push(...(FULL ? ["long yes-ports", "long hand"] : ["long template bun"]));
  const rows = await rowsOf(t, only);
  t.match(Object.fromEntries(rows.map((row) => [row.name, row])), {
    "GNU seq": { condition: "numbers", lines_per_second: /^\d/ },
    "fs.Utf8Stream on node26": { hard_readers: "garbled" },
    "C printf": { condition: "long strings", state: "ok" },
    "joined by hand on bun": { state: "ok", hard_readers: "fails" },
    "yes-ports/stdout template on bun": { state: "ok", hard_readers: "exact" },
  });
  t.notOk(rows.some(({ state }) => state === "failed"));
});

t.test("the filters", needs("cc", "awk"), async (t) => {
  const rows = await rowsOf(t, FULL ? "filter" : "getline,awk,filter node26");
  t.match(Object.fromEntries(rows.map((row) => [row.name, row.state])), {
    "C getline": "ok",
    awk: "ok",
    "readline and console.log on node26": "ok",
    "yes-ports/stdin on node26": "ok",
    "yes-ports/stdin for await on node26": "ok",
    "yes-ports/stdin byteLines on node26": "ok",
  });
  const linesOf = (row) => Math.round(row.lines_per_second * row.seconds);
  for (const row of rows.filter(({ state }) => state !== "skipped"))
    t.equal(linesOf(row), row.name.startsWith("readline") ? 16_667 : 500_000, row.name);
});
