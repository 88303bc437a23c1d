import { parseArgs } from "node:util";
import { BadInput, messageOf } from "./errors.js";

export const COMMANDS = {
  shootout: "race every runtime and engine against GNU yes (the default; about 2 minutes)",
  sizes: "sweep the block size on each runtime",
  ladder: "run the lessons, from console.log to zero-copy",
  backpressure: "find out what each stdout API does when its reader stalls or leaves",
  reads: "compare blocking and non-blocking file reads",
  report: "draw a saved run again: report FILE.json",
};
/** @typedef {keyof typeof COMMANDS} Command */

/** @param {number} low @param {number} high @param {{ whole: boolean }} kind */
const between =
  (low, high, { whole }) =>
  /** @param {string} text */
  (text) => {
    const value = (whole ? /^\d+$/ : /^\d*\.?\d+$/).test(text) ? Number(text) : Number.NaN;
    if (value >= low && value <= high) return value;
    throw new Error(`a ${whole ? "whole " : ""}number from ${low} to ${high}`);
  };

/** @param {string} text */
function nonEmpty(text) {
  if (text.trim() === "") throw new Error("a value");
  return text;
}

/** @param {string} text */
function pair(text) {
  const [, name, value] = /^([^=]*[^=\s][^=]*)=(.*\S.*)$/s.exec(text) ?? [];
  if (!name || !value) throw new Error("NAME=VALUE");
  return { name: name.trim(), value };
}

/** @param {string} text */
const words = (text) => text.split(",").map((word) => nonEmpty(word).trim());

/** @param {string} text */
function readers(text) {
  return words(text).map((word) => {
    const reader = /** @type {const} */ (["pv", "pv-C", "drain"]).find(
      (name) => name === word.replace(" -", "-"),
    );
    if (!reader) throw new Error("pv, pv-C or drain");
    return reader;
  });
}

/** @param {string} text */
function cpus(text) {
  const [, writer, reader = writer] = /^(\d+)(?:,(\d+))?$/.exec(text) ?? [];
  if (!writer || !reader) throw new Error("a CPU number, or two with a comma between");
  return { writer, reader };
}

/** @param {string} text */
function bytes(text) {
  const [, number, prefix = "", binary] = /^(\d*\.?\d+) ?(?:([kmg])(i)?)?b?$/i.exec(text) ?? [];
  const power = prefix ? "kmg".indexOf(prefix.toLowerCase()) + 1 : 0;
  const size = Math.round(Number(number) * (binary ? 1024 : 1000) ** power);
  if (size >= 1 && size <= 2 ** 30) return size;
  throw new Error("a size from 1 byte to 1GiB, such as 3300, 64KiB or 6.5MB");
}

/** @param {string} text */
function line(text) {
  // Node has already replaced any bytes that were not UTF-8.
  if (text.includes("\ufffd")) throw new Error("UTF-8 text");
  return text;
}

/** @type {Command[]} */
const STREAMING = ["shootout", "sizes", "ladder"];
/** @type {Command[]} */
const MEASURING = [...STREAMING, "backpressure", "reads"];
/** @type {Command[]} */
const ALL = [...MEASURING, "report"];

/**
 * @template T
 * @param {string} value What --help calls the value.
 * @param {(text: string) => T} parse Throws with what it wanted.
 * @param {Command[]} commands
 * @param {string} help
 */
const one = (value, parse, commands, help) => ({ value, parse, commands, help, multiple: false });
/**
 * An option that may be repeated.
 * @template T
 * @param {string} value @param {(text: string) => T | T[]} parse @param {Command[]} commands
 * @param {string} help
 */
const many = (value, parse, commands, help) => ({
  ...one(value, (text) => /** @type {T[]} */ ([parse(text)].flat()), commands, help),
  multiple: true,
});
/** @param {Command[]} commands @param {string} help */
const flag = (commands, help) => one("", () => true, commands, help);

