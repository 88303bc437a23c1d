// This file plans `backpressure`: the matrix of APIs, a user's script, or a program to watch.
import { availableParallelism } from "node:os";
import { basename, resolve } from "node:path";
import { BadInput } from "../../base/errors.js";
import { size } from "../../base/numbers.js";
import { announce, checkCommand } from "../../check/index.js";
import { trial } from "../../measure/rounds.js";
import { Session, WRITE_COUNTER } from "../../probe/session.js";
import { USER_ENV } from "../../process/child.js";
import {
  authorCommand,
  recorded,
  runtimesFor,
  scriptCommand,
  versionsOf,
} from "../../process/commands.js";
import { requireReadable } from "../../process/input.js";
import { MEMORY_CAP } from "../../process/limits.js";
import { libc, whyNoLibc } from "../../process/system/libc.js";
import { findProgram, prepareLesson } from "../lessons.js";
import { select } from "../select.js";
import { APIS, LINE_BYTES } from "./apis.js";
import { leave, readLate, stayStalled } from "./experiments.js";
import { DESTINATIONS } from "./present.js";
import { judgeExit, judgeLeave, judgeStall } from "./verdicts.js";
import { watch as watchLive } from "./watch.js";

/** @import { Check } from "../../check/index.js" */
/** @import { Executor } from "../../measure/executor.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Runtime } from "../../process/commands.js" */
/** @import { Lesson } from "../lessons.js" */
/** @import { Probed } from "./schema.js" */
/** @import { Options } from "./suite.js" */
/** @import { Outcome, Recorder } from "./take.js" */

/** The exit experiment writes this many lines, which is several times what a pipe or a socket holds. */
const EXIT_LINES = 1024;
const COUNTED = /** @type {const} */ ({ preload: WRITE_COUNTER, allow: "all" });

/** A program's code is saved for the page, up to this many characters. */
const LONGEST_SOURCE = 20_000;
const NOT_SHOWN = "[The rest of the program is not shown.]";

/** @param {string[]} argv @param {Probed["facts"]["destination"]} destination @returns {Recorder} */
const recorderOf = (argv, destination) => (reader) =>
  Session.record({ argv, destination, counted: true }, reader);

/**
 * Plans one experiment on one runtime.
 * @param {{ group: string, runtime: Runtime, missing?: string | undefined, argv: string[] }} subject
 * @param {Omit<Probed["facts"], "kind">} facts
 * @param {(record: Recorder) => Promise<Outcome>} run `record` runs the program once against a reader.
 */
function probe({ group, runtime, missing = runtime.missing, argv }, facts, run) {
  const { destination, experiment } = facts;
  return trial(
    {
      name: `${group} on ${runtime.name}`,
      group,
      runtime: runtime.name,
      condition: `${destination} ${experiment}`,
      command: recorded(argv),
      facts: { ...facts, kind: runtime.kind },
      missing,
    },
    { sample: () => run(recorderOf(argv, destination)), seconds: 1 },
  );
}

/** @param {Runtime[]} runtimes @param {number} stall */
function matrix(runtimes, stall) {
  return Object.entries(APIS).flatMap(([group, api]) =>
    runtimesFor(api, runtimes).flatMap((runtime) => {
      /** @param {string[]} args */
      const subject = (...args) => ({
        group,
        runtime,
        argv: scriptCommand(runtime, "bench/suites/backpressure/subject.js", {
          ...COUNTED,
          args: [group, ...args],
        }),
      });
      return DESTINATIONS.flatMap((destination) => {
        const lateness = destination === "file" ? 0 : stall / 2;
        const exit = probe(
          subject(`${EXIT_LINES}`),
          { destination, experiment: "exit" },
          async (record) =>
            judgeExit(
              await record((session) => readLate(session, lateness)),
              EXIT_LINES * LINE_BYTES,
            ),
        );
        // A file has no reader to stall or to leave.
        if (destination === "file") return exit;
        return [
          probe(subject(), { destination, experiment: "stall" }, (record) =>
            record((session) => stayStalled(session, stall)).then(judgeStall),
          ),
          probe(subject(), { destination, experiment: "leave" }, (record) =>
            record(leave).then(judgeLeave),
          ),
          exit,
        ];
      });
    }),
  );
}

