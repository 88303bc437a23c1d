// Every benchmark is run by this file. It checks each case's output first, and then takes samples
// in shuffled rounds.
import { shuffle } from "simple-statistics";
import { BadInput, messageOf, Outcome } from "../base/errors.js";
import { blankCase } from "./case.js";

/** @import { Case, Label } from "./case.js" */

/**
 * @typedef {{ done: number, left: number, secondsLeft: number | undefined, doing: string }} Step
 */

/**
 * @template {Case} [C=Case]
 * @typedef {object} Trial
 * @property {C} case
 * @property {() => Promise<object>} sample
 * @property {(() => Promise<object | undefined>) | undefined} check Runs before anything is
 *   timed. What it gives is added to the facts.
 * @property {number | undefined} seconds About how long a sample takes, if that is known.
 * @property {object | undefined} contender Trials that share one are checked once, and fail
 *   together.
 * @property {number} [rounds] If given, the trial runs in only this many of the plan's rounds,
 *   evenly spread.
 */

/**
 * @template {Case} [C=Case]
 * @typedef {object} Plan
 * @property {Trial<C>[]} trials
 * @property {number} rounds
 * @property {{ name: string, version: string }[]} software
 * @property {Record<string, string | number>} settings
 * @property {string[]} [notes] These warnings are saved with the run, and its report shows them.
 * @property {string[]} [notices] These warnings are shown before the run, while it can be stopped.
 * @property {string | undefined} [baseline]
 * @property {number} [atOnce] How many trials may run at once. It is more than 1 only where speeds
 *   are not compared.
 * @property {boolean} [untimed] True if nothing is timed, so that a busy machine does not matter.
 * @property {boolean} [quiet] True if the trials draw their own display, so that no progress is
 *   shown.
 */

/**
 * @template {object} Facts
 * @template {object} Sample
 * @param {Label<Facts>} label
 * @param {{ sample: () => Promise<Sample> } & Partial<Pick<Trial, "check" | "contender" |
 *   "seconds">>} work
 * @returns {Trial<Case<Facts, Sample & { round: number }>>}
 */
export const trial = (label, { sample, check, contender, seconds }) => ({
  case: blankCase(label),
  sample,
  check,
  contender,
  seconds,
});

/**
 * Fills in the plan's cases. After an interruption they hold the samples that had finished.
 * @param {Plan} plan
 * @param {object} context
 * @param {AbortSignal} context.signal
 * @param {() => number} context.now Milliseconds.
 * @param {((step: Step) => void) | undefined} [context.onStep]
 */
export async function runRounds({ trials, rounds, atOnce = 1 }, { signal, now, onStep }) {
  const start = now();
  const aborted = new Promise((done) => signal.addEventListener("abort", done));
  /** @param {Trial} planned */
  const sameContender = (planned) =>
    trials.filter(
      (other) => other === planned || (planned.contender && other.contender === planned.contender),
    );

  /** @type {{ trial: Trial, round?: number }[]} */
  let queue = trials
    .filter((planned) => planned.check && sameContender(planned).find(isOk) === planned)
    .map((planned) => ({ trial: planned }));
  for (let round = 0; round < rounds; round++) {
    const due = trials.filter(
      (planned) => (round * (planned.rounds ?? rounds)) % rounds < (planned.rounds ?? rounds),
    );
    queue.push(...shuffle(due).map((planned) => ({ trial: planned, round })));
  }

  /** @param {Trial} planned @param {number | undefined} round */
  async function attempt(planned, round) {
    try {
      if (round === undefined) {
        const found = await planned.check?.();
        for (const other of sameContender(planned))
          other.case.facts = { ...other.case.facts, ...found };
        return;
      }
      const sample = await planned.sample();
      if (!signal.aborted) planned.case.samples.push({ round, ...sample });
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof BadInput) throw error;
      const state = error instanceof Outcome ? error.state : "failed";
      // The earlier samples are dropped too, because a case that ended badly must never show as a
      // number.
      for (const other of sameContender(planned)) {
        const facts = { ...other.case.facts, ...Object(error).facts };
        Object.assign(other.case, { state, reason: messageOf(error), facts, samples: [] });
      }
    }
  }

  let done = 0;
  async function work() {
    while (!signal.aborted) {
      queue = queue.filter((step) => isOk(step.trial));
      const step = queue.shift();
      if (!step) return;
      const { name, condition } = step.trial.case;
      const left = queue.length + 1;
      onStep?.({
        done,
        left,
        secondsLeft: done > 0 ? (((now() - start) / 1000) * left) / done : undefined,
        doing: step.round === undefined ? `checking ${name}` : `${name}  ${condition}`,
      });
      await Promise.race([attempt(step.trial, step.round), aborted]);
      done++;
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
}

/** @param {Trial} planned */
const isOk = (planned) => planned.case.state === "ok";
