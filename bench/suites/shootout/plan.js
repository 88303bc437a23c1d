// Plans the shootout: which contenders run, under which conditions, and for how many rounds.
import { supports } from "../../../shared/repeat/engines.js";
import { BadInput, EarlyEnd, Outcome } from "../../base/errors.js";
import { size } from "../../base/numbers.js";
import { trial } from "../../measure/rounds.js";
import { recorded, scriptCommand, versionsOf } from "../../process/commands.js";
import { selectContenders } from "../select.js";
import { settingsOf, streamSeconds } from "../streaming.js";
import { CONSOLE_LOG } from "./cases.js";
import { listContenders } from "./contenders.js";
import { favourScoreboard } from "./schedule.js";

/** @import { Destination } from "../../../shared/repeat/job.js" */
/** @import { Executor } from "../../measure/executor.js" */
/** @import { Reader } from "../../measure/readers.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Throughput } from "../../results/schema.js" */
/** @import { Shot } from "./schema.js" */
/** @import { Options } from "./suite.js" */

/** A shell exits with this status when a command is not there. */
const NOT_FOUND = 127;
/** The file size limit also applies to Deno's cache, which must fit under it. */
const FILE_BYTES = { least: 64 * 2 ** 20, usual: 2 ** 30 };

/** The forecast of a run's length assumes that a job writes this many bytes a second. */
const JOB_RATE = 1.5 * 2 ** 30;

const SOCKETS = { socket: "a Unix socket", tcp: "loopback TCP" };

/**
 * A command that is not there, or an engine that this machine cannot run, is skipped.
 * @param {unknown} error What the check of the contender's bytes threw.
 * @param {string[] | undefined} driver The contender's command for asking whether its engine can run.
 * @param {Executor} executor
 * @returns {Promise<never>}
 */
async function skipOrFail(error, driver, { askPort }) {
  if (!(error instanceof EarlyEnd)) throw error;
  if (error.status === NOT_FOUND) {
    throw new Outcome("skipped", error.errorLine.replace(/^.*?: 1: /, "") || error.message);
  }
  const report = driver && (await askPort(driver, ({ kind }) => kind === "unavailable"));
  throw report?.kind === "unavailable" ? new Outcome("skipped", report.reason) : error;
}

/**
 * A condition is one way to time a writer, such as through one reader.
 * @typedef {object} Condition
 * @property {string} name
 * @property {{ reader: string, jobBytes?: number }} facts
 * @property {string | undefined} [missing]
 * @property {(argv: string[]) => Promise<Omit<Throughput, "round">>} sample
 */

/**
 * @typedef {object} Target
 * @property {Destination} destination
 * @property {(argv: string[]) => Promise<number>} check Checks a writer's output, and returns how
 *   many bytes it compared.
 * @property {Condition[]} conditions
 */

/** @param {Options} options @param {Executor} executor @returns {Target} */
function fileTarget({ bytes: sizes = [FILE_BYTES.usual], dir, pin, line = "y" }, executor) {
  if (Math.min(...sizes) < FILE_BYTES.least) {
    throw new BadInput(`--to file needs --bytes of at least ${size(FILE_BYTES.least)}`);
  }
  const { folder, medium } = executor.openFolder(dir, Math.max(...sizes));
  const job = { folder, cpu: pin?.writer };
  return {
    destination: "file",
    check: async (argv) =>
      (await executor.sampleFile(argv, { ...job, bytes: FILE_BYTES.least, line })).bytes,
    conditions: sizes.map((bytes) => ({
      name: `${size(bytes)} into a file on ${medium}`,
      facts: { reader: `ulimit -f ${Math.ceil(bytes / 512)}`, jobBytes: bytes },
      sample: (argv) => executor.sampleFile(argv, { ...job, bytes }),
    })),
  };
}

/**
 * @param {"pipe" | "socket" | "tcp"} to
 * @param {Reader[]} readers
 * @param {Options & { duration: number }} options
 * @param {Executor} executor
 * @returns {Target}
 */
function channelTarget(to, readers, { bytes: sizes, duration, pin, line = "y" }, executor) {
  const over = to === "pipe" ? "" : ` over ${SOCKETS[to]}`;
  return {
    destination: to === "pipe" ? to : "socket",
    check: (argv) => executor.checkBytes(argv, line, { to }),
    conditions:
      sizes?.map((bytes) => ({
        name: `${size(bytes)} through head${over}`,
        facts: { reader: `head -c ${bytes}`, jobBytes: bytes },
        sample: (argv) => executor.sampleHead(argv, { bytes, to, pin }),
      })) ??
      readers.map((reader) => ({
        name: to === "pipe" ? reader.name : SOCKETS[to],
        facts: { reader: recorded(reader.argv) },
        missing: reader.missing,
        sample: (argv) => executor.sampleThroughput(argv, { reader, duration, pin, to }),
      })),
  };
}

