// Reports from saved results. test/saved holds a real run of each benchmark in every released format.
// Needs Linux: /dev/full
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { csvParse } from "d3-dsv";
import t from "tap";
import { FORMATS } from "../../bench/cli/exports.js";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toHtml } from "../../bench/report/html.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { RESULT_KINDS } from "../../bench/suites/index.js";
import { launchBrowser } from "../support/browser.js";
import { compare } from "../support/compare.js";
import { needs } from "../support/needs.js";
import { ROOT, scratch } from "../support/project.js";
import { FULL, oneOf, sample } from "../support/sampling.js";

const SAVED = join(ROOT, "test/saved");
const EXPORTS = ["json", "markdown", "csv", "svg", "html"].map(
  (format) => `--${format}=out.${format}`,
);
const shootout = readFileSync(join(SAVED, "shootout-v1.json"), "utf8");

/** The tests look at the PNG of these benchmarks. Drawing one is slow, so most wait for a full run. */
const POSTED = ["shootout", "race", ...(FULL ? ["lines", "ladder", "reads"] : [])];
/** All the pages share one layout. Between them, these have a PNG, charts, a wide table and no chart. */
const BROWSED = sample(readdirSync(SAVED), (file) =>
  /^(shootout|race|backpressure|check)/.test(file),
);
const BROWSER = needs("chromium");
const PHONE = { width: 375, height: 700 };
const DESKTOP = { width: 1280, height: 800 };
const requests = [];
const page = BROWSER.skip ? undefined : await openPage();

async function openPage() {
  const browser = await launchBrowser(t);
  const opened = await browser.newPage({ viewport: PHONE });
  // The runner ends a test that hangs, and a busy machine must not end one sooner.
  opened.setDefaultTimeout(0);
  return opened.on("request", (request) => requests.push(request.url()));
}

function report(content, args = []) {
  const cwd = scratch();
  writeFileSync(join(cwd, "in.json"), content);
  return compare(["report", "in.json", ...args], { cwd });
}

/** What `report` writes, without a process of its own. */
async function exported(path) {
  const cwd = scratch();
  const { results, presenter } = await openResults(path);
  const document = presenter.present(results);
  for (const [format, render] of Object.entries(FORMATS)) {
    if (format !== "png" || POSTED.includes(results.benchmark))
      writeFileSync(join(cwd, `out.${format}`), await render(results, document));
  }
  return { cwd, read: (file) => readFileSync(join(cwd, file), "utf8") };
}

async function open(run, file, colorScheme = "light") {
  await page.emulateMedia({ colorScheme });
  await page.goto("about:blank");
  requests.length = 0;
  await page.goto(pathToFileURL(join(run.cwd, file)).href);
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
    lightLabels: brightness(getComputedStyle(document.querySelector("svg, pre, th")).color) > 200,
    cutTables: [...document.querySelectorAll(".scroll")]
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => box.querySelector("tr").textContent),
    legible: labels.every((label) => label.getBoundingClientRect().height >= 14),
    clipped: clipped.map((label) => label.textContent),
  };
}

/** Runs in the page. Text that does not fit would reach a margin. */
async function inspectCard(base64) {
  const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const isInked = (...box) => canvas.getImageData(...box).data.some((value) => value < 250);
  return {
    width: image.width,
    inked: {
      title: isInked(50, 40, 200, 60),
      chart: isInked(300, image.height / 2 - 100, 900, 200),
      footer: isInked(50, image.height - 80, 200, 40),
      left: isInked(0, 0, 24, image.height),
      right: isInked(image.width - 24, 0, 24, image.height),
    },
  };
}

/** As a file is loaded, one field of a check and two strategies of reads get new names. */
function notRenamed(key, value) {
  const isRenamed = key === "registerCures" || (key === "name" && / on every core$/.test(value));
  return isRenamed ? undefined : value;
}

