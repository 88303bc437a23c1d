// This file finds the program to grade, and refuses one that cannot be run.
import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { BadInput } from "../../base/errors.js";
import { ROOT } from "../../process/commands.js";
import { requireReadable } from "../../process/input.js";

/** @import { Kind } from "../../process/commands.js" */
/** @import { Exercise } from "./exercises.js" */

/**
 * @param {Exercise} exercise
 * @param {string | undefined} given The file that the student named, if any.
 * @param {Kind[]} kinds The runtimes that it will be graded on.
 * @returns {string}
 */
export function findAttemptFile(exercise, given, kinds) {
  const file = given ?? relative(".", join(ROOT, "lessons/exercises", exercise.file));
  // A device or a named pipe could wait for ever if it were opened.
  const status = existsSync(file) && statSync(file);
  if (status && !status.isFile() && !status.isDirectory())
    throw new BadInput(`exercise: ${file} is not an ordinary file, so it cannot be run again`);
  requireReadable(file, "exercise");
  if (/\.[cm]?ts$/.test(file) && kinds.includes("node") && !process.features.typescript)
    throw new BadInput(
      `exercise: Node ${process.versions.node} cannot run ${file}. Use JavaScript, or Node 22.18 or later`,
    );
  return file;
}
