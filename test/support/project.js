import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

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

const { NODE_OPTIONS, NODE_EXTRA_CA_CERTS, POSIXLY_CORRECT, PYTHONUNBUFFERED, ...inherited } =
  process.env;
export const ENV = {
  ...inherited,
  LC_ALL: "C",
  NO_COLOR: "1",
  PATH: [dirname(BUN), dirname(DENO), process.env.PATH].join(delimiter),
};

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

/** Part of the project, away from node_modules. */
export function copyOf(...paths) {
  const folder = scratch();
  for (const path of ["package.json", ...paths]) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  return folder;
}
