// Makes the runs that a grade needs.
import { statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { BadInput } from "../../base/errors.js";
import { shellLine } from "../../base/shell.js";
import { announce, judge, LEAVES, observe, recordReference, TIMEOUT } from "../../check/index.js";
import { Session, WRITE_COUNTER } from "../../probe/session.js";
import { NEUTRAL_ENV } from "../../process/child.js";
import { ROOT } from "../../process/commands.js";
import { requireReadable } from "../../process/input.js";
import { system } from "../../process/system/index.js";
import { stallAndResume } from "../backpressure/experiments.js";
import { gradeCheck, gradeLeaving, gradeRun, gradeStall } from "./grade.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Exercise } from "./exercises.js" */
/** @import { Problem } from "./grade.js" */

/** @param {Exercise} exercise @param {string | undefined} given @returns {string} The file to grade. */
export function findAttempt(exercise, given) {
  const file = given ?? relative(".", join(ROOT, "lessons/exercises", exercise.file));
  if (isSpecial(file))
    throw new BadInput(`exercise: ${file} is not an ordinary file, so it cannot be run again`);
  requireReadable(file, "exercise");
  if (/\.[cm]?ts$/.test(file) && !process.features.typescript)
    throw new BadInput(
      `exercise: Node ${process.versions.node} cannot run ${file}. Use JavaScript, or Node 22.18 or later`,
    );
  return file;
}

/** @param {string} file Opening a named pipe could wait for ever. */
function isSpecial(file) {
  try {
    const status = statSync(file);
    return !status.isFile() && !status.isDirectory();
  } catch {
    return false;
  }
}

/**
 * On Node, since Deno and Bun do not show all the faults, and without NODE_OPTIONS, which could mend
 * them from outside.
 * @param {string} file
 */
const commandFor = (file) => ({ argv: [process.execPath, resolve(file)], env: NEUTRAL_ENV });

/** @param {string} file */
const intoFile = (file) =>
  recordReference(commandFor(file), { seconds: TIMEOUT, toStart: TIMEOUT });

/** Long enough that, in its second half, a solution with a bounded queue has filled it. */
const STALL_SECONDS = 4;

/** @param {string} file */
function stalled(file) {
  const { argv, env } = commandFor(file);
  return Session.record(
    {
      argv: argv.toSpliced(1, 0, `--import=${join(ROOT, WRITE_COUNTER)}`),
      env,
      destination: "pipe",
      counted: true,
    },
    (session) => stallAndResume(session, { before: 0, stall: STALL_SECONDS, after: 0 }),
  );
}

/** @param {string | undefined} reason Of this machine, and no fault of the student's. */
function refuseFor(reason) {
  if (reason) throw new Error(`cannot grade here: ${reason}`);
}

/** @param {Exercise} exercise @param {string} file @returns {Promise<Problem[]>} None if it is solved. */
export async function tryAttempt(exercise, file) {
  refuseFor(system.whyNoProcesses());
  announce(file);
  const model = await intoFile(join(ROOT, "lessons/solutions", exercise.file));
  refuseFor(
    model.spoilt ?? (model.end && model.output.bytes > 0 ? "" : "the solution did not run"),
  );
  /** @param {Recording} run */
  function problemsOf(run) {
    refuseFor(run.spoilt);
    return gradeRun(exercise, model, run);
  }
  // A check of a program that does other work would be slow, and beside the point.
  const atOnce = problemsOf(await intoFile(file));
  if (atOnce.length > 0) return atOnce;

  const settings = { timeout: TIMEOUT, expected: model.output, cures: false };
  const observed = await observe(commandFor(file), settings);
  for (const { spoilt } of Object.values(observed.runs)) refuseFor(spoilt);
  const later = [...observed.references, observed.relapse ?? []].flat().map(problemsOf);
  const shown = { words: shellLine(["node", file]), input: "" };
  const found = [
    ...later,
    gradeCheck(exercise, judge(observed, shown)),
    gradeLeaving(exercise, observed.runs[LEAVES]),
  ].find(({ length }) => length > 0);
  return found ?? (exercise.mostMemory ? gradeStall(exercise, await stalled(file)) : []);
}
