import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ENGINE_NAMES, ENGINES } from "../../shared/repeat/engines.js";
import { BUN, copyOf, DENO, ENV, NODE20, NODE26, ROOT, scratch } from "./project.js";
import { FULL } from "./sampling.js";

const bare = copyOf("node", "deno", "bun", "shared");

export function makeBinary() {
  const cwd = scratch();
  execFileSync("npm", ["--prefix", ROOT, "run", "binary"], { cwd, env: ENV, stdio: "pipe" });
  return join(cwd, "yes-bun");
}

/** Every way that a port runs. All but koffi's run from a copy with no package installed. */
export const PORTS = [
  { name: "node with node:ffi", ffi: "node:ffi", argv: [NODE26, "--", join(bare, "node/yes.js")] },
  { name: "node with koffi", ffi: "koffi", argv: [NODE20, "--", join(ROOT, "node/yes.js")] },
  { name: "node without FFI", argv: [NODE20, "--", join(bare, "node/yes.js")] },
  {
    name: "deno with FFI",
    ffi: "Deno.dlopen",
    argv: [DENO, "run", "--allow-ffi", join(bare, "deno/yes.ts")],
  },
  { name: "deno without FFI", argv: [DENO, "run", join(bare, "deno/yes.ts")] },
  { name: "bun", ffi: "bun:ffi", argv: [BUN, "run", join(bare, "bun/yes.ts")] },
  ...(FULL ? [{ name: "bun binary", ffi: "bun:ffi", argv: [makeBinary()] }] : []),
];

export const FFI_PORTS = PORTS.filter(({ ffi }) => ffi);

export const enginesOf = (port) =>
  ENGINE_NAMES.filter((name) => port.ffi || ENGINES[name].ffi !== "required");

/** The same command, with a clock by which every reader is fast. */
export function withCountingClock(argv, clock = join(ROOT, "test/fixtures/counting-clock.js")) {
  if (argv[0].endsWith("yes-bun")) return ["env", `BUN_OPTIONS=--preload=${clock}`, ...argv];
  const at = argv[1] === "run" ? 2 : 1;
  return argv.toSpliced(at, 0, `${at === 2 ? "--preload" : "--import"}=${clock}`);
}

export const WRITERS = PORTS.flatMap((port) =>
  enginesOf(port).map((engine) => ({
    name: `${port.name}, ${engine}`,
    port,
    engine,
    argv: engine === "auto" ? port.argv : [...port.argv, `--engine=${engine}`],
  })),
);
