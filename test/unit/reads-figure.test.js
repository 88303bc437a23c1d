import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { readsTable } from "../../scripts/reads-figure.js";
import { ROOT } from "../support/project.js";

const { results, presenter } = await openResults(join(ROOT, "test/saved/reads-v1.json"));

t.test("the table of reads answers in words, and has no gaps", async (t) => {
  const { rows } = readsTable(results);
  t.strictSame(rows[5].cells.slice(1), ["1.3x slower", "5.5x slower", "too noisy to say"]);
  const cases = results.cases.filter(({ facts }) => !facts.cold);
  t.throws(() => readsTable({ ...results, cases }), /no figure for node: .*uncached/);
});

t.test("no conclusion is drawn from one round", async (t) => {
  const cases = results.cases.map((result) => ({ ...result, samples: result.samples.slice(0, 1) }));
  const report = JSON.stringify(presenter.present({ ...results, cases }));
  t.match(report, "needs more rounds");
  t.notMatch(report, /"holds|is reversed|was the fastest/);
});
