// Reports from saved results. test/saved holds a real run of each benchmark in every released format.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { csvParse } from "d3-dsv";
import { chromium } from "playwright-core";
import t from "tap";
import { compare } from "../support/compare.js";
import { ROOT, scratch } from "../support/project.js";
import { shell } from "../support/shell.js";

const SAVED = join(ROOT, "test/saved");
const EXPORTS = ["json", "markdown", "csv", "svg", "html"].map(
  (format) => `--${format}=out.${format}`,
);
const shootout = readFileSync(join(SAVED, "shootout-v1.json"), "utf8");

const browser = await chromium.launch({
  executablePath: (await shell("command -v chromium")).stdout.trim(),
  args: ["--disable-background-networking"],
});
t.teardown(() => browser.close());

function report(content, args = []) {
  const cwd = scratch();
  writeFileSync(join(cwd, "in.json"), content);
  return compare(["report", "in.json", ...args], { cwd });
}

async function open(run, file, colorScheme = "light") {
  const page = await browser.newPage({ viewport: { width: 375, height: 700 }, colorScheme });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(join(run.cwd, file)).href);
  return { page, requests };
}

/** Runs in the page. */
function inspect() {
  const brightness = (colour) => Number(colour.match(/\d+/)[0]);
  const labels = [...document.querySelectorAll("svg text")];
  const clipped = labels.filter((label) => {
    const [inner, outer] = [label, label.closest("svg")].map((one) => one.getBoundingClientRect());
    return inner.left < outer.left - 1 || inner.right > outer.right + 1;
  });
  return {
    overflow: document.documentElement.scrollWidth - innerWidth,
    dark: brightness(getComputedStyle(document.body).backgroundColor) < 60,
    lightLabels: brightness(getComputedStyle(labels[0]).fill) > 200,
    legible: labels.every((label) => label.getBoundingClientRect().height >= 9),
    clipped: clipped.map((label) => label.textContent),
  };
}

for (const file of readdirSync(SAVED)) {
  t.test(file, async (t) => {
    const text = readFileSync(join(SAVED, file), "utf8");
    const saved = JSON.parse(text);
    const run = await report(text, EXPORTS);
    t.same([run.status, run.stderr], [0, ""]);
    t.same(run.json("out.json"), saved, "opens whole");
    t.equal(
      csvParse(run.read("out.csv")).length,
      saved.cases.filter(({ condition }) => condition !== "start-up").length,
    );
    for (const format of ["markdown", "csv", "svg", "html"])
      t.notMatch(run.read(`out.${format}`), /NaN|undefined|Infinity/);

    for (const scheme of ["light", "dark"]) {
      const { page, requests } = await open(run, "out.html", scheme);
      const dark = scheme === "dark";
      t.same(
        await page.evaluate(inspect),
        { overflow: 0, dark, lightLabels: dark, legible: true, clipped: [] },
        `on a ${scheme} phone`,
      );
      t.equal(requests.length, 1, "self-contained");
    }
    const { page } = await open(run, "out.svg");
    t.equal(await page.locator("parsererror").count(), 0);
    t.ok((await page.locator("svg svg").count()) > 0);

    const empty = {
      ...saved,
      complete: false,
      cases: saved.cases.map((one) => ({ ...one, samples: [] })),
    };
    const none = await report(JSON.stringify(empty), EXPORTS);
    t.match(none, { status: 0, stdout: "not run" }, "interrupted before any sample");
    t.notMatch(none.stdout + none.read("out.html"), /NaN|undefined|Infinity/);
  });
}

t.test("a name stays text", async (t) => {
  const name = '=1+1,"<img src=x>"|*a* [b](c) &amp; 日本語';
  const results = JSON.parse(shootout);
  for (const one of results.cases) {
    if (one.name === "bun auto") one.name = name;
    if (one.name === "bun sync")
      Object.assign(one, {
        name: "a\x1b[2J\nb",
        state: "failed",
        reason: "</table><script>",
        samples: [],
      });
  }
  const run = await report(JSON.stringify(results), EXPORTS);
  t.notMatch(run.stdout, "\x1b");
  t.ok(csvParse(run.read("out.csv")).some((row) => row.name === `'${name}`));
  t.match(
    run.read("out.markdown"),
    '| \\=1+1,"\\<img src=x\\>"\\|\\*a\\* \\[b\\](c) \\&amp; 日本語 |',
  );
  for (const file of ["out.html", "out.svg"]) {
    const { page } = await open(run, file);
    t.equal(await page.locator("img, script, parsererror").count(), 0);
    t.ok(
      await page.evaluate(
        (text) => document.documentElement.textContent.includes(text),
        file === "out.html" ? name : name.slice(0, 20),
      ),
    );
  }
});

t.test("--only and --baseline narrow a saved shootout", async (t) => {
  const run = await report(shootout, ["--only=bun auto", "--baseline=GNU 9.1", "--csv=out.csv"]);
  const rows = csvParse(run.read("out.csv")).filter(({ condition }) => condition === "pv");
  t.same(
    rows.map(({ name }) => name),
    ["GNU 9.1", "bun auto"],
  );
  t.equal(Math.round(rows[1].ratio), 22);
  t.match(await report(shootout, ["--only=perl"]), { status: 2, stderr: "nothing matches" });
  const ladder = readFileSync(join(SAVED, "ladder-v1.json"));
  t.match(await report(ladder, ["--only=bun"]), { status: 2, stderr: "need a shootout" });
});

t.test("a file that an editor has saved again gives the same report", async (t) => {
  const pretty = `\ufeff${JSON.stringify(JSON.parse(shootout), null, 2).replaceAll("\n", "\r\n")}`;
  const { stdout } = await report(shootout);
  for (const encoding of ["utf8", "utf16le"])
    t.equal((await report(Buffer.from(pretty, encoding))).stdout, stdout);
});

t.test("a start time in another zone is shown in UTC", async (t) => {
  const results = { ...JSON.parse(shootout), started: "2027-01-01T03:00:00+05:30" };
  t.match((await report(JSON.stringify(results))).stdout, "Started 2026-12-31 21:30 UTC");
});

t.test("a damaged file gets its cause", async (t) => {
  for (const [content, cause] of [
    ["", "in.json is empty"],
    [shootout.slice(0, 999), "is not JSON, or is cut short"],
    ["```json\n{}", /^compare: in.json is not JSON[^\n]*\n$/],
    ["null", "is not a results file"],
    [
      shootout.replace('"version":1', '"version":2'),
      "has format version 2; this release reads up to 1",
    ],
    [
      shootout.replace(/"seconds":[\d.]+/, '"seconds":"1"'),
      /damaged at cases\[1\].samples\[0\].seconds: .*expected number/,
    ],
    [shootout.replace('"machine"', '"m"'), "damaged at machine"],
  ]) {
    const run = await report(content, EXPORTS);
    t.match(run, { status: 2, stdout: /^$/, stderr: cause });
    t.same(readdirSync(run.cwd), ["in.json"]);
  }
  t.match(await report(shootout, ["--html=in.json"]), { status: 2, stderr: "also the input file" });
});
