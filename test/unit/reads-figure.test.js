import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { readsTable } from "../../scripts/reads-figure.js";
import { ROOT } from "../support/project.js";

const { results, presenter } = await openResults(join(ROOT, "test/saved/reads-v1.json"));

t.test("the table of reads answers in words, and has no gaps", async (t) => {
  const { rows } = readsTable(results);
  t.same(rows[5].cells.slice(1), ["1.3x slower", "5.5x slower", "too close to call"]);
  const cases = results.cases.filter(({ facts }) => !facts.cold);
  t.throws(() => readsTable({ ...results, cases }), /no figure for node: .*uncached/);
});

t.test("a conclusion from one round says so", async (t) => {
  const cases = results.cases.map((result) => ({ ...result, samples: result.samples.slice(0, 1) }));
  t.match(JSON.stringify(presenter.present({ ...results, cases })), "holds, by one sample");
});
