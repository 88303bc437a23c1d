// Finds the programs that the benchmarks start.
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { interruption } from "./cleanup.js";
import { KIND_NAMES, KINDS, ROOT, refuseDuplicates } from "./commands.js";
import { Child, firstLineOf } from "./processes.js";

/** @typedef {import("./commands.js").Kind} Kind */
/** @typedef {import("./commands.js").Runtime} Runtime */

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** @param {string} name @returns {string[]} Every match on PATH, in order. */
export const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .filter(isProgram);

/** @param {string} name @param {string} path @returns {Promise<Runtime>} */
async function identify(name, path) {
  const said = await firstLineOf([path, "--version"]);
  for (const kind of KIND_NAMES) {
    const version = KINDS[kind].version.exec(said)?.[1];
    if (version) return { name, kind, path, version };
  }
  const missing = `${path} is not ${isProgram(path) ? "Node, Deno or Bun" : "there, or not executable"}`;
  return {
    name,
    kind: KIND_NAMES.find((kind) => name.includes(kind)) ?? "node",
    path,
    version: "",
    missing,
  };
}

/** @param {Kind} kind @returns {Promise<Runtime>} */
async function findDefault(kind) {
  const pinned = join(ROOT, ".runtimes", kind, "bin", kind);
  const path = kind === "node" ? process.execPath : (onPath(kind)[0] ?? pinned);
  let missing = `${kind} is not installed (npm install -g ${kind})`;
  if (path === pinned && process.env.YES_PORTS_INSTALL_RUNTIMES) {
    // The whole environment: npm may need its certificate settings.
    const installer = new Child([join(ROOT, "bench/harness/install-runtime.sh"), kind], {
      env: process.env,
    });
    installer.process.stderr?.pipe(process.stderr, { end: false });
    const stop = () => installer.kill();
    interruption.addEventListener("abort", stop);
    await installer.exited;
    missing = `${kind} could not be installed: ${installer.exitDescription}`;
  }
  return isProgram(path)
    ? identify(kind, path)
    : { name: kind, kind, path: kind, version: "", missing };
}

/**
 * @param {{ name: string, value: string }[]} [given] From --runtime.
 * @returns {Promise<Runtime[]>}
 */
export async function findRuntimes(given = []) {
  refuseDuplicates(
    given.map(({ name }) => name),
    "--runtime",
  );
  const runtimes = [];
  for (const kind of KIND_NAMES) {
    if (!given.some(({ name }) => name === kind)) runtimes.push(await findDefault(kind));
  }
  for (const { name, value } of given) {
    runtimes.push(
      await identify(name, (value.includes("/") ? undefined : onPath(value)[0]) ?? resolve(value)),
    );
  }
  return runtimes.sort((a, b) => KIND_NAMES.indexOf(a.kind) - KIND_NAMES.indexOf(b.kind));
}

/**
 * GNU yes by what it says it is: an npm package and other systems' tools have the name too.
 * @returns {Promise<{ name: string, path: string, version: string, missing?: string }>}
 */
export async function findGnuYes() {
  let other;
  for (const path of [...onPath("yes"), ...onPath("gyes")]) {
    const said = await firstLineOf([path, "--version"]);
    const [, maker, version = "of unknown version"] = /^g?yes \((.+)\) (\S+)$/.exec(said) ?? [];
    if (maker === "GNU coreutils") return { name: "GNU yes", path, version };
    other ??= { name: maker ? `${maker} yes` : "yes (not GNU)", path, version };
  }
  return other ?? { name: "GNU yes", path: "yes", version: "", missing: "no yes or gyes on PATH" };
}
