// The options that more than one benchmark takes.
import {
  between,
  flag,
  nonEmpty,
  option,
  pair,
  repeatable,
  someOf,
  words,
} from "../base/options.js";

/** @param {string} text */
function cpus(text) {
  const [, writer, reader = writer] = /^(\d+)(?:,(\d+))?$/.exec(text) ?? [];
  if (!writer || !reader) throw new Error("a CPU number, or two with a comma between");
  return { writer, reader };
}

/** @param {string} text */
function utf8(text) {
  // Node has already replaced any bytes that were not UTF-8.
  if (text.includes("\ufffd")) throw new Error("UTF-8 text");
  return text;
}

export const quick = flag("a short, rough run");
export const rounds = option("N", between(1, 1000, { whole: true }), "samples of each case");
export const duration = option(
  "SECONDS",
  between(0.1, 60, { whole: false }),
  "length of a sample, or of a stall",
);
export const only = repeatable(
  "TEXT,...",
  words,
  "keep the cases whose name holds every word of a TEXT, as in 'bun,node'; =NAME matches exactly",
);
export const runtime = repeatable(
  "NAME=PATH",
  pair,
  "add another Node, Deno or Bun; the names node, deno and bun replace the default",
);
export const baseline = option(
  "NAME",
  nonEmpty,
  "the contender that ratios are taken against (default: GNU yes, or the first in a race)",
);
export const line = option("TEXT", utf8, "the line to repeat (default: y)");
export const reader = repeatable(
  "NAME,...",
  someOf(/** @type {const} */ (["pv", "pv-C", "drain"])),
  "pv (splices), pv-C (copies) or drain (splices all it can); the shootout takes several",
);
export const pin = option("CPU[,CPU]", cpus, "pin writer and reader to one CPU, or to one each");

/** For the benchmarks that time an endless writer. */
export const STREAMING = { quick, rounds, duration, only, runtime, reader, pin };
