// Gets a module loaded before a JavaScript command, for the runs that try a cure or look inside.
import { closeSync, openSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import { itemAt } from "../../base/lists.js";
import { shellLine } from "../../base/shell.js";
import { ROOT } from "../../process/commands.js";
import { onPath } from "../../process/programs.js";

/** @import { Kind } from "../../process/commands.js" */
/** @import { Command } from "../../probe/reference.js" */

/** @param {string} path @returns {string} The file's #! line, if it has one. */
function interpreterOf(path) {
  try {
    const fd = openSync(path, "r");
    const start = Buffer.alloc(256);
    readSync(fd, start);
    closeSync(fd);
    return /^#!.*/.exec(`${start}`)?.[0] ?? "";
  } catch {
    return "";
  }
}

/** @param {string[]} argv */
const fileOf = ([file = ""]) => (file.includes("/") ? file : (onPath(file)[0] ?? file));

/** @param {string[]} argv @returns {string[] | undefined} The command written as a call of Deno, if it runs on Deno. */
function asDenoCommand(argv) {
  if (basename(itemAt(argv, 0)) === "deno") return argv;
  const words = interpreterOf(fileOf(argv)).slice(2).trim().split(/\s+/);
  const at = words.findIndex((word) => basename(word) === "deno");
  return at < 0 ? undefined : [...words.slice(at), fileOf(argv), ...argv.slice(1)];
}

/** @param {Pick<Command, "argv" | "env">} command @returns {boolean} True if it is Python, and its environment turns buffering off. */
export const isUnbufferedPython = ({ argv, env }) =>
  Boolean(env?.PYTHONUNBUFFERED) &&
  /python/.test(basename(itemAt(argv, 0)) + interpreterOf(fileOf(argv)));

/** @param {Pick<Command, "argv">} command */
export const isDeno = ({ argv }) => asDenoCommand(argv) !== undefined;

/** @param {string} word */
const quoted = (word) => (/[\s"\\]/.test(word) ? JSON.stringify(word) : word);

/**
 * A preload in the environment reaches through any launcher. Deno obeys NODE_OPTIONS only for
 * CommonJS, so a command that is Deno itself gets a flag instead.
 * @param {Command} command
 * @param {Kind[]} kinds
 * @param {{ esm: string, cjs: string }} module Its two entry files, from the project's root.
 * @returns {{ command: Command, words: string }} `words` is the same command, for a shell.
 */
export function withPreload(command, kinds, module) {
  const path = join(ROOT, module.esm);
  const deno = kinds.includes("deno") && asDenoCommand(command.argv);
  if (deno) {
    const argv = deno.toSpliced(
      ["run", "eval"].includes(`${deno[1]}`) ? 2 : 1,
      0,
      `--preload=${path}`,
    );
    return { command: { ...command, argv }, words: shellLine(argv) };
  }
  const { env = {} } = command;
  const required = kinds.includes("deno") ? join(ROOT, module.cjs) : path;
  const added = [
    {
      name: "NODE_OPTIONS",
      flag: `--require ${quoted(required)}`,
      suits: kinds.some((kind) => kind !== "bun"),
    },
    // Bun understands quotes only around the whole word.
    { name: "BUN_OPTIONS", flag: quoted(`--preload=${path}`), suits: kinds.includes("bun") },
  ].flatMap(({ name, flag, suits }) =>
    suits ? { name, value: `${env[name] ?? ""} ${flag}`.trim() } : [],
  );
  return {
    command: {
      ...command,
      env: { ...env, ...Object.fromEntries(added.map(({ name, value }) => [name, value])) },
    },
    words: [
      ...added.map(({ name, value }) => `${name}=${shellLine([value])}`),
      shellLine(command.argv),
    ].join(" "),
  };
}
