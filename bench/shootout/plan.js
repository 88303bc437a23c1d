import { Outcome } from "../errors.js";
import { checkBytes, sampleStartUp } from "../run/first-bytes.js";
import {
  findGnuYes,
  findRuntimes,
  portCommand,
  recorded,
  refuseTwins,
  versionsOf,
} from "../run/programs.js";
import { findReaders } from "../run/readers.js";
import { selectContenders, shellWords, trial } from "../run/rounds.js";
import { sampleThroughput, settingsOf } from "../run/throughput.js";

const ENGINES = /** @type {const} */ (["auto", "zero-copy", "sync", "native"]);

/** @typedef {{ name: string, group: string, runtime: string, argv: string[], command: string, missing?: string | undefined }} Contender */

/**
 * @param {Contender} contender
 * @param {string} line
 */
async function check({ argv, group }, line) {
  try {
    await checkBytes(argv, line);
  } catch (error) {
    // A command that is not there, or an engine that this machine cannot run, is not a fault.
    const pattern =
      group === "others" ? /status 127: (?:.*?: 1: )?(.+)/ : /yes: (cannot use the zero-copy.*)/;
    const reason = pattern.exec(Object(error).message)?.[1];
    throw reason ? new Outcome("skipped", reason) : error;
  }
}

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../run/rounds.js").Plan>}
 */
export async function plan(options) {
  const { quick, pin, line, add = [] } = options;
  const operands = line === undefined ? [] : line.startsWith("-") ? ["--", line] : [line];
  const duration = options.duration ?? (quick ? 0.2 : 0.3);
  const found = await findReaders(
    options.reader ?? (quick ? ["pv"] : ["pv", "pv-C", "drain"]),
    pin,
  );
  const runtimes = await findRuntimes(options.runtime);
  const gnu = await findGnuYes();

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
    ...ENGINES.flatMap((engine) =>
      runtimes.map((runtime) => ({
        name: `${runtime.name} ${engine}`,
        group: engine,
        runtime: runtime.name,
        missing: runtime.missing,
        ...running(portCommand(runtime, engine, operands)),
      })),
    ),
  ];
  refuseTwins(
    all.map(({ name }) => name),
    "--add",
  );
  const { baseline, kept } = selectContenders(all, options, gnu.name);

  const trials = kept.flatMap((contender) => {
    const { argv, ...label } = contender;
    const shared = { contender, check: () => check(contender, line ?? "y") };
    return [
      trial(
        { ...label, condition: "start-up" },
        { ...shared, sample: () => sampleStartUp(argv, pin?.writer) },
      ),
      ...found.readers.map((reader) =>
        trial(
          {
            ...label,
            condition: reader.name,
            missing: label.missing ?? reader.missing,
            facts: { reader: recorded(reader.argv) },
          },
          { ...shared, sample: () => sampleThroughput(argv, { reader, duration, pin }) },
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
