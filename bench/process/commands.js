// The command lines that the benchmarks run. Nothing here starts a process.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ENGINES } from "../../shared/repeat/engines.js";
import { BadInput } from "../base/errors.js";
import { shellWords } from "../base/shell.js";

/** @import { EngineName } from "../../shared/repeat/engines.js" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * All that the benchmarks know of a runtime. `version` tells them apart by `--version`, and
 * `ignoreConfig` keeps the current folder's settings out of a measurement.
 * @type {Record<"node" | "deno" | "bun", { version: RegExp, port: { entry: string, stdout: string, libc: string }, run: string[], ignoreConfig: string[],
 *   preload: string, permissions?: true }>}
 */
export const RUNTIME_TRAITS = {
  node: {
    version: /^v(\d+\.\S+)$/,
    port: { entry: "node/yes.js", stdout: "node/stdout.js", libc: "node/libc.js" },
    run: [],
    ignoreConfig: [],
    preload: "--import",
  },
  deno: {
    version: /^deno (\S+)/,
    port: { entry: "deno/yes.ts", stdout: "deno/stdout.ts", libc: "deno/libc.ts" },
    run: ["run", "--quiet"],
    ignoreConfig: ["--no-config", "--no-prompt"],
    preload: "--preload",
    permissions: true,
  },
  bun: {
    version: /^(\d+\.\d+\.\S+)$/,
    port: { entry: "bun/yes.ts", stdout: "bun/stdout.ts", libc: "bun/libc.ts" },
    run: [],
    ignoreConfig: ["--no-env-file", "--config=/dev/null"],
    preload: "--preload",
  },
};
/** @typedef {keyof typeof RUNTIME_TRAITS} Kind */
export const KIND_NAMES = /** @type {Kind[]} */ (Object.keys(RUNTIME_TRAITS));

/**
 * @typedef {object} Runtime
 * @property {string} name
 * @property {Kind} kind
 * @property {string} path
 * @property {string} version
 * @property {string} [missing] Why it cannot be used.
 * @property {string} [caution] Why it is an unfair match for the other runtimes.
 */

/**
 * @param {{ kind?: string | undefined }} program Its `kind` is the one runtime that can run it.
 * @param {Runtime[]} runtimes
 */
export const runtimesFor = (program, runtimes) =>
  runtimes.filter(({ kind }) => (program.kind ?? kind) === kind);

/** @param {{ name: string }[]} named @param {string} option */
export function refuseDuplicates(named, option) {
  const twin = named.find(({ name }, i) => named.findIndex((one) => one.name === name) !== i);
  if (twin) throw new BadInput(`${option}: the name '${twin.name}' is taken`);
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
 * @param {{ args?: string[], allow?: "ffi" | "read" | "all" | undefined, preload?: string, flags?: string[], asAuthor?: boolean }} [how]
 *   `asAuthor` lets the runtime read its configuration files, as a user's program may need.
 */
export function scriptCommand(
  { kind, path },
  script,
  { args = [], allow, preload, flags = [], asAuthor } = {},
) {
  const traits = RUNTIME_TRAITS[kind];
  const before = preload ? [traits.preload, join(ROOT, preload)] : [];
  // Node would take some options even from after the script's name.
  const end = kind === "node" ? ["--"] : [];
  return [
    path,
    ...traits.run,
    ...(asAuthor ? [] : traits.ignoreConfig),
    ...(allow && traits.permissions ? [`--allow-${allow}`] : []),
    ...before,
    ...flags,
    ...end,
    resolve(ROOT, script),
    ...args,
  ];
}

/** @param {Runtime} runtime @param {string} file A user's program, run as its author would run it. */
export const authorCommand = (runtime, file) =>
  scriptCommand(runtime, file, { allow: "all", asAuthor: true }).with(-1, file);

/**
 * @param {Runtime} runtime
 * @param {EngineName} engine
 * @param {string[]} args
 */
export const portCommand = (runtime, engine, args) =>
  scriptCommand(runtime, RUNTIME_TRAITS[runtime.kind].port.entry, {
    args: [...(engine === "auto" ? [] : [`--engine=${engine}`]), ...args],
    allow: ENGINES[engine].ffi === "never" ? undefined : "ffi",
  });

/**
 * A command as results record it. They get shared, so it names no folder of this machine.
 * @param {string[]} argv
 */
export const recorded = ([file = "", ...args]) =>
  shellWords([file.slice(file.lastIndexOf("/") + 1), ...args.map((arg) => arg.replace(ROOT, ""))]);
