// Finds the programs that the benchmarks start.
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { Child, firstLineOf } from "./child.js";
import { interruption, sharedScratch } from "./cleanup.js";
import { KIND_NAMES, ROOT, RUNTIME_TRAITS, refuseDuplicates } from "./commands.js";

/** @import { Kind, Runtime } from "./commands.js" */

const FETCHED = join(ROOT, ".runtimes/");
const INSTALL_RUNTIME = "scripts/install-runtime.sh";
/** This is the major version of the newest Node that package.json pins. */
const PINNED_NODE = 26;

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
    const version = RUNTIME_TRAITS[kind].version.exec(said)?.[1];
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

/**
 * Finds a program in the clone, into which compare.sh lets it be installed.
 * @param {string} folder
 * @param {string} name
 * @param {string[]} installer A script, from the project's root, and its arguments.
 * @returns {Promise<{ path: string | undefined, failure?: string }>}
 */
async function fetchPinned(folder, name, [script = "", ...args]) {
  const pinned = join(FETCHED, folder, "bin", name);
  if (!process.env.YES_PORTS_INSTALL_RUNTIMES) return { path: [pinned].find(isProgram) };
  // The whole environment: npm and apt may need their settings for certificates and proxies.
  const installer = new Child([join(ROOT, script), ...args], { env: process.env });
  installer.process.stderr?.pipe(process.stderr, { end: false });
  interruption.addEventListener("abort", () => installer.kill());
  await installer.exited;
  return { path: [pinned].find(isProgram), failure: installer.exitDescription };
}

/** @param {string} name @param {string[]} installer @returns {ReturnType<typeof fetchPinned>} */
export async function findOrInstall(name, installer) {
  const [path] = onPath(name);
  return path ? { path } : fetchPinned(name, name, installer);
}

/** @param {Kind} kind @returns {Promise<Runtime>} */
export async function findRuntime(kind) {
  if (kind === "node") return identify(kind, process.execPath);
  const { path, failure } = await findOrInstall(kind, [INSTALL_RUNTIME, kind]);
  if (path) return identify(kind, path);
  const missing = failure
    ? `${kind} could not be installed: ${failure}`
    : `${kind} is not installed (npm install -g ${kind})`;
  return { name: kind, kind, path: kind, version: "", missing };
}

/**
 * A fresh Deno or Bun would have an unfair lead over an old Node, so the pinned Node takes its place.
 * @param {Runtime} node The Node on PATH.
 * @returns {Promise<Runtime>}
 */
async function freshNode(node) {
  if (Number.parseInt(node.version, 10) >= PINNED_NODE) return node;
  const folder = `node${PINNED_NODE}`;
  const { path } = await fetchPinned(folder, "node", [INSTALL_RUNTIME, folder]);
  const pinned = path && (await identify("node", path));
  if (pinned && !pinned.missing) return pinned;
  const caution = `Node ${PINNED_NODE} could not be fetched and run, so the older Node on PATH takes part.`;
  console.error(`Warning: ${caution}`);
  return { ...node, caution };
}

/**
 * @param {{ name: string, value: string }[]} [given] From --runtime.
 * @returns {Promise<Runtime[]>}
 */
export async function findRuntimes(given = []) {
  refuseDuplicates(given, "--runtime");
  const runtimes = [];
  for (const kind of KIND_NAMES) {
    if (!given.some(({ name }) => name === kind)) runtimes.push(await findRuntime(kind));
  }
  const [first] = runtimes;
  const anyFetched = runtimes.some(({ path }) => path.startsWith(FETCHED));
  if (first?.kind === "node" && anyFetched && process.env.YES_PORTS_INSTALL_RUNTIMES)
    runtimes[0] = await freshNode(first);
  for (const { name, value } of given) {
    runtimes.push(
      await identify(name, (value.includes("/") ? undefined : onPath(value)[0]) ?? resolve(value)),
    );
  }
  return runtimes.sort((a, b) => KIND_NAMES.indexOf(a.kind) - KIND_NAMES.indexOf(b.kind));
}

/** @param {string} path @returns {Promise<{ maker?: string | undefined, version?: string | undefined }>} */
async function coreutilsVersion(path) {
  const [, maker, version] =
    /^\S+ \((.+)\) (\S+)$/.exec(await firstLineOf([path, "--version"])) ?? [];
  return { maker, version };
}

/**
 * A GNU tool by what it says it is: npm packages and other systems' tools have the names too.
 * @param {"yes" | "seq"} tool
 * @returns {Promise<{ name: string, path: string, version: string, missing?: string }>}
 */
export async function findGnu(tool) {
  let other;
  for (const path of [...onPath(tool), ...onPath(`g${tool}`)]) {
    const { maker, version = "of unknown version" } = await coreutilsVersion(path);
    if (maker === "GNU coreutils") return { name: `GNU ${tool}`, path, version };
    other ??= { name: maker ? `${maker} ${tool}` : `${tool} (not GNU)`, path, version };
  }
  return (
    other ?? {
      name: `GNU ${tool}`,
      path: tool,
      version: "",
      missing: `no ${tool} or g${tool} on PATH`,
    }
  );
}

/**
 * @param {string} command From --add. Only a lone program that is called yes is asked.
 * @returns {Promise<string | undefined>}
 */
export async function versionOfYes(command) {
  if (!/^([\w.+/-]*\/)?g?yes$/.test(command)) return undefined;
  const { maker, version } = await coreutilsVersion(command);
  return version && (maker === "GNU coreutils" ? `(GNU ${version})` : version);
}

/**
 * @param {string} name
 * @param {string} source From the project's root.
 * @returns {Promise<{ name: string, path: string, version: string, missing?: string }>}
 */
export async function compileC(name, source) {
  const path = join(sharedScratch(), basename(source, ".c"));
  const [cc] = onPath("cc");
  if (!cc) return { name, path, version: "", missing: "no cc on PATH" };
  const compiler = new Child([cc, "-O2", "-o", path, join(ROOT, source)], { env: process.env });
  await compiler.exited;
  if (!isProgram(path))
    return { name, path, version: "", missing: `cc ${compiler.exitDescription}` };
  return { name, path, version: `(cc ${await firstLineOf([cc, "-dumpversion"])}, -O2)` };
}
