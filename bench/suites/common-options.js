// This file declares the options that more than one benchmark takes.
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

export const quick = flag("make a short run, with rough figures");
export const rounds = option(
  "N",
  between(1, 1000, { whole: true }),
  "how many samples to take of each case",
);
export const duration = option(
  "SECONDS",
  between(0.1, 60, { whole: false }),
  "how long each sample, or each stall of the reader, lasts",
);
export const only = repeatable(
  "TEXT,...",
  words,
  "keep only the cases whose name contains every word of one TEXT, as in 'bun,node'; =NAME matches a whole name",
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
  "the program that takes the output: pv, which discards it unread; pv-C, which copies every byte; or drain, which discards it as fast as the kernel allows; the shootout takes several",
);
export const pin = option(
  "CPU[,CPU]",
  cpus,
  "pin the writer and the reader to one CPU, or to one CPU each",
);

/** The benchmarks that time an endless writer all take these options. */
export const STREAMING = { quick, rounds, duration, only, runtime, reader, pin };