/**
 * @param {Options} given
 * @param {Executor} executor
 * @returns {Promise<Plan<Shot>>}
 */
export async function plan(given, executor) {
  const { quick, pin, line, duration = quick ? 0.2 : 0.3 } = given;
  const bytes = given.bytes?.filter(
    (amount, i, all) => all.findIndex((other) => size(other) === size(amount)) === i,
  );
  const options = { ...given, duration, ...(bytes && { bytes }) };
  const destinations = [...new Set(options.to ?? /** @type {const} */ (["pipe"]))];
  const usesReaders = destinations.includes("pipe") && !bytes;
  if (options.reader && !usesReaders) {
    throw new BadInput(
      "--reader is for an endless run into a pipe: it needs --to pipe, and no --bytes",
    );
  }
  if (options.dir && !destinations.includes("file")) throw new BadInput("--dir needs --to file");

  const names = options.reader ?? (quick ? ["pv"] : ["pv", "pv-C", "drain"]);
  const found = await executor.findReaders(usesReaders ? names : [], pin);
  const targets = destinations.map((to) =>
    to === "file"
      ? fileTarget(options, executor)
      : channelTarget(to, to === "pipe" ? found.readers : [found.copier], options, executor),
  );
  const runtimes = await executor.findRuntimes(options.runtime);
  const gnu = await executor.findGnu("yes");
  // console.log is too slow for a job of some size, and it is timed under the first condition only.
  const withConsoleLog = usesReaders && destinations[0] === "pipe";
  const { baseline, kept, notices } = selectContenders(
    listContenders(options, gnu, runtimes, withConsoleLog),
    options,
    gnu.name,
  );
  const used = runtimes.filter(({ name }) => kept.some(({ runtime }) => runtime === name));

  const trials = kept.flatMap(({ argv, engine, driver, ...label }) =>
    targets.flatMap(({ destination, check, conditions }, i) => {
      const unsupported = engine && !supports(engine, destination);
      const missing = label.missing ?? (unsupported ? `not for a ${destination}` : undefined);
      const shared = {
        contender: {},
        check: () =>
          check(argv).then(
            (checkedBytes) => ({ checkedBytes }),
            (error) => skipOrFail(error, driver, executor),
          ),
      };
      const startUp = trial(
        { ...label, condition: "start-up", facts: {}, missing },
        { ...shared, seconds: 0.07, sample: () => executor.sampleStartUp(argv, pin?.writer) },
      );
      const streams = conditions.map(({ name, facts, sample, ...condition }) =>
        trial(
          { ...label, condition: name, facts, missing: missing ?? condition.missing },
          {
            ...shared,
            seconds: facts.jobBytes ? 0.1 + facts.jobBytes / JOB_RATE : streamSeconds(duration),
            sample: () => sample(argv),
          },
        ),
      );
      if (label.group === CONSOLE_LOG) return i === 0 ? streams.slice(0, 1) : [];
      return i === 0 ? [startUp, ...streams] : streams;
    }),
  );
  const hasJobs = targets.some(({ conditions }) => conditions[0]?.facts.jobBytes);
  const empties = (hasJobs ? used : []).map((runtime) => {
    const argv = scriptCommand(runtime, "bench/suites/shootout/empty.js");
    const { name, missing } = runtime;
    const label = { name, runtime: name, condition: "empty script", missing };
    return trial(
      { ...label, command: recorded(argv), facts: {} },
      { seconds: 0.05, sample: () => executor.sampleEmpty(argv, pin?.writer) },
    );
  });

  const added = [];
  for (const { name, value } of options.add ?? []) {
    const version =
      kept.some((contender) => contender.name === name) && (await executor.versionOfYes(value));
    if (version) added.push({ name, version });
  }

  const schedule = options.rounds
    ? { trials, rounds: options.rounds }
    : favourScoreboard(trials, quick ? 3 : undefined);

  return {
    trials: [...schedule.trials, ...empties],
    rounds: schedule.rounds,
    baseline,
    software: [
      ...versionsOf([...(kept.some(({ name }) => name === gnu.name) ? [gnu] : []), ...used]),
      ...added,
      ...found.software,
    ],
    settings: {
      ...settingsOf({ duration, pin }),
      "bytes a line": Buffer.byteLength(line ?? "y") + 1,
    },
    notes: [...found.notes, ...used.flatMap(({ caution }) => caution ?? [])],
    notices,
  };
}
