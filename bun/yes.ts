import { main } from "../shared/main.js";
import { processHost } from "../shared/node-api.js";
import { loadLibc } from "./libc.ts";
import { stdout } from "./stdout.ts";

/** Left alone, Bun lets 8 MiB of garbage pile up. Collecting more often than this costs speed. */
const COLLECT_MS = 250;
let collected = performance.now();

/** The engines never yield to a timer, but they all read the clock. */
function now(): number {
  const time = performance.now();
  if (time - collected <= COLLECT_MS) return time;
  Bun.gc(true);
  collected = performance.now();
  return collected;
}

await main({
  ...processHost(process, require("node:fs")),
  runtime: `Bun ${Bun.version}`,
  drops: "a leading --",
  encode: (text) => Buffer.from(text),
  now,
  stdout,
  loadLibc,
});
