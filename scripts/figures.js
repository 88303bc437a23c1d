// Draws the manual's tables and charts from its saved runs: npm run figures. A table stands between
// `<!-- figures: NAME -->` and `<!-- end -->`.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { groupBy } from "../bench/base/lists.js";
import { narrow, suiteOf } from "../bench/cli/saved-runs.js";
import { ROOT } from "../bench/process/commands.js";
import { table } from "../bench/report/document.js";
import { labelOf } from "../bench/report/frame.js";
import { drawTable } from "../bench/report/markdown.js";
import { loadResults } from "../bench/results/file.js";
import { SUITES } from "../bench/suites/index.js";

/** @import { Table } from "../bench/report/document.js" */

/** @param {string} name @param {Parameters<typeof narrow>[1]} [options] */
function open(name, options = {}) {
  const path = name === "reads" ? "test/saved/reads-v1.json" : `docs/runs/${name}.json`;
  const run = narrow(loadResults(join(ROOT, path), SUITES), options);
  return { run, document: suiteOf(run).present(run) };
}

/** @param {ReturnType<typeof open>} report @param {RegExp} headings @returns {[string, Table][]} */
function tablesUnder({ document }, headings) {
  let heading = "";
  return document.blocks.flatMap((block) => {
    if (block.kind === "heading") heading = block.text;
    return block.kind === "table" && headings.test(heading)
      ? [/** @type {[string, Table]} */ ([heading, block])]
      : [];
  });
}

/**
 * Several tables as one, with a column for each.
 * @param {[string, Table][]} tables
 * @param {(cells: string[]) => string} cellOf
 * @param {(name: string, group: string) => string} [rowOf]
 */
function sideBySide(tables, cellOf, rowOf = (name) => name) {
  const cells = tables.flatMap(([, { rows }], column) => {
    let group = "";
    return rows.flatMap((row) => {
      if ("group" in row) group = row.group;
      return "cells" in row && !row.note
        ? { row: rowOf(String(row.cells[0]), group), column, text: cellOf(row.cells) }
        : [];
    });
  });
  const rows = groupBy(cells, ({ row }) => row).map(([name, own]) => ({
    cells: [name, ...tables.map((_, i) => own.find(({ column }) => column === i)?.text ?? "")],
  }));
  return table(["", ...tables.map(([title]) => title)], 1, rows);
}

/** @param {string[]} cells */
const withRatio = ([, figure = "", ratio, interval]) =>
  interval === "-" ? figure : `${figure}, ${ratio} (${interval})`;

/** @param {string} name @param {string} [title] @param {Parameters<typeof narrow>[1]} [options] @returns {[string, Table][]} */
function panels(name, title, options) {
  const report = open(name, options);
  const baseline = labelOf(report.run, report.run.baseline);
  return tablesUnder(report, /^(Through|For) /).map(([heading, one]) => [
    `${title ?? heading}, against ${baseline}`,
    one,
  ]);
}

/** @param {string} name @param {RegExp} heading */
const only = (name, heading) => /** @type {Table} */ (tablesUnder(open(name), heading)[0]?.[1]);

const PORTS = { only: ["auto", "GNU yes"], baseline: "uutils" };
const PLAIN = { only: ["sync"], baseline: "GNU 9.1" };

/** @type {Record<string, () => Table>} */
const TABLES = {
  headline: () =>
    sideBySide([...panels("engines", "pv 1.6", PORTS), ...panels("new-pv", "pv 1.12")], withRatio),
  readers: () => sideBySide(panels("readers"), withRatio),
  engines: () => only("engines", /^Through/),
  variations: () =>
    sideBySide(
      [...panels("odd-line", "Lines of 7 bytes"), ...panels("one-core", "One core", PORTS)],
      withRatio,
    ),
  sockets: () => sideBySide(panels("sockets"), withRatio),
  "short-jobs": () =>
    sideBySide(panels("jobs"), (cells) => `${cells[1]}${cells[4] === "-" ? "" : ` (${cells[4]})`}`),
  "long-jobs": () =>
    sideBySide(
      ["long-job", "disk", "tmpfs"].flatMap((name) => panels(name)),
      withRatio,
    ),
  plain: () =>
    sideBySide(
      [
        ...panels("engines", "Two cores", { ...PLAIN, only: ["sync", "native"] }),
        ...panels("one-core", "One core", PLAIN),
      ],
      withRatio,
    ),
  sizes: () => sideBySide(tablesUnder(open("sizes"), /./), (cells) => String(cells[1])),
  lines: () =>
    sideBySide(
      tablesUnder(open("lines"), /^Printing/),
      ([, rate, , , exactness]) => `${rate}${exactness === "exact" ? "" : ` (${exactness})`}`,
      (name, group) => `${group.split(" ")[0]} ${name}`.trim(),
    ),
  probe: () => only("probe", /^Into a pipe/),
  reads: () =>
    sideBySide(
      tablesUnder(open("reads"), /^Reading/),
      (cells) => `${cells[1]} (${cells[5]})`,
      (name, group) => `${group} ${name[0]}`,
    ),
  conclusions: () => only("reads", /conclusions/),
  requests: () => only("reads", /^Two requests/),
};

/** @type {Record<string, () => ReturnType<typeof open>>} */
const CHARTS = {
  "shootout.svg": () =>
    open("engines", {
      reader: "pv",
      only: ["auto", "sync", "native", "GNU", "uutils"],
      baseline: "uutils",
    }),
  "sizes.svg": () => open("sizes"),
  "ladder.svg": () => open("ladder"),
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
    files.set(join(ROOT, "docs", file), toSvg(report().document));
  return files;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of await drawFigures()) writeFileSync(path, text);
}
