// Draws the manual's tables and charts from its saved runs: npm run figures. A table stands between
// `<!-- figures: NAME -->` and `<!-- end -->`.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { groupBy } from "../bench/base/lists.js";
import { byteRate, figure, perSecond } from "../bench/base/numbers.js";
import { narrow, openResults } from "../bench/cli/saved-runs.js";
import { ROOT } from "../bench/process/commands.js";
import { table } from "../bench/report/document.js";
import { labelOf } from "../bench/report/frame.js";
import { drawTable } from "../bench/report/markdown.js";
import { interval, times } from "../bench/report/ratios.js";
import { markOf } from "../bench/report/streams.js";
import { isProbed, matrixOf } from "../bench/suites/backpressure/present.js";
import { conclusionsOf } from "../bench/suites/reads/advice.js";
import { isBatch, summarise } from "../bench/suites/reads/summary.js";
import { emptiesOf, overheadOf, panelsOf } from "../bench/suites/shootout/present.js";

/** @import { Document, Table } from "../bench/report/document.js" */

/** @typedef {Parameters<typeof narrow>[1]} Narrowing */
/** @typedef {{ column: string, row: string, text: string }} Cell */

const SAVED = new Map([["reads", await openResults(join(ROOT, "test/saved/reads-v1.json"))]]);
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

/** @param {Cell[]} cells */
function grid(cells) {
  const columns = [...new Set(cells.map(({ column }) => column))];
  const rows = groupBy(cells, ({ row }) => row).map(([row, own]) => ({
    cells: [row, ...columns.map((title) => own.find(({ column }) => column === title)?.text ?? "")],
  }));
  return table(["", ...columns], 1, rows);
}

/**
 * A column for each condition of a shootout.
 * @param {string} name @param {string} [heading] @param {Narrowing} [options]
 * @returns {Cell[]}
 */
function speeds(name, heading, options) {
  const run = open(name, options);
  return panelsOf(run).flatMap(({ title, measure, entries }) =>
    entries.flatMap((entry) => {
      const { case: result, rate, ratio, noisy } = entry;
      if (!rate) return [];
      const overhead = overheadOf(entry, entries, emptiesOf(run));
      const against = ratio ? `, ${times(ratio)} (${interval(ratio)})` : "";
      const beside = name !== "jobs" ? against : overhead === "-" ? "" : ` (${overhead})`;
      return {
        column: `${heading ?? title}, against ${labelOf(run, run.baseline)}`,
        row: result.name,
        text: `${noisy ? "~" : ""}${markOf(entry)}${measure.show(rate)}${beside}`,
      };
    }),
  );
}

/**
 * From the rows of a run's CSV, whose columns are released.
 * @param {string} name
 * @param {(record: Document["records"][number]) => Cell[] | Cell} cellsOf
 */
const fromRecords = (name, cellsOf) =>
  grid(
    documentOf(name)
      .records.filter(({ state }) => state === "ok")
      .flatMap(cellsOf),
  );

/** @param {unknown} value */
const numeric = (value) => z.number().parse(value);

const PORTS = { only: ["auto", "GNU yes"], baseline: "uutils" };
const PLAIN = { only: ["sync"], baseline: "GNU 9.1" };

/** @type {Record<string, () => Table>} */
const TABLES = {
  headline: () => grid([...speeds("engines", "pv 1.6", PORTS), ...speeds("new-pv", "pv 1.12")]),
  readers: () => grid(speeds("readers")),
  engines: () => grid(speeds("engines")),
  variations: () =>
    grid([...speeds("odd-line", "Lines of 7 bytes"), ...speeds("one-core", "One core", PORTS)]),
  sockets: () => grid(speeds("sockets")),
  "short-jobs": () => grid(speeds("jobs")),
  "long-jobs": () => grid(["long-job", "disk", "tmpfs"].flatMap((name) => speeds(name))),
  plain: () =>
    grid([
      ...speeds("engines", "Two cores", { ...PLAIN, only: ["sync", "native"] }),
      ...speeds("one-core", "One core", PLAIN),
    ]),
  sizes: () =>
    fromRecords("sizes", ({ runtime, condition, mean_gib_per_second: speed }) => ({
      column: `${runtime}`,
      row: `${condition}`,
      text: byteRate(numeric(speed) * 2 ** 30),
    })),
  lines: () =>
    fromRecords(
      "lines",
      ({ runtime, group, condition, lines_per_second: rate, hard_readers: exactness }) => ({
        column: `Printing ${condition}`,
        row: `${runtime} ${group}`.trim(),
        text: `${perSecond(numeric(rate))}${exactness === "exact" ? "" : ` (${exactness})`}`,
      }),
    ),
  probe: () =>
    matrixOf(
      open("probe")
        .cases.filter(isProbed)
        .filter(({ facts }) => facts.destination === "pipe"),
    ),
  reads: () =>
    fromRecords(
      "reads",
      ({ runtime, name, condition, reads_per_second: rate, longest_stall_ms: stall }) =>
        rate
          ? {
              column: `${condition}`,
              row: `${runtime} ${`${name}`[0]}`,
              text: `${figure(numeric(rate))} (${figure(numeric(stall))})`,
            }
          : [],
    ),
  conclusions: () => conclusionsOf(summarise(open("reads").cases.filter(isBatch))),
  requests: () =>
    fromRecords("reads", ({ runtime, name, condition, p1_ms: first, p2_ms: second }) =>
      first
        ? {
            column: `${condition}`,
            row: `${runtime} ${name}`,
            text: `P1 ${figure(numeric(first))} ms, P2 ${figure(numeric(second))} ms`,
          }
        : [],
    ),
};

/** @type {Record<string, () => Document>} */
const CHARTS = {
  "shootout.svg": () =>
    documentOf("engines", {
      reader: "pv",
      only: ["auto", "sync", "native", "GNU", "uutils"],
      baseline: "uutils",
    }),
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
        return `${start}\n${drawTable(draw())}\n\n`;
      },
    );
    files.set(join(ROOT, path), text);
  }
  for (const [file, report] of Object.entries(CHARTS))
    files.set(join(ROOT, "docs", file), toSvg(report()));
  return files;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of await drawFigures()) writeFileSync(path, text);
}
