import { Outcome } from "../../base/errors.js";
import { findingsUnderLateReaders } from "../../check/index.js";
import { trial } from "../../measure/rounds.js";
import { recorded, runtimesFor, scriptCommand, versionsOf } from "../../process/commands.js";
import { select } from "../select.js";
import { planFilters } from "./plan-filters.js";
import { UNAVAILABLE, WAYS, WORKLOADS } from "./ways.js";

/** @import { Executor } from "../../measure/executor.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Raced } from "../race/schema.js" */
/** @import { Options } from "./suite.js" */

/** The number of lines for a way that makes a system call for each line. */
const FEW = 100_000;
/** --quick prints this share of the lines. */
const QUICK = 1 / 6;
/** Unless cases are picked, --quick runs only these. */
const QUICK_CASES = /^(C |awk|readline|console\.log on|yes-ports\/std(out|in on)).* (CSV|filter)$/;
/** The number of lines for the late readers. They are enough to fill a socket twice over. */
const HARD_LINES = 12_000;
const DAMAGE = ["cut-output", "wrong-bytes", "fails-when-non-blocking", "fails-in-pipe", "hangs"];

/** @param {string[]} argv @returns The ways in which check's late readers spoil its output. */
async function damageUnderHardReaders(argv) {
  return (await findingsUnderLateReaders(argv)).filter((name) => DAMAGE.includes(name));
}

/**
 * @param {Options} options
 * @param {Executor} executor
 * @returns {Promise<Plan<Raced>>}
 */
export async function plan(options, executor) {
  const { quick } = options;
  const runtimes = await executor.findRuntimes(options.runtime);
  const seq = await executor.findGnu("seq");
  const printf = await executor.compileC("C printf", "bench/suites/lines/printf.c");

  const pace = { share: quick ? QUICK : 1, seconds: quick ? 0.45 : 0.8 };
  const filters = await planFilters(executor, runtimes, { ...pace, fewLines: FEW });

  /** @type {Map<string, ReturnType<typeof executor.startRace>>} */
  const races = new Map();
  /** @param {string} kind @param {number} lines The programs in one race must print the same bytes. */
  function raceOf(kind, lines) {
    const race = races.get(`${kind} ${lines}`) ?? executor.startRace({ sameOutput: true });
    races.set(`${kind} ${lines}`, race);
    return race;
  }
  /** @type {Map<string, ReturnType<typeof damageUnderHardReaders>>} Each way meets the late readers once on each runtime. */
  const hard = new Map();

  /**
   * @param {{ name: string, group: string, runtime?: string, missing?: string | undefined }} label
   * @param {string} kind
   * @param {number} lines
   * @param {(kind: string, lines: number) => string[]} commandFor
   */
  function row(label, kind, lines, commandFor) {
    const scaled = Math.round(lines * pace.share);
    const argv = commandFor(kind, scaled);
    const { check, sample } = raceOf(kind, scaled)(label.name, argv);
    async function checkAll() {
      const facts = await check().catch((error) => {
        throw error.status === UNAVAILABLE
          ? new Outcome("skipped", `${label.runtime} has no ${label.group}`)
          : error;
      });
      // Text with multi-byte characters shows the most faults, so it stands for all kinds.
      if (!hard.has(label.name))
        hard.set(label.name, damageUnderHardReaders(commandFor("non-ASCII text", HARD_LINES)));
      return { ...facts, damage: await hard.get(label.name) };
    }
    return trial(
      { ...label, condition: kind, command: recorded(argv), facts: {} },
      { check: checkAll, sample, seconds: pace.seconds },
    );
  }

  const trials = Object.entries(WORKLOADS).flatMap(([kind, { many, onlyBatching }]) => [
    ...(kind === "numbers"
      ? [
          row({ name: seq.name, group: seq.name, missing: seq.missing }, kind, many, (_, lines) => [
            seq.path,
            `${Math.max(lines, FEW)}`,
          ]),
        ]
      : []),
    row(
      { name: printf.name, group: printf.name, missing: printf.missing },
      kind,
      many,
      (what, lines) => [printf.path, what, `${lines}`],
    ),
    ...Object.entries(WAYS)
      .filter(([way, { batches }]) => !onlyBatching || batches || way === "console.log")
      .flatMap(([way, traits]) =>
        runtimesFor(traits, runtimes).map((runtime) =>
          row(
            {
              name: `${way} on ${runtime.name}`,
              group: way,
              runtime: runtime.name,
              missing: runtime.missing,
            },
            kind,
            traits.batches ? many : FEW,
            (what, lines) =>
              scriptCommand(runtime, "bench/suites/lines/writer.js", {
                args: [way, what, `${lines}`],
              }),
          ),
        ),
      ),
  ]);
  /** @param {(typeof trials)[number]} planned */
  const titleOf = (planned) => `${planned.case.name} ${planned.case.condition}`;
  const picked = select([...trials, ...filters.trials], options.only, titleOf);
  return {
    trials: picked.filter((one) => !quick || options.only || QUICK_CASES.test(titleOf(one))),
    rounds: options.rounds ?? (quick ? 1 : 5),
    software: versionsOf([seq, printf, ...filters.peers, ...runtimes]),
    settings: { "share of the lines": quick ? "a sixth" : "all" },
  };
}
