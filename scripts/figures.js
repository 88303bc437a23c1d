// Draws the manual's tables and charts from its saved runs: npm run figures. A table stands between
// `<!-- figures: NAME -->` and `<!-- end -->`.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { groupBy } from "../bench/base/lists.js";
import { duration, perSecond } from "../bench/base/numbers.js";
import { narrow, openResults } from "../bench/cli/saved-runs.js";
import { ROOT } from "../bench/process/commands.js";
import { table } from "../bench/report/document.js";
import { dateOf, labelOf } from "../bench/report/frame.js";
import { drawTable } from "../bench/report/markdown.js";
import { interval, times } from "../bench/report/ratios.js";
import { markOf } from "../bench/report/streams.js";
import { toTerminal } from "../bench/report/terminal.js";
import { isProbed, matrixOf } from "../bench/suites/backpressure/present.js";
import { againstC, describeExactness, workloadsOf } from "../bench/suites/lines/present.js";
import { CONSOLE_LOG } from "../bench/suites/shootout/cases.js";
import { emptiesOf, panelsOf } from "../bench/suites/shootout/panels.js";
import { present } from "../bench/suites/shootout/present.js";
import {
  controlClaim,
  libraryClaim,
  loopClaim,
  lowestHeadline,
  pictureTag,
  portsClaim,
  sittingsTable,
} from "./readme-figures.js";
import { readsTable } from "./reads-figure.js";
import { drawCoursePage } from "./replay-page.js";

/** @import { Entry } from "../bench/report/ranking.js" */
/** @import { Results } from "../bench/results/schema.js" */
/** @import { Raced } from "../bench/suites/race/schema.js" */
/** @import { Shot } from "../bench/suites/shootout/schema.js" */
/** @import { Document, Table } from "../bench/report/document.js" */

/** @typedef {Parameters<typeof narrow>[1]} Narrowing */
/** @typedef {{ column: string, row: string, text: string }} Cell */

/** @type {Map<string, Awaited<ReturnType<typeof openResults>>>} */
const SAVED = new Map();
for (const file of readdirSync(join(ROOT, "docs/runs")).filter((name) => name.endsWith(".json"))) {
  SAVED.set(basename(file, ".json"), await openResults(join(ROOT, "docs/runs", file)));
}

/** @param {string} name */
function savedRun(name) {
  const saved = SAVED.get(name);
  if (!saved) throw new Error(`there is no saved run '${name}'`);
  return saved;
}

/** @param {string} name @param {Narrowing} [options] */
const open = (name, options = {}) => narrow(savedRun(name).results, options);

/** @param {string} name @param {Narrowing} [options] */
const documentOf = (name, options) => savedRun(name).presenter.present(open(name, options));

/** @param {string} name */
const sittingsOf = (name) => [1, 2, 3].map((sitting) => open(`${name}-${sitting}`));

const SITTINGS = {
  headline: sittingsOf("headline"),
  loops: sittingsOf("loops"),
  library: sittingsOf("library"),
};

/** The README's picture is drawn from this run, just as `compare.sh --png` would draw it. */
const HEADLINE = /** @type {Results<Shot>} */ (lowestHeadline(SITTINGS.headline));

/** @param {Cell[]} cells */
function grid(cells) {
  const columns = [...new Set(cells.map(({ column }) => column))];
  const rows = groupBy(cells, ({ row }) => row).map(([row, own]) => ({
    cells: [row, ...columns.map((title) => own.find(({ column }) => column === title)?.text ?? "")],
  }));
  return table(["", ...columns], 1, rows);
}

/** @param {Entry} entry @returns {string} Its ratio and interval, to follow its speed in a cell. */
const ratioAfter = ({ ratio }) => (ratio ? `, ${times(ratio)} (${interval(ratio)})` : "");

/** @param {Parameters<typeof markOf>[0]} entry @returns {string} The signs that precede its figure. */
const marksOf = (entry) => `${entry.noisy ? "~" : ""}${markOf(entry)}`;

/**
 * Returns a column of speeds for each condition of a shootout. The scoreboard has those of console.log.
 * @param {string} name @param {string} [heading]
 * @returns {Cell[]}
 */
function speeds(name, heading) {
  const run = open(name);
  return panelsOf(run).flatMap(({ title, measure, entries }) =>
    entries.flatMap((entry) => {
      if (!entry.rate || entry.case.group === CONSOLE_LOG) return [];
      return {
        column: `${heading ?? title}, against ${labelOf(run, run.baseline)}`,
        row: entry.case.name,
        text: `${marksOf(entry)}${measure.show(entry.rate)}${ratioAfter(entry)}`,
      };
    }),
  );
}

/**
 * Returns a column for each workload of `lines`, with every method's ratio to C and its interval.
 * @param {boolean} filter True for the workload that reads lines, and false for those that only print.
 * @returns {Cell[]}
 */
