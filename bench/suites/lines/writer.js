// writer.js WAY KIND COUNT: prints that many lines, a call for each.
import { UNAVAILABLE, WAYS, WORKLOADS } from "./ways.js";

// On Deno, touching `process` would load the whole Node layer.
const [way = "", kind, count] = globalThis.Deno?.args ?? process.argv.slice(2);
const { make } = WORKLOADS[/** @type {keyof typeof WORKLOADS} */ (kind)];
const output = (await WAYS[way]?.open()) ?? process.exit(UNAVAILABLE);

/** @param {number} last */
function print(last) {
  for (let n = 1; n <= last; n++) output.line(make(n));
}
print(Number(count));
await output.end?.();
