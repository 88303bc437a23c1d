// Describes the ports' engines as methods of writing, for a reader who has not heard of the engines.
import { labelOf } from "../../report/frame.js";
import { properName } from "../../report/names.js";

/** @import { EngineName } from "../../../shared/repeat/engines.js" */
/** @import { Case } from "../../measure/case.js" */
/** @import { Results } from "../../results/schema.js" */

/**
 * `noun` names a method in a sentence. `ranksRuntimes` is true if every runtime does the same work
 * with it. That is not so for the stream APIs, of which one writes from a thread and two block.
 * @type {Record<EngineName, { heading: string, noun: string, ranksRuntimes: boolean }>}
 */
const METHODS = {
  auto: {
    heading: "The default engine: zero-copy if the reader is fast",
    noun: "the default engine",
    ranksRuntimes: true,
  },
  "zero-copy": {
    heading: "Zero-copy: tee(2) or splice(2), called through FFI",
    noun: "zero-copy",
    ranksRuntimes: true,
  },
  sync: { heading: "Plain blocking writes", noun: "blocking writes", ranksRuntimes: true },
  native: {
    heading: "Each runtime's own stream API",
    noun: "the stream APIs",
    ranksRuntimes: false,
  },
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