function lineRates(filter) {
  const workloads = workloadsOf(/** @type {Results<Raced>} */ (open("lines"))).filter(
    ({ isFilter }) => isFilter === filter,
  );
  const rates = workloads.flatMap(({ title, entries, rivals: { c } }) =>
    againstC(entries, c)
      .filter(({ rate }) => rate)
      .map((entry) => ({
        column: c ? `${title}, against ${c.case.name}` : title,
        row: `${entry.case.runtime} ${entry.case.group}`.trim(),
        text: `${perSecond(entry.rate)}${ratioAfter(entry)}`,
        result: entry.case,
      })),
  );
  const exactness = rates.map(({ row, result }) => ({
    column: "Into a slow or non-blocking pipe",
    row,
    text: describeExactness(result),
  }));
  return filter ? rates : [...rates, ...exactness];
}

/**
 * Returns times without ratios. A ratio to GNU yes would hide how near a short job is to an empty script.
 * @returns {Cell[]}
 */
function jobTimes() {
  const cells = ["jobs", "long-job", "disk"].flatMap((name) =>
    panelsOf(open(name)).flatMap(({ condition, measure, entries }) =>
      entries.flatMap((entry) =>
        entry.rate
          ? {
              column: condition,
              row: entry.case.name,
              text: marksOf(entry) + measure.show(entry.rate),
            }
          : [],
      ),
    ),
  );
  const empties = emptiesOf(open("jobs")).map(({ case: { name }, rate = 0 }) => ({
    column: `${cells[0]?.column}`,
    row: `${name}, an empty script`,
    text: duration(1 / rate),
  }));
  return [...cells, ...empties];
}

function conditions() {
  const { conditions: [machine, software] = [] } = present(HEADLINE);
  const stolen = Math.max(...[...SAVED.values()].map(({ results }) => results.load.stolen));
  return `${dateOf(HEADLINE).slice(0, 10)}, on ${machine}; ${software}. The hypervisor took up to ${Math.ceil(100 * stolen)}% of the CPU time.`;
}

/** @type {Record<string, () => Table | string>} */
const TABLES = {
  picture: () => pictureTag(present(HEADLINE)),
  claim: () => portsClaim(SITTINGS.headline),
  control: () => controlClaim(SITTINGS.headline),
  "loop-node": () => loopClaim(SITTINGS.loops, "node"),
  "loop-deno": () => loopClaim(SITTINGS.loops, "deno"),
  "loop-bun": () => loopClaim(SITTINGS.loops, "bun"),
  library: () => libraryClaim(SITTINGS.library),
  sittings: () => sittingsTable(SITTINGS),
  scoreboard: () => `\`\`\`text\n${toTerminal(present(HEADLINE), { colour: false })}\`\`\``,
  conditions,
  engines: () => grid(speeds("engines")),
  readers: () => grid([...speeds("new-pv", "Through pv 1.12"), ...speeds("readers")]),
  sockets: () => grid(speeds("sockets")),
  jobs: () => grid(jobTimes()),
  lines: () => grid(lineRates(false)),
  filter: () => grid(lineRates(true)),
  probe: () =>
    matrixOf(
      open("probe")
        .cases.filter(isProbed)
        .filter(({ facts }) => facts.destination === "pipe"),
    ),
  reads: () => readsTable(open("reads")),
};

/** @type {Record<string, () => Document>} */
const CHARTS = {
  "sizes.svg": () => documentOf("sizes"),
  "ladder.svg": () => documentOf("ladder"),
};

/** @returns {Promise<Map<string, string>>} Each file that holds figures, as it should be. */
export async function drawFigures() {
  const { toSvg } = await import("../bench/report/svg.js");
  const pages = readdirSync(join(ROOT, "docs")).filter((file) => file.endsWith(".md"));
  const files = new Map();
  for (const path of ["README.md", ...pages.map((page) => `docs/${page}`)]) {
    const text = readFileSync(join(ROOT, path), "utf8").replace(
      /(<!-- figures: (\S+) -->\n).*?(?=<!-- end -->)/gs,
      (_, start, name) => {
        const draw = TABLES[name];
        if (!draw) throw new Error(`${path} asks for a table '${name}', and there is none`);
        const drawn = draw();
        return `${start}\n${typeof drawn === "string" ? drawn : drawTable(drawn)}\n\n`;
      },
    );
    files.set(join(ROOT, path), text);
  }
  for (const [file, report] of Object.entries(CHARTS))
    files.set(join(ROOT, "docs", file), toSvg(report(), { full: true }));
  files.set(join(ROOT, "docs/replay.html"), drawCoursePage(open("replay")));
  return files;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of await drawFigures()) writeFileSync(path, text);
  const { toPng } = await import("../bench/report/png.js");
  writeFileSync(join(ROOT, "docs/shootout.png"), toPng(present(HEADLINE)));
}
