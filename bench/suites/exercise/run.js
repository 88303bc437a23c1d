// This file makes the runs that a grade needs. grade.js says what they mean.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { shellLine } from "../../base/shell.js";
import { checkCommand } from "../../check/index.js";
import { recordReference, TIMEOUT } from "../../probe/reference.js";
import { Session, WRITE_COUNTER } from "../../probe/session.js";
import { NEUTRAL_ENV } from "../../process/child.js";
import { authorCommand, ROOT, scriptCommand } from "../../process/commands.js";
import { onPath } from "../../process/programs.js";
import { system } from "../../process/system/index.js";
import {
  gradeCheck,
  gradeFailedWrites,
  gradeFileRun,
  gradeVeryLateReader,
  LATENESS,
} from "./grade.js";

/** @import { Recording, Subject } from "../../probe/session.js" */
/** @import { Runtime } from "../../process/commands.js" */
/** @import { Exercise } from "./exercises.js" */
/** @import { Attempt, Problem } from "./grade.js" */

/** @param {string | undefined} reason A fault of this machine, and not of the student's program. */
function refuseFor(reason) {
  if (reason) throw new Error(`cannot grade here: ${reason}`);
}

/** @param {Recording} recording */
function unspoilt(recording) {
  refuseFor(recording.spoilt);
  return recording;
}

/**
 * The environment has no NODE_OPTIONS or BUN_OPTIONS, which could mend the program from outside.
 * @param {Runtime} runtime
 * @param {string} file
 * @param {{ preload?: string }} [how]
 */
const commandFor = (runtime, file, how) => ({
  argv: scriptCommand(runtime, resolve(file), { allow: "all", asAuthor: true, ...how }),
  env: NEUTRAL_ENV,
});

/**
 * Returns the command as a student can type it, even if the runtime is not on their PATH.
 * @param {Runtime} runtime
 * @param {string} file
 */
function typedCommand(runtime, file) {
  const program = onPath(runtime.kind).length > 0 ? runtime.kind : relative(".", runtime.path);
  return authorCommand(runtime, file).with(0, program);
}

/** @param {Runtime} runtime @param {string} file */
const recordIntoFile = (runtime, file) =>
  recordReference(commandFor(runtime, file), { seconds: TIMEOUT, toStart: TIMEOUT }).then(unspoilt);

/** @param {Attempt} attempt @param {Runtime} runtime @returns {Promise<Problem[]>} */
async function tryCheck(attempt, runtime) {
  const { file, model } = attempt;
  const settings = { typed: typedCommand(runtime, file), expected: model.output, cures: false };
  return gradeCheck(attempt, await checkCommand(commandFor(runtime, file), settings));
}

/** @param {Attempt} attempt @param {Runtime} runtime @returns {Promise<Problem[]>} */
async function tryVeryLateReader(attempt, runtime) {
  const { mostMemory, blocksOnAnyPipe } = attempt.exercise;
  const counted = Boolean(mostMemory || blocksOnAnyPipe);
  /** @type {Subject} */
  const subject = {
    ...commandFor(runtime, attempt.file, counted ? { preload: WRITE_COUNTER } : {}),
    destination: blocksOnAnyPipe ? "non-blocking pipe" : "pipe",
    counted,
  };
  const run = await Session.record(subject, async (session) => {
    // Reading one byte frees no room in the pipe, and shows that the program has started.
    await session.read(TIMEOUT, () => session.delivered > 0, 1);
    await session.stall(LATENESS);
    await session.read(3 * TIMEOUT);
  });
  return gradeVeryLateReader(attempt, unspoilt(run));
}

/** @param {Attempt} attempt @param {Runtime} runtime @returns {Promise<Problem[]>} */
async function tryFailedWrites(attempt, runtime) {
  if (!attempt.exercise.sortsErrors) return [];
  if (!existsSync("/dev/full")) refuseFor("this exercise needs /dev/full, as on Linux");
  /** @param {Subject["destination"]} destination */
  const record = (destination) =>
    Session.record(
      { ...commandFor(runtime, attempt.file), destination, readerGone: true },
      (session) => session.stall(TIMEOUT),
    ).then(unspoilt);
  return gradeFailedWrites(attempt, {
    readerLeft: await record("pipe"),
    fullDisk: await record("full disk"),
  });
}

/**
 * Grades a program on one runtime. It stops at the first stage that finds a problem, because the
 * later stages take longer and would mostly show the same problem again.
 * @param {Exercise} exercise
 * @param {string} file
 * @param {Runtime} runtime
 * @returns {Promise<Problem[]>} The list is empty if the program is right.
 */
export async function tryAttempt(exercise, file, runtime) {
  refuseFor(system.whyNoProcesses() ?? runtime.missing);
  const model = await recordIntoFile(runtime, join(ROOT, "lessons/solutions", exercise.file));
  if (!model.end || model.output.bytes === 0)
    refuseFor(`the solution does not run on ${runtime.kind} ${runtime.version}`);

  const command = shellLine(typedCommand(runtime, file));
  const attempt = { exercise, file, kind: runtime.kind, command, model };
  const tryFile = async () => gradeFileRun(attempt, await recordIntoFile(runtime, file));
  for (const stage of [tryFile, tryCheck, tryFailedWrites, tryVeryLateReader]) {
    const problems = await stage(attempt, runtime);
    if (problems.length > 0) return problems;
  }
  return [];
}
