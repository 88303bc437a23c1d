// What the pictures hold. bench/report.test.js looks at them in a browser.
import { join } from "node:path";
import { DOMParser } from "linkedom";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { presentDiff } from "../../bench/report/diff.js";
import { toSvg } from "../../bench/report/svg.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { diffRuns } from "../../bench/results/diff.js";
import { ratesOf } from "../../bench/suites/shootout/present.js";
import { simulate } from "../support/fake-executor.js";
import { ROOT } from "../support/project.js";

function draw(document) {
  const svg = new DOMParser().parseFromString(toSvg(document), "image/svg+xml").documentElement;
  const all = (selector) => [...svg.querySelectorAll(selector)];
  return { svg, all, texts: all("text").map((text) => text.textContent) };
}
const chartOf = (...bars) => ({
  title: "A title",
  blocks: [],
  lead: [
    {
      kind: "bars",
      title: "",
      caption: "",
      bars: bars.map((bar) => ({ label: "a", series: "", text: "b", ...bar })),
    },
  ],
});

t.test(
  "the shootout's picture is wide, and has the finding, four charts and a footer",
  async (t) => {
    const { document } = await simulate([], {
      speedOf: (command) => (command.startsWith("bun") ? 2 : 1),
    });
    const { svg, all, texts } = draw(document);
    t.ok(svg.getAttribute("width") > 1.4 * svg.getAttribute("height"));
    t.match(all("text[font-weight=bold]")[0].textContent, /^Bun.write was the fastest stream API/);
    t.strictSame(
      document.lead.map(({ title, bars }) => [title, bars.length]),
      [
        ["Each runtime's own stream API", 4],
        ["Zero-copy, through FFI", 4],
        ["console.log in a loop", 3],
        ["Start-up", 3],
      ],
    );
    t.strictSame(
      document.lead[0].bars.map(({ label }) => label),
      ["Node Readable", "Deno.stdout.write", "Bun.write", "GNU yes 9.11"],
    );
    t.match(texts.join(" "), document.verdict.join(" "), "it says all that the text says");
    t.strictSame(
      all('[font-weight="bold"] > text')
        .map((text) => text.textContent)
        .filter((text) => /\d$/.test(text)),
      ["Bun 1.0.0", "Bun 1.0.0", "Bun 1.0.0"],
      "the winners of console.log, start-up and bulk are bold",
    );
    t.equal(all('[aria-label="rule"] line').length, 14, "every bar has a whisker");
    t.match(
      texts.at(-1),
      /^Whiskers: 95% intervals. Timed through pv 1.6.20. .* rounds, \d{4}-\d\d-\d\d.$/,
    );
  },
);

t.test("the shootout's picture stays wide with a second Node", async (t) => {
  const findRuntimes = () =>
    Object.entries({ node: "26.10.0", old: "20.20.2" }).map(([name, version]) => ({
      name,
      kind: "node",
      path: name,
      version,
    }));
  const { svg } = draw((await simulate([], { findRuntimes, speedOf: () => 0.25 })).document);
  t.ok(svg.getAttribute("width") > 1.4 * svg.getAttribute("height"));
});

t.test("a whisker that is cut ends in an arrow", async (t) => {
  const arrows = (range) =>
    draw(chartOf({ value: 30, range })).all('[aria-label="dot"] path').length;
  t.strictSame([arrows([25, 36]), arrows([9, 95])], [0, 1]);
  const rows = [0.9, 3].map((high) => ({ cells: ["a"], bar: { share: 0.5, range: [0.2, high] } }));
  const blocks = [{ kind: "table", columns: [{ title: "" }], rows }];
  t.match(toTerminal({ title: "", blocks }, { colour: false }), /─\n.*─→\n$/);
});

t.test("a long label is never cut", async (t) => {
  const label = "a command with a name that goes on and on, ".repeat(4).trim();
  t.match(draw(chartOf({ label, value: 1 })).texts.join(" "), label);
});

t.test("a diff names both versions, has whole labels, and marks 1x", async (t) => {
  const run = async (version, speed) => {
    const findRuntimes = () => [{ name: "node", kind: "node", path: "node", version }];
    return (await simulate(["--quick"], { findRuntimes, speedOf: () => speed })).results;
  };
  const [before, after] = [await run("20.20.2", 1), await run("26.10.0", 2)];
  const { all, texts } = draw(presentDiff(before, after, diffRuns(before, after, ratesOf)));
  for (const text of ["From Node 20.20.2 to 26.10.0", "node console.log", "1x", "2.00x"])
    t.ok(texts.includes(text), text);
  const [bar, line] = [all('[aria-label="bar"] rect')[0], all('[aria-label="tick"] line')[0]];
  const middle = Number(bar.getAttribute("x")) + bar.getAttribute("width") / 2;
  t.ok(Math.abs(line.getAttribute("x1") - middle) < 1, "halfway along a bar of 2x");
});

t.test("a report with no chart gives its findings in words", async (t) => {
  for (const [name, words] of [
    ["backpressure", /blocks/],
    ["check", /cut-output.* 65,536 of 400,001/],
  ]) {
    const { results, presenter } = await openResults(join(ROOT, `test/saved/${name}-v1.json`));
    t.match(draw(presenter.present(results)).texts.slice(1).join(" "), words);
  }
});

t.test("a matrix is drawn as coloured cells, and also after --watch", async (t) => {
  for (const name of ["probe", "replay"]) {
    const { results, presenter } = await openResults(join(ROOT, `docs/runs/${name}.json`));
    const { all, texts } = draw(presenter.present(results));
    t.equal(
      all('[aria-label="bar"] rect').length,
      results.cases.flatMap(({ samples }) => samples).length,
      name,
    );
    t.notOk(texts.includes("Conditions"), "which the footer has");
    t.ok(texts.includes("blocks"), "with no sign that the font lacks");
  }
});
