import { createRequire } from "node:module";
import { main } from "../shared/yes/main.js";
import { processHost } from "../shared/yes/node-api.js";
import { stdout } from "./stdout.js";

// Importing a built-in module runs all its lazy getters: `node:fs` would load the streams, and
// `node:process` would make stdout non-blocking.
const require = createRequire(import.meta.url);

const loadLibc = async () => (await import("./libc.js")).loadLibc();

await main(
  {
    ...processHost(process, () => require("node:fs")),
    runtime: `Node ${process.versions.node}`,
    encode: (text) => Buffer.from(text),
  },
  {
    stdout,
    loadLibc,
    cores: () => require("node:os").availableParallelism(),
    now: () => process.uptime() * 1000,
  },
);
