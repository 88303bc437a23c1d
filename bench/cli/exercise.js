// The exercise command. It has a grade to show, and no results to save.
import { isatty } from "node:tty";
import { catchSignals, cleanUp, interruptedStatus, interruption } from "../process/cleanup.js";
import { toTerminal } from "../report/terminal.js";
import { findExercise } from "../suites/exercise/exercises.js";
import { present } from "../suites/exercise/present.js";
import { findAttempt, tryAttempt } from "../suites/exercise/run.js";
import { print } from "./print.js";

/** @import { Invocation } from "./parse.js" */

/** @param {Invocation} request @returns {Promise<number>} The exit status. */
export async function runExercise({ operands: [number = "", given] }) {
  const exercise = findExercise(number);
  const file = findAttempt(exercise, given);
  catchSignals();
  try {
    const problems = await tryAttempt(exercise, file);
    const colour = isatty(1) && !process.env.NO_COLOR;
    const written = print(toTerminal(present(number, file, problems), { colour }));
    return written && problems.length === 0 ? 0 : 1;
  } catch (error) {
    if (!interruption.aborted) throw error;
    return interruptedStatus();
  } finally {
    await cleanUp();
  }
}
