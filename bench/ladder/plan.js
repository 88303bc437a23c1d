import { Outcome } from "../errors.js";
import { checkBytes } from "../run/first-bytes.js";
import { findLessons, prepareLesson } from "../run/lessons.js";
import { MEMORY_CAP } from "../run/processes.js";
import { findGnuYes, findRuntimes, recorded, runtimesFor, versionsOf } from "../run/programs.js";
import { findReader } from "../run/readers.js";
import { select, trial } from "../run/rounds.js";
import { OverCap, sampleThroughput, settingsOf } from "../run/throughput.js";
import { size } from "../text.js";

/** Lessons have no engine to change to, so a pipeful shows their bytes. */
const CHECKED_BYTES = 16384;

/**
 * A lesson that reaches the cap has shown what it is there to show.
 * @template T
 * @param {Promise<T>} work
 */
const stoppedAtCap = (work) =>
  work.catch((error) => {
    if (!(error instanceof OverCap)) throw error;
    throw new Outcome("stopped", `ate memory up to the ${size(MEMORY_CAP.bytes)} cap`);
  });

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../run/rounds.js").Plan>}
 */
export async function plan(options) {
  const { quick, pin, duration = quick ? 0.2 : 0.4 } = options;
  const { reader, software, notes } = await findReader(options);
  const runtimes = await findRuntimes(options.runtime);
  const gnu = await findGnuYes();

  /**
   * @param {{ name: string, group: string, runtime?: string, missing: string | undefined }} label
   * @param {string[]} argv
   * @param {boolean} eatsMemory
   */
  const rung = (label, argv, eatsMemory) =>
    trial(
      {
        ...label,
        condition: reader.name,
        command: recorded(argv),
        facts: { eatsMemory, reader: recorded(reader.argv) },
        missing: label.missing ?? reader.missing,
      },
      {
        check: () => stoppedAtCap(checkBytes(argv, "y", { cap: MEMORY_CAP, bytes: CHECKED_BYTES })),
        sample: () =>
          stoppedAtCap(sampleThroughput(argv, { reader, duration, pin, cap: MEMORY_CAP })),
      },
    );

  const pairs = findLessons().flatMap((lesson) =>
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
      rung({ name, group: lesson.name, runtime: runtime.name, missing }, argv, lesson.eatsMemory),
    );
  }
  trials.push(rung({ name: gnu.name, group: gnu.name, missing: gnu.missing }, [gnu.path], false));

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
