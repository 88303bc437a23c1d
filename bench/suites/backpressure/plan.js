import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, resolve } from "node:path";
import { BadInput, causeOf } from "../../errors.js";
import { recorded, runtimesFor, scriptCommand, versionsOf } from "../../harness/commands.js";
import { prepareLesson } from "../../harness/lessons.js";
import { MEMORY_CAP } from "../../harness/limits.js";
import { trial } from "../../harness/rounds.js";
import { libc, whyNoLibc } from "../../harness/system/libc.js";
import { exitEarly, leave, stallAndResume, usualLength } from "../../probe/experiments.js";
import { Session, WRITE_COUNTER } from "../../probe/session.js";
import { size } from "../../report/text.js";
import { select } from "../select.js";
import { APIS, LINE_BYTES } from "./apis.js";
import { findLesson, openDisplay } from "./watch.js";

/** Lines written before exiting: several times what a pipe holds. */
const EXIT_LINES = 1024;
const COUNTED = /** @type {const} */ ({ preload: WRITE_COUNTER, allow: "all" });

/** @typedef {import("../../harness/commands.js").Runtime} Runtime */
/** @typedef {import("../../probe/session.js").Subject} Subject */
/**
 * @typedef {(label: { group: string, runtime: Runtime, missing?: string | undefined },
 *   destination: Subject["destination"], experiment: import("./suite.js").Case["facts"]["experiment"], argv: string[],
 *   run: (session: Session, known: number) => Promise<import("../../probe/experiments.js").Finding>,
 *   prepare?: (subject: Subject) => Promise<number>) => import("../../harness/rounds.js").Trial<import("./suite.js").Case>} Probe
 */

/** @param {Probe} probe @param {Runtime[]} runtimes @param {number} stall */
function matrix(probe, runtimes, stall) {
  return Object.entries(APIS).flatMap(([group, api]) =>
    runtimesFor(api, runtimes).flatMap((runtime) => {
      /** @param {string[]} args */
      const argv = (...args) =>
        scriptCommand(runtime, "bench/suites/backpressure/subject.js", {
          ...COUNTED,
          args: [group, ...args],
        });
      const label = { group, runtime };
      return /** @type {const} */ (["pipe", "terminal", "file"]).flatMap((destination) => {
        const exit = probe(label, destination, "exit", argv(`${EXIT_LINES}`), (session) =>
          exitEarly(session, stall / 2, EXIT_LINES * LINE_BYTES),
        );
        // A file has no reader to stall or to leave.
        if (destination === "file") return exit;
        // Only the pipe's timeline is drawn, so only it needs the reading around the stall.
        const around = destination === "pipe" ? stall / 3 : 0;
        return [
          probe(label, destination, "stall", argv(), (session) =>
            stallAndResume(session, { before: around, stall, after: around }),
          ),
          probe(label, destination, "leave", argv(), leave),
          exit,
        ];
      });
    }),
  );
}

/** @param {Probe} probe @param {Runtime[]} runtimes @param {number} stall @param {string} file */
function diagnosis(probe, runtimes, stall, file) {
  return runtimes.flatMap((runtime) => {
    const label = { group: basename(file), runtime };
    const argv = scriptCommand(runtime, resolve(file), COUNTED);
    return [
      probe(label, "pipe", "stall", argv, (session) =>
        stallAndResume(session, { before: 0, stall, after: stall }),
      ),
      probe(label, "pipe", "leave", argv, leave),
      probe(
        label,
        "pipe",
        "exit",
        argv,
        (session, known) => exitEarly(session, stall, known),
        usualLength,
      ),
    ];
  });
}

/**
 * @param {import("./suite.js").Options} options
 * @param {import("../../harness/executor.js").Executor} executor
 * @returns {Promise<import("../../harness/rounds.js").Plan<import("./suite.js").Case>>}
 */
export async function plan(options, executor) {
  const { quick, script, watch } = options;
  if (script && watch) throw new BadInput("--script and --watch cannot be used together");
  const lesson = watch === undefined ? undefined : findLesson(watch);
  try {
    if (script) readFileSync(script);
  } catch (error) {
    throw new BadInput(`--script: cannot read ${script}: ${causeOf(error)}`);
  }
  if (!libc) throw new Error(`backpressure cannot run here: ${whyNoLibc}`);
  const runtimes = await executor.findRuntimes(options.runtime);
  const stall = options.duration ?? (lesson ? (quick ? 1 : 3) : quick ? 0.3 : 0.6);

  /** @type {Probe} */
  const probe = (
    { group, runtime, missing = runtime.missing },
    destination,
    experiment,
    argv,
    run,
    prepare,
  ) => {
    const subject = { argv, destination };
    return trial(
      {
        name: `${group} on ${runtime.name}`,
        group,
        runtime: runtime.name,
        condition: `${destination} ${experiment}`,
        command: recorded(argv),
        facts: { destination, experiment, kind: runtime.kind },
        missing,
      },
      {
        async sample() {
          const known = (await prepare?.(subject)) ?? 0;
          return Session.run(subject, (session) => run(session, known));
        },
      },
    );
  };

  let trials = [];
  if (lesson) {
    const show = openDisplay(
      `${lesson.name}: the reader reads, stalls, resumes and leaves`,
      runtimes.map(({ name }) => name),
      stall,
    );
    for (const runtime of runtimesFor(lesson, runtimes)) {
      const { argv, missing } = await prepareLesson(lesson, runtime, COUNTED);
      trials.push(
        probe({ group: lesson.name, runtime, missing }, "pipe", "stall", argv, (session) =>
          show(runtime.name, session),
        ),
      );
    }
  } else {
    trials = script ? diagnosis(probe, runtimes, stall, script) : matrix(probe, runtimes, stall);
  }

  // Most of an experiment is waiting. A user's program may use files, so it runs alone.
  const atOnce = lesson
    ? trials.length
    : quick && !script
      ? Math.min(availableParallelism() + 1, 4)
      : 1;
  return {
    trials: select(trials, options.only, (one) => `${one.case.name} ${one.case.facts.destination}`),
    rounds: 1,
    atOnce,
    quiet: Boolean(lesson),
    software: versionsOf(runtimes),
    settings: {
      mode: lesson ? "watch" : script ? "script" : "matrix",
      "seconds of stall": stall,
      "experiments at once": atOnce,
      "memory cap": size(MEMORY_CAP.bytes),
    },
  };
}
