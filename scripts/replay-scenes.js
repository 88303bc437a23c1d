// This file lists the scenes of docs/replay.html, which follow rounds 1 to 4 of the course. Nothing
// here says what a runtime did: that comes from the saved run.

/**
 * @typedef {object} CourseScene
 * @property {string} id What follows "#" in a link to the scene. People keep links, so it never changes.
 * @property {string} round
 * @property {string} title It must not give the answer away, as a lesson's file name may.
 * @property {string} lesson The lesson's number.
 * @property {string[]} [args]
 * @property {string[]} [only] The runtimes to show, if not all that can run the lesson.
 * @property {string[]} [marks] The lines of code that hold one of these are highlighted.
 * @property {RegExp[]} [omits] The parts of the code that this run never reaches, which are left out.
 * @property {string} question
 * @property {boolean} [endsOnStall] The question is about the stall, though the lesson ends by itself.
 * @property {string} why
 */

const EXIT = "Round 1: where did the output go?";
const OWN_API = "Round 2: each runtime's own API";
const DIFFERENCES = "Round 3: why they differ";
const FULL_PIPE = "Round 4: watch a full pipe";

const HOW_MUCH = "The reader starts late. On which runtimes does the reader get every byte?";
const WHY_IT_CRASHES =
  "Once the reader has left, a write fails. This program notices, and crashes because it has no handler for that error.";
const WHICH_WAY =
  "The program writes for ever, and its reader stalls. Will it queue (write on, into memory), block (sleep inside the write) or wait (pause, but stay awake)?";

/** @param {string} way @returns The fields of a scene that runs lesson 19 with this argument. */
function lesson19(way) {
  const usesOwnApi = way === "own" || way === "awaited";
  return {
    lesson: "19",
    args: [way],
    marks: [`=== "${way}"`, "return ", "process.exit(0)"],
    omits: [
      new RegExp(`^(else )?if \\(way === "(?!${way}").*\n`, "gm"),
      /^else \{.*?^\}\n/ms,
      ...(usesOwnApi ? [] : [/^function .*?^\}\n/ms]),
    ],
  };
}

