// Gets a module loaded before a JavaScript command, for the runs that try a cure or look inside.
import { closeSync, openSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import { itemAt } from "../base/lists.js";
import { shellLine } from "../base/shell.js";
import { ROOT } from "../process/commands.js";
import { onPath } from "../process/programs.js";

/** @import { Kind } from "../process/commands.js" */
/** @import { Command } from "./readers.js" */

/** @param {string} path @returns {string} Its #! line, if it has one. */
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

/** @param {string[]} argv @returns {string[] | undefined} The same as a call of Deno, if it is one. */
function asDenoCommand(argv) {
  if (basename(itemAt(argv, 0)) === "deno") return argv;
  const words = interpreterOf(fileOf(argv)).slice(2).trim().split(/\s+/);
  const at = words.findIndex((word) => basename(word) === "deno");
  return at < 0 ? undefined : [...words.slice(at), fileOf(argv), ...argv.slice(1)];
}

/** @param {Pick<Command, "argv">} command */
export const isDeno = ({ argv }) => asDenoCommand(argv) !== undefined;

/**
 * Node and Bun take a preload from the environment, which reaches through any launcher. Deno takes
 * it only as a flag.
 * @param {Command} command
 * @param {Kind[]} kinds
 * @param {string} module From the project's root.
 * @returns {{ command: Command, words: string }} `words` is the same command, for a shell.
 */
export function withPreload(command, kinds, module) {
  const path = join(ROOT, module);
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
  const added = [
    ...(kinds.includes("node")
      ? [
          {
            name: "NODE_OPTIONS",
            flag: `--require ${/[\s"\\]/.test(path) ? JSON.stringify(path) : path}`,
          },
        ]
      : []),
    ...(kinds.includes("bun") ? [{ name: "BUN_OPTIONS", flag: `--preload=${path}` }] : []),
  ].map(({ name, flag }) => ({ name, value: `${env[name] ?? ""} ${flag}`.trim() }));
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
