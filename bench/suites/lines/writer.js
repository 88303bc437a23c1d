// writer.js WAY KIND COUNT: prints that many lines, with one call for each.
import { UNAVAILABLE, WAYS, WORKLOADS } from "./ways.js";

// On Deno, touching `process` would load the whole Node layer.
const [way = "", kind = "", count] = globalThis.Deno?.args ?? process.argv.slice(2);
const { make, tag } = WORKLOADS[kind] ?? process.exit(2);
const output = (await WAYS[way]?.open()) ?? process.exit(UNAVAILABLE);

/** @param {number} last */
function print(last) {
  if (WAYS[way]?.tagged) for (let n = 1; n <= last; n++) tag(Object(output), n);
  else for (let n = 1; n <= last; n++) output.line(make(n));
}
if (output.batch) output.batch(() => print(Number(count)));
else print(Number(count));
await output.end?.();