/** @type {CourseScene[]} */
export const SCENES = [
  {
    id: "lesson-14",
    round: EXIT,
    title: "Lesson 14: print, then exit",
    lesson: "14",
    marks: ["console.log", "process.exit("],
    question: `The program prints more than the pipe can hold, and then exits. ${HOW_MUCH}`,
    why: "A runtime that queues returns from console.log at once, and keeps what did not fit in the pipe. process.exit throws that queue away. A runtime that blocks does not reach process.exit until every byte is in the pipe.",
  },
  {
    id: "lesson-14-cured",
    round: EXIT,
    title: "Lesson 14 with “cured”",
    lesson: "14",
    args: ["cured"],
    marks: ["console.log", "process.exitCode"],
    question: `With the argument “cured”, the program does not call process.exit. ${HOW_MUCH}`,
    why: "Without process.exit, a program ends only when it has nothing left to do. Its event loop empties the queue as the reader makes room.",
  },
  {
    id: "lesson-19-stream",
    round: OWN_API,
    title: "Lesson 19 with “stream”",
    ...lesson19("stream"),
    question: `The program calls process.stdout.write, and then exits. ${HOW_MUCH}`,
    why: "One runtime can block in one call and queue in another. Compare each lane with lesson 14, which used console.log.",
  },
  {
    id: "lesson-19-own",
    round: OWN_API,
    title: "Lesson 19 with “own”",
    ...lesson19("own"),
    question: `The program calls each runtime's own function, and then exits. ${HOW_MUCH}`,
    why: "Deno.stdout.write and a large Bun.write hand the bytes to another thread, which is a helper that runs beside your code, and return at once. That thread races with process.exit, so the amount that is lost can differ from run to run.",
  },
  {
    id: "lesson-19-awaited",
    round: OWN_API,
    title: "Lesson 19 with “awaited”",
    ...lesson19("awaited"),
    question: `The program awaits each runtime's own function, and then exits. ${HOW_MUCH}`,
    why: "await helps only if the call returns a promise. Deno.stdout.write and Bun.write do, but process.stdout.write returns true or false.",
  },
  {
    id: "lesson-19-cured",
    round: OWN_API,
    title: "Lesson 19 with “cured”",
    ...lesson19("cured"),
    question: `The program exits only after process.stdout.write has called back. ${HOW_MUCH}`,
    why: "The callback comes once the last byte is in the pipe, so it is then safe to exit.",
  },
  {
    id: "inside-console-log",
    round: DIFFERENCES,
    title: "Inside console.log",
    endsOnStall: true,
    lesson: "14",
    args: ["cured"],
    marks: ["console.log"],
    question:
      "This is lesson 14 with “cured” again, so it does not exit early. The pipe is full, and console.log has more to send. Which runtimes sleep inside the call, and which put the rest in a queue?",
    why: "Blocking needs no queue and so cannot lose one, but it stops every timer. Queueing keeps the event loop turning, but the bytes are safe only while the program lives.",
  },
  {
    id: "inside-stdout-write",
    round: DIFFERENCES,
    title: "Inside process.stdout.write",
    endsOnStall: true,
    ...lesson19("cured"),
    question:
      "The pipe is full, and process.stdout.write has more to send. Which runtimes sleep inside the call, and which put the rest in a queue?",
    why: "A lane whose queue held bytes during the stall is one that lost them with “stream” in round 2, where the program did not wait for the callback.",
  },
  {
    id: "inside-own-api",
    round: DIFFERENCES,
    title: "Inside Deno's and Bun's calls",
    endsOnStall: true,
    ...lesson19("awaited"),
    only: ["deno", "bun"],
    question:
      "The pipe is full, and the program awaits its write. Does the event loop turn meanwhile?",
    why: "These calls hand the bytes to another thread, which sleeps in place of the program. From outside that looks like a queue, so the picture shows it as one.",
  },
  {
    id: "lesson-3",
    round: FULL_PIPE,
    title: "Lesson 3: write in a loop",
    lesson: "3",
    marks: ["process.stdout.write"],
    question: WHICH_WAY,
    why: "write returns false to ask for a pause, but accepts the bytes anyway. This loop never pauses, so on a runtime that queues, the queue grows until the lesson is stopped. The event loop never gets a turn to empty it, or to report that the reader has left. A queue can outgrow memory if it refers to the same block many times. A runtime that blocks forces the pause.",
  },
  {
    id: "lesson-4",
    round: FULL_PIPE,
    title: "Lesson 4: stop at false",
    lesson: "4",
    marks: ["while (", '"drain"'],
    question: WHICH_WAY,
    why: `This program stops when write returns false, and goes on at the drain event. That is backpressure: the queue stays short, and the event loop is free. A runtime that blocks sleeps inside the write instead. ${WHY_IT_CRASHES}`,
  },
  {
    id: "lesson-6",
    round: FULL_PIPE,
    title: "Lesson 6: pipe a Readable",
    lesson: "6",
    marks: ["this.push", ".pipe("],
    question: WHICH_WAY,
    why: `pipe() does what lesson 4 did by hand. It stops when write returns false, and goes on at the drain event. So a runtime that queues waits with a short queue, and one that blocks sleeps inside the write. ${WHY_IT_CRASHES}`,
  },
  {
    id: "lesson-7",
    round: FULL_PIPE,
    title: "Lesson 7: await Deno's write",
    lesson: "7",
    marks: ["await"],
    question: WHICH_WAY,
    why: `Another thread sleeps in the write, so the event loop is free. The program awaits each write before it makes the next, so they never pile up. ${WHY_IT_CRASHES}`,
  },
  {
    id: "lesson-10",
    round: FULL_PIPE,
    title: "Lesson 10: await Bun's write",
    lesson: "10",
    marks: ["await"],
    question: WHICH_WAY,
    why: `Bun makes a small write on the main thread, before it returns the promise. A promise is therefore no proof that a call does not block. ${WHY_IT_CRASHES}`,
  },
];
