// Tells what runs a command, from its name and its #! line.
import { closeSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import { itemAt } from "../../base/lists.js";
import { onPath } from "../../process/programs.js";

/** Linux reads no more than this of a #! line. */
const SHEBANG_BYTES = 256;

/** @param {string[]} argv */
export const pathOf = ([file = ""]) => (file.includes("/") ? file : (onPath(file)[0] ?? file));

/** @param {string[]} argv @returns {string[]} The words of the program's #! line, if it has one. */
export function interpreterOf(argv) {
  const start = Buffer.alloc(SHEBANG_BYTES);
  try {
    const fd = openSync(pathOf(argv), "r");
    readSync(fd, start);
    closeSync(fd);
  } catch {
    // A program that cannot be read is no script.
  }
  return /^#!(.*)/.exec(`${start}`)?.[1]?.trim().split(/\s+/) ?? [];
}

/** @param {string[]} argv @param {RegExp} name @returns {boolean} True if the program or its interpreter has that name. */
export const runsOn = (argv, name) =>
  [itemAt(argv, 0), ...interpreterOf(argv)].some((word) => name.test(basename(word)));
