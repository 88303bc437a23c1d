import { main } from "../shared/yes/main.js";
import { processHost } from "../shared/yes/node-api.js";
import { loadLibc } from "./libc.ts";
import { stdout } from "./stdout.ts";

/**
 * The port collects garbage this often. Left alone, Bun lets 8 MiB of garbage pile up. Collecting
 * more often than this costs speed.
 */
const COLLECT_MS = 250;
let collected = performance.now();

function collectGarbage(time: number): boolean {
  if (time - collected <= COLLECT_MS) return false;
  Bun.gc(true);
  collected = performance.now();
  return true;
}

await main(
  {
    ...processHost(process, () => require("node:fs")),
    runtime: `Bun ${Bun.version}`,
    drops: { leadingDashes: true },
    encode: (text) => Buffer.from(text),
    collectGarbage,
  },
  {
    stdout,
    loadLibc: async () => loadLibc(),
    cores: () => navigator.hardwareConcurrency,
    now: () => performance.now(),
  },
);
