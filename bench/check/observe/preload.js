// Gets a module loaded before a JavaScript command, for the runs that try a cure or look inside.
import { basename, join } from "node:path";
import { ROOT } from "../../process/commands.js";
import { optionFor } from "../preloading.js";
import { interpreterOf, pathOf } from "./program.js";

/** @import { Command } from "../../probe/reference.js" */
/** @import { Kind } from "../../process/commands.js" */
/** @import { Preload } from "../observed.js" */

/** Deno takes `--preload` after one of these, or before a script that is named without one. */
const RUNS_A_SCRIPT = ["run", "eval"];

/** @param {string[]} argv @returns {{ interpreter: string[], at: number } | undefined} The place for `--preload`, if the command is Deno running a script. */
function placeOfFlag(argv) {
  const shebang = interpreterOf(argv);
  const from = shebang.findIndex((word) => basename(word) === "deno");
  const interpreter = from < 0 ? [] : shebang.slice(from);
  const [program = "", ...args] = [...interpreter, ...argv];
  if (basename(program) !== "deno") return undefined;
  const first = args.findIndex((word) => !word.startsWith("-"));
  if (RUNS_A_SCRIPT.includes(`${args[first]}`)) return { interpreter, at: first + 2 };
  // Any other plain word is a subcommand, such as `task`.
  return /^[a-z]+$/.test(`${args[first]}`) ? undefined : { interpreter, at: 1 };
}

/**
 * A preload in the environment reaches through any launcher. Deno takes only CommonJS from there.
 * @param {Pick<Command, "env">} command
 * @param {Kind[]} kinds
 * @param {{ esm: string, cjs: string }} module Its two entry files, from the project's root.
 * @returns {Preload}
 */
export function throughEnvironment({ env = {} }, kinds, { esm, cjs }) {
  const node = {
    name: "NODE_OPTIONS",
    flag: "--require",
    file: kinds.includes("deno") ? cjs : esm,
  };
  const bun = { name: "BUN_OPTIONS", flag: "--preload", file: esm };
  const wanted = new Set(kinds.map((kind) => (kind === "bun" ? bun : node)));
  return { variables: [...wanted].map((one) => ({ ...one, isSet: Boolean(env[one.name]) })) };
}

/**
 * A flag is better where Deno takes one, because it needs no permission to read.
 * @param {Pick<Command, "argv" | "env">} command
 * @param {Kind[]} kinds
 * @param {{ esm: string, cjs: string }} module
 * @returns {Preload}
 */
export function preloadFor(command, kinds, module) {
  const place = kinds.includes("deno") && placeOfFlag(command.argv);
  if (!place) return throughEnvironment(command, kinds, module);
  return { variables: [], deno: { ...place, file: module.esm } };
}

/** @param {string} word */
const quoted = (word) => (/[\s"\\]/.test(word) ? JSON.stringify(word) : word);

/** @param {Command} command @param {Preload} preload @returns {Command} */
export function withPreload(command, { variables, deno }) {
  const env = { ...command.env };
  for (const { name, flag, file } of variables)
    env[name] = `${env[name] ?? ""} ${optionFor(flag, join(ROOT, file), quoted)}`.trim();
  if (!deno) return { ...command, env };
  const { interpreter, at, file } = deno;
  const words = [...interpreter, ...command.argv.with(0, pathOf(command.argv))];
  return { ...command, argv: words.toSpliced(at, 0, `--preload=${join(ROOT, file)}`) };
}
