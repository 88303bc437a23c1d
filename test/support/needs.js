// Skips the tests whose system programs are missing. run.js reads the reason, and names them at its end.
import { spawnSync } from "node:child_process";
import { constants, writeSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { ENV, mayAccess } from "./project.js";
import { PACKAGES } from "./system-programs.js";

/** Returns where the tests' children find this program, or undefined. */
export const pathOf = (program) =>
  ENV.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => mayAccess(path, constants.X_OK));

const isGnu = (name) =>
  /GNU coreutils/.test(spawnSync(name, ["--version"], { env: ENV, encoding: "utf8" }).stdout);

export function isPresent(program) {
  if (!PACKAGES[program]) throw new Error(`Add ${program} to test/support/system-programs.js.`);
  return program.startsWith("GNU ") ? isGnu(program.slice(4)) : pathOf(program) !== undefined;
}

/** Returns tap's options for a test that runs these programs: `t.test(name, needs("strace"), fn)`. */
export function needs(...programs) {
  const missing = programs.filter((program) => !isPresent(program));
  return missing.length > 0 ? { skip: `missing: ${missing.join(", ")}` } : {};
}

/** Ends the file as skipped unless it has these programs. Call it before the file's first test. */
export function fileNeeds(...programs) {
  const { skip } = needs(...programs);
  if (!skip) return;
  const name = basename(process.argv[1]);
  writeSync(1, `TAP version 14\nok 1 - ${name} # SKIP ${skip}\n1..1\n# { total: 1, skip: 1 }\n`);
  process.exit(0);
}
