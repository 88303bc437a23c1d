import { EarlyEnd, Outcome, TimedOut, withFacts } from "../../base/errors.js";
import { size } from "../../base/numbers.js";
import { trial } from "../../measure/rounds.js";
import { recorded, runtimesFor, versionsOf } from "../../process/commands.js";
import { MEMORY_CAP } from "../../process/limits.js";
import { findLessons, prepareLesson } from "../lessons.js";
import { select } from "../select.js";
import { findReader, settingsOf, streamSeconds } from "../streaming.js";

/** @import { Executor } from "../../measure/executor.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Rung } from "./schema.js" */
/** @import { Options } from "./suite.js" */

/** A lesson writes in one way from start to end, so checking this many of its bytes is enough. */
const CHECKED_BYTES = 16384;
/** A stalled lesson still prints a few lines, because its guard writes them to test the reader. */
const MOST_BYTES_IN_A_STALL = 256;

/** @param {Rung["facts"]["stoppedFor"]} stoppedFor @param {string} reason */
const stopped = (stoppedFor, reason) => withFacts(new Outcome("stopped", reason), { stoppedFor });

const stalled = () => stopped("silence", "stalled, and only queued its output from then on");

/**
 * Marks a lesson as stopped, and not as failed, if it only queues its output. It then either reaches
 * the memory cap or stalls, and that is what it is there to show.
 * @param {unknown} error
 * @param {boolean} eatsMemory
 * @returns {never}
 */
function stopOrFail(error, eatsMemory) {
  if (eatsMemory && error instanceof TimedOut) throw stalled();
  if (!(error instanceof EarlyEnd && error.capped)) throw error;
  throw stopped("memory", `ate memory up to the ${size(MEMORY_CAP.bytes)} cap`);
}

/**
 * @param {Options} options
 * @param {Executor} executor
 * @returns {Promise<Plan<Rung>>}
 */
export async function plan(options, executor) {
  const { quick, pin, duration = quick ? 0.2 : 0.4 } = options;
  const { reader, software, notes } = await findReader(options, executor);
  const runtimes = await executor.findRuntimes(options.runtime);
  const noCap = executor.whyNoProcesses();
  const gnu = await executor.findGnu("yes");

  /**
   * @param {{ name: string, group: string, runtime?: string, missing: string | undefined }} label
   * @param {string[]} argv
   * @param {boolean} eatsMemory
   */
  const lessonTrial = (label, argv, eatsMemory) =>
    trial(
      {
        ...label,
        condition: reader.name,
        command: recorded(argv),
        facts: { eatsMemory, reader: recorded(reader.argv) },
        missing:
          label.missing ??
          reader.missing ??
          (eatsMemory ? noCap && `its memory cannot be capped: ${noCap}` : undefined),
      },
      {
        check: async () => ({
          checkedBytes: await executor
            .checkBytes(argv, "y", { cap: MEMORY_CAP, bytes: CHECKED_BYTES })
            .catch((error) => stopOrFail(error, eatsMemory)),
        }),
        seconds: streamSeconds(duration),
        async sample() {
          const sample = await executor
            .sampleThroughput(argv, { reader, duration, pin, cap: MEMORY_CAP })
            .catch((error) => stopOrFail(error, eatsMemory));
          if (eatsMemory && sample.bytes <= MOST_BYTES_IN_A_STALL) throw stalled();
          return sample;
        },
      },
    );

  const pairs = findLessons()
    .filter(({ endless }) => endless)
    .flatMap((lesson) =>
      runtimesFor(lesson, runtimes).map((runtime) => ({
        lesson,
        runtime,
        name: `${lesson.name} ${runtime.name}`,
      })),
    );
  const trials = [];
  for (const { lesson, runtime, name } of select(pairs, options.only, (pair) => pair.name)) {
    const { argv, missing } = await prepareLesson(lesson, runtime);
    trials.push(
      lessonTrial(
        { name, group: lesson.name, runtime: runtime.name, missing },
        argv,
        lesson.eatsMemory,
      ),
    );
  }
  trials.push(
    lessonTrial({ name: gnu.name, group: gnu.name, missing: gnu.missing }, [gnu.path], false),
  );

  return {
    trials,
    rounds: options.rounds ?? (quick ? 3 : 5),
    baseline: gnu.name,
    software: [...versionsOf([gnu, ...runtimes]), ...software],
    settings: {
      reader: reader.name,
      ...settingsOf({ duration, pin }),
      "memory cap": size(MEMORY_CAP.bytes),
    },
    notes,
  };
}