/**
 * Plans one take of a program, with a trial for each runtime. The first trial to run starts the take.
 * @param {Lesson} program
 * @param {Runtime[]} runtimes
 * @param {(recorders: Map<string, Recorder>) => Promise<Map<string, Promise<Outcome>>>} perform
 * @param {string[]} [args] The program's arguments.
 */
export async function planTake(program, runtimes, perform, args = []) {
  const group = [program.name, ...args].join(" ");
  const cut = program.source.length > LONGEST_SOURCE ? `\n${NOT_SHOWN}` : "";
  const source = program.source.slice(0, LONGEST_SOURCE) + cut;
  const facts = /** @type {const} */ ({ destination: "pipe", experiment: "stall", source });
  /** @type {Map<string, Recorder>} */
  const recorders = new Map();
  /** @type {ReturnType<typeof perform> | undefined} */
  let outcomes;
  const trials = [];
  for (const runtime of runtimes) {
    const { argv, missing } = await prepareLesson(program, runtime, { ...COUNTED, args });
    if (!missing) recorders.set(runtime.name, recorderOf(argv, facts.destination));
    trials.push(
      probe({ group, runtime, argv, missing }, facts, async () => {
        outcomes ??= perform(recorders);
        return (await outcomes).get(runtime.name) ?? { verdict: "not seen", detail: "" };
      }),
    );
  }
  return trials;
}

/** @param {Runtime[]} runtimes @param {string} file @param {number | undefined} stall */
function checkOnEach(runtimes, file, stall) {
  announce("The script, which gets all permissions,");
  return runtimes.map((runtime) => {
    const argv = authorCommand(runtime, resolve(file));
    const typed = authorCommand(runtime, file).with(0, basename(runtime.path));
    const { name, missing } = runtime;
    const group = basename(file);
    return trial(
      {
        name: `${group} on ${name}`,
        group,
        runtime: name,
        condition: "check",
        command: recorded(authorCommand(runtime, group)),
        facts: { strict: false, ignored: [] },
        missing,
      },
      { sample: () => checkCommand({ argv, env: USER_ENV }, { typed, stall }) },
    );
  });
}

/**
 * @param {Options} options
 * @param {Executor} executor
 * @returns {Promise<Plan<Probed | Check>>}
 */
export async function plan(options, executor) {
  const { quick, script, watch, only, duration } = options;
  if (script && watch) throw new BadInput("--script and --watch cannot be used together");
  const program = watch === undefined ? undefined : findProgram(watch);
  if (script) requireReadable(script, "--script");
  else if (!libc)
    throw new Error(
      `backpressure cannot run here: ${whyNoLibc}. In the course, only round 4 needs it: open docs/replay.html in a browser for that round. docs/course.md says where each round works.`,
    );
  const all = await executor.findRuntimes(options.runtime);
  // Every case runs the same program, so --only chooses among the runtimes.
  const runtimes =
    script || program
      ? select(runtimesFor(program ?? {}, all), only, ({ name }) => name, [
          script ?? program?.name ?? "",
          "pipe",
        ])
      : all;

  if (script) {
    const trials = checkOnEach(runtimes, script, duration);
    const software = versionsOf(runtimes);
    return { trials, rounds: 1, untimed: true, software, settings: { mode: "script" } };
  }

  const stall = duration ?? (program ? (quick ? 1 : 3) : quick ? 0.3 : 0.6);
  const timed = Boolean(quick || duration);
  const trials = program
    ? await planTake(program, runtimes, (recorders) =>
        watchLive(program, recorders, { seconds: stall, timed }),
      )
    : select(
        matrix(runtimes, stall),
        only,
        (planned) => `${planned.case.name} ${planned.case.facts.destination}`,
      );
  // An experiment is mostly waiting, so a quick run makes several at once.
  const atOnce = program ? trials.length : quick ? Math.min(availableParallelism() + 1, 4) : 1;
  return {
    trials,
    rounds: 1,
    atOnce,
    quiet: Boolean(program),
    untimed: true,
    software: versionsOf(
      runtimes.filter(({ name }) => trials.some((planned) => planned.case.runtime === name)),
    ),
    settings: {
      mode: program ? "watch" : "matrix",
      "seconds of stall": stall,
      "experiments at once": atOnce,
      "memory cap": size(MEMORY_CAP.bytes),
    },
  };
}
