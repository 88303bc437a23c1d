// This file declares the commands of compare.sh. Nothing here needs a package, so --help works in a
// fresh clone.
import { VERSION } from "../../shared/yes/help.js";
import { BadInput } from "../base/errors.js";
import { between, flag, nonEmpty, option } from "../base/options.js";
import { check } from "../check/command.js";
import { baseline, only } from "../suites/common-options.js";
import { exercise } from "../suites/exercise/command.js";
import { SUITES } from "../suites/index.js";
import { helpFor } from "./help.js";
import { parseCommandLine } from "./parse.js";
import { print } from "./print.js";

/** @import { OptionTable, Syntax } from "../base/options.js" */
/** @import { Command } from "./parse.js" */

const REPORT_OPTIONS = {
  full: flag("print the whole report, and not only the answer"),
  title: option("TEXT", nonEmpty, "the title of the report and its chart"),
  json: option(
    "FILE",
    nonEmpty,
    "save the raw samples, which the report and diff commands read; in every export, the FILE - means stdout",
  ),
  markdown: option("FILE", nonEmpty, "write the report as Markdown"),
  csv: option("FILE", nonEmpty, "write a CSV file with one row for each case"),
  png: option(
    "FILE",
    nonEmpty,
    "write the answer and its charts as one picture; with --full, every chart",
  ),
  svg: option("FILE", nonEmpty, "write the same picture as SVG, for light and dark pages"),
  html: option("FILE", nonEmpty, "write the report as one self-contained web page"),
};

const { json, ...DOCUMENT_OPTIONS } = REPORT_OPTIONS;

export const NARROWING = {
  only,
  baseline,
  reader: option(
    "NAME",
    nonEmpty,
    "show only the results for one reader or condition: pv, pv-C, drain, socket, tcp, start-up, or any other by its name",
  ),
};

function requirePosix() {
  if (process.platform === "win32")
    throw new BadInput(
      "measuring needs a POSIX system: run this in WSL. report and diff work here",
    );
}
function fresh() {
  requirePosix();
  return import("./fresh-runs.js");
}
const saved = () => import("./saved-runs.js");

/** @type {Map<string, Command>} The first command is the default. */
export const COMMANDS = new Map();

/**
 * @param {string} name
 * @param {Syntax} syntax
 * @param {OptionTable} outputs
 * @param {Command["run"]} run
 */
function declare(name, syntax, outputs, run) {
  const about = { help: flag("show this help"), version: flag("show the version") };
  COMMANDS.set(name, { ...syntax, options: { ...syntax.options, ...outputs, ...about }, run });
}

for (const [name, suite] of SUITES) {
  declare(name, suite, REPORT_OPTIONS, async (request) => (await fresh()).runSuite(request, suite));
}
declare("check", check, REPORT_OPTIONS, async (request) =>
  (await fresh()).runCheckCommand(request),
);
declare("exercise", exercise, {}, async (request) => {
  requirePosix();
  return (await import("./exercise.js")).runExercise(request);
});
declare(
  "report",
  {
    summary: "draw a saved run again: report FILE.json",
    operands: { usage: "FILE.json", least: 1, most: 1, missing: "a results file" },
    options: NARROWING,
  },
  REPORT_OPTIONS,
  async (request) => (await saved()).report(request),
);
declare(
  "diff",
  {
    summary: "compare two saved runs: diff OLD.json NEW.json",
    operands: { usage: "OLD.json NEW.json", least: 2, most: 2, missing: "two results files" },
    statuses: "0; 1 if a case fails --fail-below; 2 for bad input",
    options: {
      "fail-below": option(
        "RATIO",
        between(0.001, 1000, { whole: false }),
        "fail if a case no longer runs, or if its new speed divided by its old speed is below RATIO; where that ratio has an interval, all of the interval must be below",
      ),
    },
  },
  DOCUMENT_OPTIONS,
  async (request) => (await saved()).diff(request),
);

/**
 * @param {string[]} args
 * @returns {Promise<number>} The exit status.
 */
export async function compare(args) {
  const { command, ...request } = parseCommandLine(args, COMMANDS);
  const { help, version } = request.options;
  if (!help && !version) return command.run(request);
  return print(help ? helpFor(request.name, COMMANDS) : `compare (yes-ports) ${VERSION}\n`) ? 0 : 1;
}
