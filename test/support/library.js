import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUN, DENO, NODE20, NODE26, scratch } from "./project.js";

export const LIBRARY = new URL("../../shared/stdout/index.js", import.meta.url).href;
export const REGISTER = new URL("../../shared/stdout/register.js", import.meta.url).href;
export const WARM_UP = new URL("../fixtures/library/warm-up.mjs", import.meta.url).href;
export const FINISH = new URL("../../shared/stdout/register/finish.js", import.meta.url).href;

/** Deno gets no permission. */
export const RUNTIMES = [
  { name: "node 20", argv: [NODE20], preload: "--import" },
  { name: "node 26", argv: [NODE26], preload: "--import" },
  { name: "deno", argv: [DENO, "run", "--no-prompt"], preload: "--preload" },
  { name: "bun", argv: [BUN], preload: "--preload" },
];

/** With all permissions, and the module preloaded if there is one. */
export const command = ({ name, argv, preload }, file, module) => [
  ...argv,
  ...(name === "deno" ? ["--allow-all"] : []),
  ...(module ? [`${preload}=${name === "bun" ? fileURLToPath(module) : module}`] : []),
  file,
];

const folder = scratch();
let serial = 0;

/** Saves a program that has the library and `openBatch` imported. */
export function program(
  code,
  imports = `import { onBrokenPipe, stderr, stdout } from "${LIBRARY}"; import { openBatch } from "${WARM_UP}";`,
) {
  const path = join(folder, `${serial++}.mjs`);
  writeFileSync(path, `${imports}\n${code}\n`);
  return path;
}
