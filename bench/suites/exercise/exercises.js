// The exercises of the course, and the lessons that help with each finding.
import { BadInput } from "../../base/errors.js";

/** @import { FindingName } from "../../check/index.js" */

/**
 * @typedef {object} Exercise
 * @property {string} file Its name in lessons/exercises and in lessons/solutions.
 * @property {number[]} lessons Those that it practises.
 * @property {number} [mostMemory] Bytes. `check` compares a program with itself, so it passes one
 *   that gathers all its output first. With this, it must also stop writing when its reader stalls.
 * @property {boolean} [endsQuietly] `check` allows a one-line message when the reader leaves.
 */

/** @type {Exercise[]} */
export const EXERCISES = [
  { file: "1-report.js", lessons: [14] },
  { file: "2-countdown.js", lessons: [15], endsQuietly: true },
  // Less than Node and the whole output together.
  { file: "3-export.js", lessons: [3, 4], mostMemory: 176 * 2 ** 20 },
  { file: "4-write-all.js", lessons: [12, 15, 16] },
];

/** @param {string} number */
export function findExercise(number) {
  const found = EXERCISES.find((_, i) => `${i + 1}` === number);
  if (found) return found;
  throw new BadInput(`there is no exercise '${number}': choose 1 to ${EXERCISES.length}`);
}

/**
 * The findings that fail a solution: those of `check --strict`, and one note, since an error that is
 * swallowed has not been handled.
 * @type {Partial<Record<FindingName, { meaning: string, lessons: number[] }>>}
 */
export const FAILINGS = {
  "cut-output": { meaning: "The reader got only the start of the output.", lessons: [14, 12, 16] },
  "wrong-bytes": {
    meaning: "Its stdout or stderr was not what it should be.",
    lessons: [4, 12, 16],
  },
  "crash-on-close": { meaning: "It crashed when its reader left.", lessons: [15] },
  "ignores-close": { meaning: "It carried on after its reader had left.", lessons: [15] },
  "unbounded-memory": { meaning: "Its memory grew while the reader stalled.", lessons: [3, 4] },
  "busy-wait": { meaning: "It kept a CPU busy while the reader stalled.", lessons: [16] },
  hangs: { meaning: "It did not end.", lessons: [4, 15] },
  "fails-in-pipe": { meaning: "It works into a file, and failed here.", lessons: [4, 16] },
  "fails-when-non-blocking": { meaning: "It failed on a non-blocking pipe.", lessons: [16] },
  "out-of-order": { meaning: "What it said on stderr overtook its output.", lessons: [14] },
  "ignores-write-error": { meaning: "It reported success, with its output lost.", lessons: [15] },
};
