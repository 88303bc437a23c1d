// Finds the programs that the benchmarks start.
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { BadInput } from "../errors.js";
import { Child, firstLineOf, interruption } from "./processes.js";
import { shellWords } from "./rounds.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * All that the benchmarks know of a runtime. `version` tells them apart by `--version`.
 * @type {Record<"node" | "deno" | "bun", { version: RegExp, port: string, run: string[],
 *   preload: string, permissions?: true }>}
 */
const KINDS = {
  node: { version: /^v(\d+\.\S+)$/, port: "node/yes.js", run: [], preload: "--import" },
  deno: {
    version: /^deno (\S+)/,
    port: "deno/yes.ts",
    run: ["run", "--quiet", "--no-config", "--no-prompt"],
    preload: "--preload",
    permissions: true,
  },
  bun: {
    version: /^(\d+\.\d+\.\S+)$/,
    port: "bun/yes.ts",
    run: ["--no-env-file", "--config=/dev/null"],
    preload: "--preload",
  },
};
/** @typedef {keyof typeof KINDS} Kind */
const KIND_NAMES = /** @type {Kind[]} */ (Object.keys(KINDS));

/**
 * @typedef {object} Runtime
 * @property {string} name
 * @property {Kind} kind
 * @property {string} path
 * @property {string} version
 * @property {string} [missing] Why it cannot be used.
 */

/** @param {string} path */
function isProgram(path) {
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
    const installer = new Child([join(ROOT, "bench/run/install-runtime.sh"), kind], {
      env: process.env,
    });
    installer.process.stderr?.pipe(process.stderr, { end: false });
    const stop = () => installer.kill();
    interruption().addEventListener("abort", stop);
    await installer.exited;
    missing = `${kind} could not be installed: ${installer.fate}`;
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
  refuseTwins(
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
 * @param {{ kind?: string | undefined }} program Its `kind` is the one runtime that can run it.
 * @param {Runtime[]} runtimes
 */
export const runtimesFor = (program, runtimes) =>
  runtimes.filter(({ kind }) => (program.kind ?? kind) === kind);

/** @param {string[]} names @param {string} option */
export function refuseTwins(names, option) {
  const twin = names.find((name, i) => names.indexOf(name) !== i);
  if (twin !== undefined) throw new BadInput(`${option}: the name '${twin}' is taken`);
}

/** @param {{ name: string, kind?: string, version: string, missing?: string }[]} programs */
export const versionsOf = (programs) =>
  programs
    .filter(({ missing }) => !missing)
    .map(({ name, kind = name, version }) => ({
      name,
      version: name === kind ? version : `(${kind} ${version})`,
    }));

/**
 * @param {Runtime} runtime
 * @param {string} script From the project's root, unless absolute.
 * @param {{ args?: string[], allow?: "ffi" | "read" | "all" | undefined, preload?: string, flags?: string[] }} [how]
 */
export function scriptCommand(
  { kind, path },
  script,
  { args = [], allow, preload, flags = [] } = {},
) {
  const traits = KINDS[kind];
  const before = preload ? [traits.preload, join(ROOT, preload)] : [];
  // Node would take some options even from after the script's name.
  const end = kind === "node" ? ["--"] : [];
  return [
    path,
    ...traits.run,
    ...(allow && traits.permissions ? [`--allow-${allow}`] : []),
    ...before,
    ...flags,
    ...end,
    resolve(ROOT, script),
    ...args,
  ];
}

/** @param {Runtime} runtime */
export const portOf = ({ kind }) => KINDS[kind].port;

/**
 * @param {Runtime} runtime
 * @param {import("../../shared/arguments.js").Engine} engine
 * @param {string[]} args
 */
export const portCommand = (runtime, engine, args) =>
  scriptCommand(runtime, portOf(runtime), {
    args: [...(engine === "auto" ? [] : [`--engine=${engine}`]), ...args],
    allow: engine === "auto" || engine === "zero-copy" ? "ffi" : undefined,
  });

/**
 * A command as results record it. They get shared, so it names no folder of this machine.
 * @param {string[]} argv
 */
export const recorded = ([file = "", ...args]) =>
  shellWords([file.slice(file.lastIndexOf("/") + 1), ...args.map((arg) => arg.replace(ROOT, ""))]);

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
