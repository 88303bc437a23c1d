import { main } from "../shared/main.js";
import { processHost } from "../shared/node-api.js";
import { loadLibc } from "./libc.ts";
import { stdout } from "./stdout.ts";

await main({
  ...processHost(process, require("node:fs")),
  runtime: `Bun ${Bun.version}`,
  drops: "a leading --",
  encode: (text) => Buffer.from(text),
  now: () => performance.now(),
  stdout,
  loadLibc,
});