export const OPTIONS = {
  quick: flag(MEASURING, "a short, rough run"),
  rounds: one(
    "N",
    between(1, 1000, { whole: true }),
    [...STREAMING, "reads"],
    "samples of each case",
  ),
  duration: one(
    "SECONDS",
    between(0.1, 60, { whole: false }),
    [...STREAMING, "backpressure"],
    "length of a sample, or of a stall",
  ),
  only: many(
    "TEXT,...",
    words,
    ALL,
    "keep the cases whose name holds every word of a TEXT, as in 'bun,node sync'",
  ),
  runtime: many(
    "NAME=PATH",
    pair,
    MEASURING,
    "add another Node, Deno or Bun; the names node, deno and bun replace the default",
  ),
  add: many(
    "NAME=COMMAND",
    pair,
    ["shootout"],
    "add a writer: a shell command, given --line as its last argument",
  ),
  baseline: one(
    "NAME",
    nonEmpty,
    ["shootout", "report"],
    "the contender that ratios are taken against (default: GNU yes)",
  ),
  line: one("TEXT", line, ["shootout", "sizes"], "the line to repeat (default: y)"),
  reader: many(
    "NAME,...",
    readers,
    STREAMING,
    "pv (splices), pv-C (copies) or drain (splices all it can); the shootout takes several",
  ),
  pin: one("CPU[,CPU]", cpus, STREAMING, "pin writer and reader to one CPU, or to one each"),
  watch: one(
    "LESSON",
    nonEmpty,
    ["backpressure"],
    "show one lesson live, the runtimes side by side; by number, name or path",
  ),
  script: one(
    "FILE",
    nonEmpty,
    ["backpressure"],
    "diagnose your own program; it is run several times, with all permissions",
  ),
  size: one("BYTES", bytes, ["reads"], "your own file size, such as 64KiB (default: 3.3kB)"),
  count: one(
    "N",
    between(1, 1e6, { whole: true }),
    ["reads"],
    "your own number of reads (default: 100)",
  ),
  dir: one("FOLDER", nonEmpty, ["reads"], "a folder on the disk to test"),
  json: one("FILE", nonEmpty, ALL, "save the raw samples, for `report`"),
  markdown: one("FILE", nonEmpty, ALL, "write the report as Markdown"),
  csv: one("FILE", nonEmpty, ALL, "write one row for each case"),
  svg: one("FILE", nonEmpty, ALL, "write the charts"),
  html: one("FILE", nonEmpty, ALL, "write one self-contained page"),
  help: flag(ALL, "show this help"),
};
/** @typedef {{ [K in keyof typeof OPTIONS]?: ReturnType<(typeof OPTIONS)[K]["parse"]> }} Options */

/** @param {string[]} args */
function split(args) {
  const options = Object.fromEntries(
    Object.entries(OPTIONS).map(([name, { value }]) => [
      name,
      {
        type: value ? "string" : "boolean",
        multiple: true,
        ...(name === "help" && { short: "h" }),
      },
    ]),
  );
  try {
    return parseArgs({ args, options: /** @type {any} */ (options), allowPositionals: true });
  } catch (error) {
    throw new BadInput(
      `${messageOf(error).replace(/\. To specify a positional.*/s, "")} (see --help)`,
    );
  }
}

/**
 * @param {string[]} args
 * @returns {{ command: Command, file: string | undefined, options: Options }}
 */
export function parseOptions(args) {
  const { values, positionals } = split(args);
  const [word = "shootout", ...rest] = positionals;
  if (!Object.hasOwn(COMMANDS, word)) {
    throw new BadInput(`unknown command '${word}': choose ${Object.keys(COMMANDS).join(", ")}`);
  }
  const command = /** @type {Command} */ (word);
  const file = command === "report" ? rest.shift() : undefined;
  if (rest.length > 0) throw new BadInput(`unexpected argument '${rest[0]}'`);

  /** @type {Record<string, unknown>} */
  const options = {};
  for (const [name, { parse, commands, multiple }] of Object.entries(OPTIONS)) {
    /** @type {string[] | undefined} */
    const given = Reflect.get(values, name);
    if (!given) continue;
    if (!commands.includes(command)) throw new BadInput(`--${name} does not apply to ${command}`);
    const parsed = given.map((text) => {
      try {
        return parse(text);
      } catch (error) {
        throw new BadInput(`--${name} needs ${messageOf(error)}, not '${text}'`);
      }
    });
    options[name] = multiple ? parsed.flat() : parsed.at(-1);
  }
  if (command === "report" && file === undefined && !options.help) {
    throw new BadInput("report needs a results file: report FILE.json");
  }
  return { command, file, options };
}
