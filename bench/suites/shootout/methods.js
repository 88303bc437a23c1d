// Describes the ports' engines as methods of writing, for a reader who has not heard of the engines.
import { labelOf } from "../../report/frame.js";
import { properName } from "../../report/names.js";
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
  ["node", "Readable"],
  ["deno", "Deno.stdout.write"],
  ["bun", "Bun.write"],
]);

/** @param {Case} result Its runtime may have any name, but its command shows which port it ran. */
export const portOf = ({ command }) => /\b(node|deno|bun)\/yes\.[jt]s\b/.exec(command)?.[1];

/** @param {Case} result @param {Results} run @returns {string} Its name under its method's heading. */
export function rowNameOf(result, run) {
  const { name, group, runtime } = result;
  if (!runtime) return labelOf(run, name);
  const api = group === "native" ? STREAM_APIS.get(portOf(result) ?? "") : undefined;
  if (!api) return properName(runtime);
  return api.startsWith(`${properName(runtime)}.`) ? api : `${properName(runtime)} ${api}`;
}
