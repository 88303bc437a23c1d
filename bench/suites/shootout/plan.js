import { ENGINE_NAMES, ENGINES } from "../../../shared/repeat/engines.js";
import { EarlyEnd, Outcome } from "../../errors.js";
import {
  driverCommand,
  portCommand,
  recorded,
  refuseDuplicates,
  versionsOf,
} from "../../harness/commands.js";
import { trial } from "../../harness/rounds.js";
import { shellWords } from "../../report/text.js";
import { selectContenders } from "../select.js";
import { settingsOf } from "../streaming.js";

/** A shell's status for a command that is not there. */
const NOT_FOUND = 127;

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {string} group
 * @property {string} runtime
 * @property {string[]} argv
 * @property {string} command
 * @property {string | undefined} [missing]
 * @property {string[] | undefined} [driver] Tells whether an engine that needs FFI can run here.
 */

/**
 * A command that is not there, or an engine that this machine cannot run, is skipped.
 * @param {Contender} contender
 * @param {string} line
 * @param {import("../../harness/executor.js").Executor} executor
 */
async function check({ argv, driver }, line, { checkBytes, askPort }) {
  try {
    await checkBytes(argv, line);
  } catch (error) {
    if (!(error instanceof EarlyEnd)) throw error;
    if (error.status === NOT_FOUND) {
      throw new Outcome("skipped", error.errorLine.replace(/^.*?: 1: /, "") || error.message);
    }
    const report = driver && (await askPort(driver, ({ kind }) => kind === "unavailable"));
    throw report?.kind === "unavailable" ? new Outcome("skipped", report.reason) : error;
  }
}

/**
 * @param {import("./suite.js").Options} options
 * @param {import("../../harness/executor.js").Executor} executor
 * @returns {Promise<import("../../harness/rounds.js").Plan<import("./suite.js").Case>>}
 */
export async function plan(options, executor) {
  const { quick, pin, line, add = [] } = options;
  const operands = line === undefined ? [] : line.startsWith("-") ? ["--", line] : [line];
  const duration = options.duration ?? (quick ? 0.2 : 0.3);
  const found = await executor.findReaders(
    options.reader ?? (quick ? ["pv"] : ["pv", "pv-C", "drain"]),
    pin,
  );
  const runtimes = await executor.findRuntimes(options.runtime);
  const gnu = await executor.findGnuYes();

  /** @param {string[]} argv */
  const running = (argv) => ({ argv, command: recorded(argv) });
  /** @type {Contender[]} */
  const all = [
    {
      name: gnu.name,
      group: "others",
      runtime: "",
      missing: gnu.missing,
      ...running([gnu.path, ...operands]),
    },
    ...add.map(({ name, value }) => {
      const command = `${value} ${shellWords(operands)}`.trim();
      return { name, group: "others", runtime: "", argv: ["/bin/sh", "-c", command], command };
    }),
    ...ENGINE_NAMES.flatMap((engine) =>
      runtimes.map((runtime) => ({
        name: `${runtime.name} ${engine}`,
        group: engine,
        runtime: runtime.name,
        missing: runtime.missing,
        driver:
          ENGINES[engine].ffi === "required"
            ? driverCommand(runtime, { engine, line: "y" })
            : undefined,
        ...running(portCommand(runtime, engine, operands)),
      })),
    ),
  ];
  refuseDuplicates(
    all.map(({ name }) => name),
    "--add",
  );
  const { baseline, kept } = selectContenders(all, options, gnu.name);

  const trials = kept.flatMap((contender) => {
    const { argv, driver, ...label } = contender;
    const shared = { contender, check: () => check(contender, line ?? "y", executor) };
    return [
      trial(
        { ...label, condition: "start-up", facts: {} },
        { ...shared, sample: () => executor.sampleStartUp(argv, pin?.writer) },
      ),
      ...found.readers.map((reader) =>
        trial(
          {
            ...label,
            condition: reader.name,
            missing: label.missing ?? reader.missing,
            facts: { reader: recorded(reader.argv) },
          },
          { ...shared, sample: () => executor.sampleThroughput(argv, { reader, duration, pin }) },
        ),
      ),
    ];
  });

  return {
    trials,
    rounds: options.rounds ?? (quick ? 3 : 5),
    baseline,
    software: [...versionsOf([gnu, ...runtimes]), ...found.software],
    settings: {
      ...settingsOf({ duration, pin }),
      "bytes a line": Buffer.byteLength(line ?? "y") + 1,
    },
    notes: found.notes,
  };
}
