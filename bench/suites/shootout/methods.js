// Describes the ports' engines as methods of writing, for a reader who has not heard of the engines.
import { labelOf } from "../../report/frame.js";
import { listed, programOf } from "../../report/names.js";
import { CONSOLE_LOG } from "./cases.js";

/** @import { EngineName } from "../../../shared/repeat/engines.js" */
/** @import { Case } from "../../measure/case.js" */
/** @import { Results } from "../../results/schema.js" */

/**
 * `noun` names a method in a sentence.
 * @type {Record<EngineName | typeof CONSOLE_LOG, { heading: string, noun: string }>}
 */
const METHODS = {
  auto: {
    heading: "The default engine: zero-copy if the reader is fast",
    noun: "the default engine",
  },
  "zero-copy": { heading: "Zero-copy: tee(2) or splice(2), called through FFI", noun: "zero-copy" },
  sync: { heading: "Plain blocking writes", noun: "blocking writes" },
  native: { heading: "Each runtime's own stream API", noun: "the stream API" },
  [CONSOLE_LOG]: { heading: "console.log in a loop", noun: "console.log" },
};

/** @param {Case} result @returns Its method, or undefined if it is another program. */
export const methodOf = ({ group }) =>
  Object.entries(METHODS).find(([engine]) => engine === group)?.[1];

/** @param {Case} result */
export const headingOf = (result) => methodOf(result)?.heading ?? "Other programs";

const STREAM_APIS = new Map([
  ["node", "Node Readable"],
  ["deno", "Deno.stdout.write"],
  ["bun", "Bun.write"],
]);

/**
 * Names a case among those that use its method: by its stream API, its runtime or its program.
 * @param {Case} result
 * @param {Results} run
 */
export function rowNameOf({ name, group, runtime, command }, run) {
  if (!runtime) return labelOf(run, name);
  const program = programOf(run, runtime);
  // A runtime may have any name, but its command shows which port it ran.
  const port = /\b(node|deno|bun)\/yes\.[jt]s\b/.exec(command)?.[1] ?? "";
  const api = group === "native" && STREAM_APIS.get(port);
  if (!api) return program.hasNamesake ? labelOf(run, runtime) : program.name;
  if (program.hasNamesake) return `${api.replace("Node ", "")} (${program.version})`;
  return api.startsWith(program.name) ? api : `${api} (${program.name})`;
}

/** @param {Results} run @returns {(entries: { case: Case }[]) => string} Names their runtimes. */
export const runtimesIn = (run) => (entries) =>
  listed(entries.map((entry) => rowNameOf({ ...entry.case, group: "" }, run)));
