// This file runs the `exercise` command, which prints a grade and saves no results.
import { isatty } from "node:tty";
import { announce } from "../check/index.js";
import { catchSignals, cleanUp, interruptedStatus, interruption } from "../process/cleanup.js";
import { KIND_NAMES } from "../process/commands.js";
import { findRuntime } from "../process/programs.js";
import { toTerminal } from "../report/terminal.js";
import { findAttemptFile } from "../suites/exercise/attempt-file.js";
import { findExercise } from "../suites/exercise/exercises.js";
import { present } from "../suites/exercise/present.js";
import { tryAttempt } from "../suites/exercise/run.js";
import { print } from "./print.js";

/** @import { Kind } from "../process/commands.js" */
/** @import { Invocation } from "./parse.js" */

/** @param {Invocation} request @returns {Promise<number>} The exit status. */
export async function runExercise({ operands: [number = "", given], options }) {
  const exercise = findExercise(number);
  const on = /** @type {Kind | undefined} */ (options.on);
  const kinds = exercise.onEveryRuntime && !on ? KIND_NAMES : [on ?? "node"];
  const file = findAttemptFile(exercise, given, kinds);
  catchSignals();
  try {
    const runtimes = [];
    for (const kind of kinds) runtimes.push(await findRuntime(kind));
    announce(file);
    // Grading is mostly waiting, so the runtimes are graded at the same time.
    const grading = runtimes.map(async (runtime) => ({
      kind: runtime.kind,
      problems: await tryAttempt(exercise, file, runtime),
    }));
    // If one runtime cannot be graded, the others must finish before their files are cleaned up.
    await Promise.allSettled(grading);
    const grades = await Promise.all(grading);
    const colour = isatty(1) && !process.env.NO_COLOR;
    const written = print(toTerminal(present(exercise, file, grades), { colour }));
    return written && grades.every(({ problems }) => problems.length === 0) ? 0 : 1;
  } catch (error) {
    if (!interruption.aborted) throw error;
    return interruptedStatus();
  } finally {
    await cleanUp();
  }
}
