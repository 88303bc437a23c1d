// Gets a module loaded before a JavaScript command, for the runs that try a cure or look inside.
import { closeSync, openSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { KIND_NAMES, ROOT } from "../process/commands.js";
import { onPath } from "../process/programs.js";

/** @import { Kind } from "../process/commands.js" */
/** @import { Command } from "./readers.js" */

/** @param {string} path @returns {string} Its #! line, if it has one. */
function interpreterOf(path) {
  try {
    const fd = openSync(path, "r");
    const start = Buffer.alloc(128);
    readSync(fd, start);
    closeSync(fd);
    return /^#!.*/.exec(`${start}`)?.[0] ?? "";
  } catch {
    return "";
  }
}

/** @param {string[]} argv */
const fileOf = ([file = ""]) => (file.includes("/") ? file : (onPath(file)[0] ?? file));

/** @param {Pick<Command, "argv">} command @returns {Kind | undefined} */
export function runtimeOf({ argv }) {
  const words = [basename(String(argv[0])), ...interpreterOf(fileOf(argv)).split(/[\s/]/)];
  return KIND_NAMES.find((kind) => words.includes(kind));
}

/**
 * @param {Command} command
 * @param {Kind} kind
 * @param {string} module From the project's root.
 * @returns {Command}
 */
export function withPreload(command, kind, module) {
  const { argv, env = {} } = command;
  const path = join(ROOT, module);
  if (kind === "node") {
    return {
      ...command,
      env: { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS ?? ""} --import=${pathToFileURL(path)}` },
    };
  }
  const isScript = interpreterOf(fileOf(argv)) !== "";
  if (kind === "bun" && isScript) {
    return {
      ...command,
      env: { ...env, BUN_OPTIONS: `${env.BUN_OPTIONS ?? ""} --preload=${path}` },
    };
  }
  // Deno takes it only as a flag, so a script with a #! line cannot be given one.
  if (isScript) return command;
  const at = ["run", "eval"].includes(String(argv[1])) ? 2 : 1;
  return { ...command, argv: argv.toSpliced(at, 0, `--preload=${path}`) };
}
