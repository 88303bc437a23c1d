import { accessSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { environmentOf, furnishHome, networkOf } from "./environment.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const WINDOWS = process.platform === "win32";

const pinned = (name, program) =>
  join(
    process.env.TEST_RUNTIMES ?? join(ROOT, ".runtimes"),
    name,
    "bin",
    WINDOWS ? `${program}.exe` : program,
  );
export const NODE20 = pinned("node20", "node");
export const NODE26 = pinned("node26", "node");
export const DENO = pinned("deno", "deno");
export const BUN = pinned("bun", "bun");

export function mayAccess(path, mode) {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

const folders = [];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
// Ctrl-C and a terminal that closes must run the clean-up too, or endless writers would run on.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

export function scratch(parent = tmpdir()) {
  folders.push(mkdtempSync(join(parent, "yes-test-")));
  return folders.at(-1);
}

process.umask(0o022);
/** The first process of a run makes the home, and the others share it. */
const home = process.env.YES_TEST_HOME ?? furnishHome(scratch());

/** The environment of every child. */
export const ENV = environmentOf(home, {
  first: [dirname(BUN), dirname(DENO)],
  last: [dirname(pinned("pv", "pv"))],
});

/** `ENV` for a child that installs, which may need the user's proxies and certificates. */
export const onlineEnv = () => ({ ...ENV, ...networkOf(home) });

/** Part of the project, away from node_modules. */
export function copyOf(...paths) {
  const folder = scratch();
  for (const path of ["package.json", ...paths]) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  return folder;
}
