// This file lists the exercises of the course, and the lessons that help with each of check's findings.
import { BadInput } from "../../base/errors.js";

/** @import { FindingName } from "../../check/index.js" */
/** @import { Kind } from "../../process/commands.js" */

/**
 * Every exercise must print the solution's bytes and pass `check`. The optional fields are demands
 * that `check` does not make. The comment at the top of each exercise must state them.
 * @typedef {object} Exercise
 * @property {string} file The program's name in lessons/exercises and in lessons/solutions.
 * @property {number[]} lessons The lessons that the exercise practises.
 * @property {number} [mostMemory] The most memory that the program may use, in bytes. It must also
 *   stop writing while its reader stalls.
 * @property {boolean} [sortsErrors] The program must be silent when its reader leaves, and must
 *   report any other failed write.
 * @property {boolean} [blocksOnAnyPipe] The program must block, even on a non-blocking pipe.
 * @property {boolean} [onEveryRuntime] The exercise is solved only when it is right on all three.
 * @property {Partial<Record<Kind, string>>} [hints] What to tell a student who fails on a runtime
 *   that has a trap which no lesson shows.
 */

/** @type {Exercise[]} */
export const EXERCISES = [
  { file: "1-report.js", lessons: [14] },
  { file: "2-countdown.js", lessons: [15], sortsErrors: true },
  // The limit is less than Node and the whole output need together, so gathering the output fails.
  { file: "3-export.js", lessons: [3, 4], mostMemory: 176 * 2 ** 20 },
  {
    file: "4-write-all.js",
    lessons: [12, 15, 16],
    blocksOnAnyPipe: true,
    hints: {
      deno: "Deno has a fourth trap, which no lesson shows. On a non-blocking pipe, writeSync can send some of its bytes and then throw EAGAIN, so a retry sends them twice. That cannot happen to a write of whole lines that is no longer than 4,096 bytes.",
    },
  },
  { file: "5-three-runtimes.js", lessons: [19], onEveryRuntime: true },
];

/** @param {string} number */
export function findExercise(number) {
  const found = EXERCISES.find((_, i) => `${i + 1}` === number);
  if (found) return found;
  throw new BadInput(`there is no exercise '${number}': choose 1 to ${EXERCISES.length}`);
}

/**
 * These findings fail an attempt. They are the ones that `check --strict` counts, and also the note
 * `ignores-write-error`, because a program that swallows an error has not handled it.
 * @type {Partial<Record<FindingName, { meaning: string, lessons: number[] }>>}
 */
export const FAILINGS = {
  "cut-output": {
    meaning: "The reader got only the start of the output.",
    lessons: [14, 19, 12, 16],
  },
  "wrong-bytes": {
    meaning: "The program's stdout or stderr was not what it should be.",
    lessons: [4, 12, 16],
  },
  "crash-on-close": { meaning: "The program crashed when its reader left.", lessons: [15] },
  "ignores-close": { meaning: "The program carried on after its reader had left.", lessons: [15] },
  "unbounded-memory": {
    meaning: "The program's memory grew while its reader stalled.",
    lessons: [3, 4, 16],
  },
  "busy-wait": { meaning: "The program kept a CPU busy while its reader stalled.", lessons: [16] },
  hangs: { meaning: "The program did not end.", lessons: [4, 15, 16] },
  "fails-in-pipe": {
    meaning: "The program works when its stdout is a file, but failed in this run.",
    lessons: [4, 16],
  },
  "fails-when-non-blocking": {
    meaning: "The program failed on a non-blocking pipe.",
    lessons: [16],
  },
  "out-of-order": { meaning: "A message on stderr overtook the program's output.", lessons: [14] },
  "ignores-write-error": {
    meaning:
      "The program reported success, though its output was lost. A write can fail after its call has returned, and the program must neither exit before it hears of that nor ignore it.",
    lessons: [15, 19],
  },
};
