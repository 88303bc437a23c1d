// The one runner: checks first, then shuffled rounds.
import { shuffle } from "simple-statistics";
import { BadInput, messageOf, Outcome } from "../errors.js";
import { startProgress } from "./progress.js";

/**
 * @typedef {object} Trial
 * @property {import("../results.js").Case} case
 * @property {() => Promise<object>} sample
 * @property {(() => Promise<void>) | undefined} check Runs before anything is timed.
 * @property {object | undefined} contender Trials that share one are checked once, and fail together.
 */

/**
 * @typedef {object} Plan
 * @property {Trial[]} trials
 * @property {number} rounds
 * @property {{ name: string, version: string }[]} software
 * @property {Record<string, string | number>} settings
 * @property {string[]} [notes]
 * @property {string | undefined} [baseline]
 * @property {number} [atOnce] More than 1 only where nothing is raced.
 * @property {boolean} [quiet] The trials draw their own display.
 */

/** @param {string} word */
const quote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string[]} argv */
export const shellWords = (argv) => argv.map(quote).join(" ");

/**
 * @param {{ name: string, command: string, group?: string, condition?: string, runtime?: string,
 *   facts?: import("../results.js").Case["facts"], missing?: string | undefined }} label
 * @param {Pick<Trial, "sample"> & Partial<Trial>} work
 * @returns {Trial}
 */
export function trial({ missing, ...label }, { sample, check, contender }) {
  const state = missing ? "skipped" : "ok";
  const blank = { group: "", condition: "", runtime: "", facts: {} };
  return {
    case: { ...blank, ...label, state, reason: missing ?? "", samples: [] },
    sample,
    check,
    contender,
  };
}

/**
 * Applies --only.
 * @template T
 * @param {T[]} items
 * @param {string[] | undefined} only
 * @param {(item: T) => string} nameOf
 */
export function select(items, only, nameOf) {
  if (!only) return items;
  /** @param {T} item @param {string} text */
  const matches = (item, text) =>
    text
      .toLowerCase()
      .split(/\s+/)
      .every((word) => nameOf(item).toLowerCase().includes(word));
  const unmatched = only.find((text) => !items.some((item) => matches(item, text)));
  if (unmatched) {
    const names = [...new Set(items.map(nameOf))];
    const more = names.length > 14 ? ", ..." : "";
    throw new BadInput(
      `--only: nothing matches '${unmatched}' among: ${names.slice(0, 14).join(", ")}${more}`,
    );
  }
  return items.filter((item) => only.some((text) => matches(item, text)));
}

/**
 * Applies --baseline and --only to a shootout, planned or saved. The baseline is always kept.
 * @template {{ name: string }} T
 * @template {string | null} Usual
 * @param {T[]} all
 * @param {import("../options.js").Options} options
 * @param {Usual} usual The baseline without --baseline.
 * @returns {{ baseline: string | Usual, kept: T[] }}
 */
export function selectContenders(all, { baseline: asked, only }, usual) {
  if (asked !== undefined && !all.some(({ name }) => name === asked)) {
    throw new BadInput(`--baseline: no contender is named '${asked}'`);
  }
  const baseline = asked === undefined ? usual : asked;
  const chosen = select(all, only, ({ name }) => name);
  return { baseline, kept: all.filter((one) => one.name === baseline || chosen.includes(one)) };
}

/**
 * Fills in the plan's cases. After an interruption they hold the samples that had finished.
 * @param {Plan} plan
 * @param {AbortSignal} signal
 */
export async function runRounds({ trials, rounds, atOnce = 1, quiet }, signal) {
  const progress = quiet ? undefined : startProgress();
  const aborted = new Promise((done) => signal.addEventListener("abort", done));
  /** @param {Trial} one */
  const kin = (one) =>
    trials.filter((other) => other === one || (one.contender && other.contender === one.contender));

  /** @type {{ trial: Trial, round?: number }[]} */
  let queue = trials
    .filter((one) => one.check && kin(one)[0] === one)
    .map((one) => ({ trial: one }));
  for (let round = 0; round < rounds; round++) {
    queue.push(...shuffle(trials).map((one) => ({ trial: one, round })));
  }

  /** @param {Trial} one @param {number | undefined} round */
  async function attempt(one, round) {
    try {
      const sample = await (round === undefined ? one.check?.() : one.sample());
      if (sample && !signal.aborted) one.case.samples.push({ round, ...sample });
    } catch (error) {
      if (signal.aborted) return;
      const state = error instanceof Outcome ? error.state : "failed";
      // Its earlier samples go too: a case that ended badly must never show as a number.
      for (const other of kin(one))
        Object.assign(other.case, { state, reason: messageOf(error), samples: [] });
    }
  }

  let done = 0;
  async function work() {
    while (!signal.aborted) {
      queue = queue.filter((step) => step.trial.case.state === "ok");
      const step = queue.shift();
      if (!step) return;
      const { name, condition } = step.trial.case;
      const doing = step.round === undefined ? `checking ${name}` : `${name}  ${condition}`;
      progress?.show(done, queue.length + 1, doing);
      await Promise.race([attempt(step.trial, step.round), aborted]);
      done++;
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  progress?.end();
}
