// Stands in for bench/measure/executor.js: no process starts, and a sample takes no real time.
import { COMMANDS } from "../../bench/cli/command.js";
import { collectResults, measure } from "../../bench/cli/measure.js";
import { parseCommandLine } from "../../bench/cli/parse.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { SUITES } from "../../bench/suites/index.js";

const GiB = 2 ** 30;

/** Returns a `speedOf` that gives a command the speed of the first pattern that it matches, or 1. */
export const speeds = (table) => (command) =>
  Object.entries(table).find(([pattern]) => new RegExp(pattern).test(command))?.[1] ?? 1;

/** Runs a benchmark in this process. `speedOf(command)` is in GiB/s, and may throw. */
export async function simulate(args, { speedOf = () => 1, ...overrides } = {}) {
  const controller = new AbortController();
  const log = [];
  const steps = [];
  const notices = [];
  let clock = 0;
  const timed =
    (what, result) =>
    async (argv, ...rest) => {
      log.push({ what, command: argv.join(" ") });
      clock += 500;
      return result(speedOf(argv.join(" "), { log, controller }), ...rest);
    };
  const executor = {
    now: () => clock,
    interruption: controller.signal,
    catchSignals() {},
    cleanUp() {},
    describeMachine: () => ({ system: "Linux", cpu: "a CPU", cores: 2, pipeBytes: 65_536 }),
    watchLoad: () => () => ({ before: 0, stolen: 0 }),
    findRuntimes: () =>
      ["node", "deno", "bun"].map((name) => ({ name, kind: name, path: name, version: "1.0.0" })),
    versionOfYes() {},
    whyNoProcesses() {},
    notify: (lines) => notices.push(...lines),
    findGnu: () => ({ name: "GNU yes", path: "yes", version: "9.11" }),
    findReaders: (names) => ({
      readers: names.map((name) => ({ name: name.replace("-", " -"), argv: [name] })),
      copier: { name: "built-in", argv: ["copy"] },
      software: [{ name: "pv", version: "1.6.20" }],
      notes: [],
    }),
    askPort: () => undefined,
    checkBytes: timed("check", () => GiB),
    sampleStartUp: timed("start-up", (speed) => ({ firstByteMs: 100 / speed })),
    sampleThroughput: timed("throughput", (speed, { duration }) => ({
      bytes: speed * GiB * duration,
      seconds: duration,
      writerCpu: duration / 2,
      readerCpu: duration / 2,
      readerWaits: 10,
      peakBytes: 2 ** 25,
      pipeBytes: 65_536,
    })),
    ...overrides,
  };
  const request = parseCommandLine(args, COMMANDS);
  const suite = SUITES.get(request.name);
  const results = await collectResults(request, executor, () =>
    measure(request, suite, executor, () => ({ show: (step) => steps.push(step), end() {} })),
  );
  const document = (await suite.loadPresenter()).present(results);
  return { results, document, log, steps, notices, text: toTerminal(document, { colour: false }) };
}
