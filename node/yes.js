import { main } from "../shared/yes/main.js";
import { processHost } from "../shared/yes/node-api.js";
import { stdout } from "./stdout.js";

const loadLibc = async () => (await import("./libc.js")).loadLibc();

await main(
  {
    ...processHost(process, () => process.getBuiltinModule("node:fs")),
    runtime: `Node ${process.versions.node}`,
    encode: (text) => Buffer.from(text),
  },
  {
    stdout,
    loadLibc,
    cores: () => process.getBuiltinModule("node:os").availableParallelism(),
    now: () => process.uptime() * 1000,
  },
);
