// Runs a command once with inside.cjs preloaded, and gathers what that reports. Any command may turn
// out to start a JavaScript runtime, and one that does not is unaffected.
import { sum } from "simple-statistics";
import { recordReference } from "../../probe/reference.js";
import { KIND_NAMES } from "../../process/commands.js";
import { throughEnvironment, withPreload } from "./preload.js";
import { runsOn } from "./program.js";

/** @import { Command, Limits } from "../../probe/reference.js" */
/** @import { Kind } from "../../process/commands.js" */
/** @import { Inside } from "../observed.js" */

/** @typedef {{ kind?: Kind, mayNotRead?: boolean, handles?: string, unsent?: number }} InsideReport A line that inside.cjs prints. */

const REPORTER = "bench/check/observe/inside.cjs";

/** @param {Command} command @param {Limits} limits @returns {Promise<Inside>} */
export async function lookInside(command, limits) {
  const preload = throughEnvironment(command, KIND_NAMES, { esm: REPORTER, cjs: REPORTER });
  const { errors } = await recordReference(withPreload(command, preload), limits);
  /** @type {InsideReport[]} */
  const reports = `${errors.start}`
    .split("\n")
    .filter((line) => /^\{"yesPorts":\{[^{}]*\}\}$/.test(line))
    .map((line) => JSON.parse(line).yesPorts);
  return {
    kinds: [...new Set(reports.flatMap(({ kind }) => kind ?? []))],
    handles: [...new Set(reports.flatMap(({ handles }) => handles ?? []))],
    unsent: sum(reports.map(({ unsent }) => unsent ?? 0)),
    isDeno: runsOn(command.argv, /^deno$/),
    mayNotRead: reports.some(({ mayNotRead }) => mayNotRead),
  };
}