for (const [turn, file] of readdirSync(SAVED).entries()) {
  t.test(file, async (t) => {
    const text = readFileSync(join(SAVED, file), "utf8");
    const saved = JSON.parse(text);
    const run = await exported(join(SAVED, file));
    const opened = JSON.parse(run.read("out.json"));
    // A check gains fields as it is loaded. unit/upgrade.test.js holds it to those.
    if (["check", "reads"].includes(saved.benchmark))
      t.hasStrict(opened, JSON.parse(text, notRenamed), "opens whole");
    else t.strictSame(opened, saved, "opens whole");
    const rows = saved.cases
      .filter(({ condition }) => condition !== "start-up" && condition !== "empty script")
      .flatMap((one) => one.samples[0]?.experiments ?? one);
    t.equal(csvParse(run.read("out.csv")).length, rows.length);
    for (const format of ["markdown", "csv", "svg", "html"])
      t.notMatch(run.read(`out.${format}`), /NaN|undefined|Infinity/);

    if (BROWSED.includes(file))
      await t.test("in a browser", BROWSER, async (t) => {
        for (const scheme of oneOf(["light", "dark"], turn)) {
          await open(run, "out.html", scheme);
          const dark = scheme === "dark";
          t.strictSame(
            await page.evaluate(inspect),
            { overflow: 0, dark, lightLabels: dark, cutTables: [], legible: true, clipped: [] },
            `on a ${scheme} phone`,
          );
          t.equal(requests.length, 1, "self-contained");
        }
        await page.setViewportSize(DESKTOP);
        t.strictSame((await page.evaluate(inspect)).cutTables, [], "on a desktop");
        await page.setViewportSize(PHONE);
        await open(run, "out.svg");
        t.equal(await page.locator("parsererror").count(), 0);
        const overflowing = () =>
          [...document.querySelectorAll("text")]
            .filter(
              (text) =>
                text.getBoundingClientRect().right > document.documentElement.width.baseVal.value,
            )
            .map((text) => text.textContent);
        t.strictSame(await page.evaluate(overflowing), []);
        t.equal((await page.locator("svg svg").count()) > 0, saved.benchmark !== "check", "charts");

        if (POSTED.includes(saved.benchmark)) {
          const png = readFileSync(join(run.cwd, "out.png")).toString("base64");
          await page.goto("about:blank");
          t.strictSame(await page.evaluate(inspectCard, png), {
            width: 1800,
            inked: { title: true, chart: true, footer: true, left: false, right: false },
          });
        }
      });

    const empty = {
      ...saved,
      complete: false,
      cases: saved.cases.map((one) => ({ ...one, samples: [] })),
    };
    const none = (await RESULT_KINDS.get(saved.benchmark).loadPresenter()).present(empty);
    const shown = toTerminal(none, { colour: false });
    const said = saved.benchmark === "check" ? /^not tested: it was interrupted$/m : "not run";
    t.match(shown, said, "interrupted before any sample");
    t.notMatch(shown + toHtml(none), /NaN|undefined|Infinity/);
  });
}

t.test("a name stays text", async (t) => {
  const name = '=1+1,"<img src=x>"|*a* [b](c) &amp; 日本語';
  const results = JSON.parse(shootout);
  for (const one of results.cases) {
    if (one.name === "GNU 9.1") one.name = name;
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
  await t.test("in a browser", BROWSER, async (t) => {
    for (const file of ["out.html", "out.svg"]) {
      await open(run, file);
      t.equal(await page.locator("img, script, parsererror").count(), 0);
      t.ok(
        await page.evaluate(
          (text) => document.documentElement.textContent.includes(text),
          file === "out.html" ? name : name.slice(0, 16),
        ),
      );
    }
  });
});

t.test("--only and --baseline narrow a saved shootout", async (t) => {
  const run = await report(shootout, ["--only=bun auto", "--baseline=GNU 9.1", "--csv=out.csv"]);
  const rows = csvParse(run.read("out.csv")).filter(({ condition }) => condition === "pv");
  t.strictSame(
    rows.map(({ name }) => name),
    ["GNU 9.1", "bun auto"],
  );
  t.equal(Math.round(rows[1].ratio), 22);
  t.match(await report(shootout, ["--only=perl"]), { status: 2, stderr: "nothing matches" });
  const ladder = readFileSync(join(SAVED, "ladder-v1.json"));
  t.match(await report(ladder, ["--only=bun"]), { status: 2, stderr: "need a shootout" });
});

t.test("a chart stands alone, and an export can have stdout to itself", async (t) => {
  const { stdout: svg, status } = await compare(
    ["report", join(SAVED, "shootout-v1.json"), "--reader=pv", "--title=A & B", "--svg=-"],
    { script: 'exec "$@"' },
  );
  t.match(
    { status, svg },
    {
      status: 0,
      svg: /^<svg.*A &#38; B.*the fastest rival.*Node 26.10.0.*AMD EPYC.*<\/svg>\n$/s,
    },
  );
  t.notMatch(svg, /~\d|drain|pv -C/);
  const run = (words, script) =>
    compare(["report", join(SAVED, "ladder-v1.json"), ...words], { script });
  t.equal(csvParse((await run(["--csv=/dev/stdout"], '"$@" | cat')).stdout).length, 28);
  t.match(await run([], '"$@" >/dev/full'), {
    status: 1,
    stderr: "compare: cannot write to stdout: No space left",
  });
  t.match(await compare(["--version"]), { status: 0, stdout: /^compare \(yes-ports\) \d/ });
});

t.test("a title is saved with the run, until another replaces it", async (t) => {
  const titled = (await report(shootout, ["--title=My laptop", "--json=out.json"])).read(
    "out.json",
  );
  t.match((await report(titled)).stdout, /^My laptop\n/);
  t.match((await report(titled, ["--title=Other"])).stdout, /^Other\n/);
});

t.test("a damaged file writes nothing, and no export replaces the input", async (t) => {
  const run = await report(shootout.slice(0, 999), EXPORTS);
  t.match(run, { status: 2, stdout: /^$/, stderr: /^compare: in.json is not JSON[^\n]*\n$/ });
  t.strictSame(readdirSync(run.cwd), ["in.json"]);
  t.match(await report(shootout, ["--html=in.json"]), { status: 2, stderr: "also the input file" });
});
