// Shares out the time of a run that has no --rounds. The cases on the scoreboard get nearly all of
// it, and every other case is sampled once, so that --full and the exports have a figure for it.
import { CONSOLE_LOG, conditionsOffBoard, isStream } from "./cases.js";

/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Shot } from "./schema.js" */

/**
 * A run may take as long as this many rounds of each engine under each condition would. That keeps
 * the default run to two minutes.
 */
const AFFORDABLE_ROUNDS = 4.6;
/** Fewer rounds would seldom show a winner, and more would narrow an interval very little. */
const ROUNDS = { least: 5, most: 16 };

/**
 * @param {Plan<Shot>["trials"]} trials
 * @param {number | undefined} rounds By default, the scoreboard gets as many as there is time for.
 * @returns {Pick<Plan<Shot>, "trials" | "rounds">}
 */
export function favourScoreboard(trials, rounds) {
  const cases = trials.map((planned) => planned.case);
  const streams = cases.filter(isStream).filter(({ state }) => state === "ok");
  /** @param {Shot} result @param {string[]} groups Returns true if its runtime runs one of them. */
  const alsoRuns = ({ runtime }, groups) =>
    streams.some((other) => other.runtime === runtime && groups.includes(other.group));

  /** @param {Shot} result */
  function isOnScoreboard(result) {
    const { runtime, group, condition } = result;
    if (conditionsOffBoard(cases).includes(condition)) return false;
    if (!runtime || group === "auto") return true;
    if (group === "zero-copy") return !alsoRuns(result, ["auto"]);
    return condition === streams[0]?.condition || !alsoRuns(result, ["auto", "zero-copy"]);
  }

  const shown = streams.filter(isOnScoreboard).length;
  const samples = AFFORDABLE_ROUNDS * streams.filter(({ group }) => group !== CONSOLE_LOG).length;
  const affordable = Math.floor((samples - (streams.length - shown)) / Math.max(shown, 1));
  return {
    trials: trials.map((planned) =>
      isOnScoreboard(planned.case) ? planned : { ...planned, rounds: 1 },
    ),
    rounds: rounds ?? Math.min(Math.max(affordable, ROUNDS.least), ROUNDS.most),
  };
}
