// This file runs --watch: one program on each runtime at once, with a reader that the viewer controls.
import { titleOf } from "../lessons.js";
import { Display, isLive } from "./display.js";
import { Keys } from "./keys.js";
import { followScript } from "./script.js";
import { summarise } from "./summary.js";
import { Take, waitFor } from "./take.js";

/** @import { Lesson } from "../lessons.js" */
/** @import { Outcome, Recorder } from "./take.js" */

/** Under the keys, memory grows by this many bytes a second, and takes over a minute to reach the cap. */
const GROWTH_UNDER_KEYS = 3 * 2 ** 20;

/**
 * Makes the readers do what the keys say, until the viewer quits or starts anew.
 * @param {Take} take
 * @param {Keys} keys
 * @param {number} restarts How often the viewer had started anew when the take began.
 */
function followKeys(take, keys, restarts) {
  take.growth = GROWTH_UNDER_KEYS;
  return waitFor(() => {
    if (keys.hasQuit || keys.restarts !== restarts) return true;
    take.reader = keys.action;
    return false;
  });
}

/** @param {Map<string, Promise<Outcome>>} outcomes */
async function summariesOf(outcomes) {
  const summaries = [];
  for (const [runtime, outcome] of outcomes) {
    // The report gives the reason for a run that failed.
    const { verdict, replay } = (await outcome.catch(() => undefined)) ?? {};
    if (verdict && replay) summaries.push(summarise(runtime, { verdict, replay }));
  }
  return summaries;
}

/**
 * Shows the program until the script ends or the viewer quits.
 * @param {Lesson} program
 * @param {Map<string, Recorder>} recorders
 * @param {{ seconds: number, timed: boolean }} script The script's stall lasts for `seconds`. A
 *   terminal gets the script only if `timed` is true, and otherwise waits for keys.
 * @returns {Promise<Map<string, Promise<Outcome>>>} What each runtime did in the last take.
 */
export async function watch({ name, endless }, recorders, { seconds, timed }) {
  const hasKeyboard = isLive() && process.stdin.isTTY;
  const keys = new Keys(hasKeyboard && !timed ? "unstarted" : "script");
  if (hasKeyboard) keys.listenTo(process.stdin);
  const isScripted = () => keys.reader === "script" && !keys.hasQuit;
  const title = `${titleOf(name)}: the reader ${isScripted() ? "stalls, resumes and leaves" : "follows your keys"}`;
  const display = new Display(title, [...recorders.keys()], keys);
  let outcomes = new Map();
  let summaries;
  try {
    await waitFor(() => keys.reader !== "unstarted" || keys.hasQuit);
    while (!keys.hasQuit) {
      const { restarts } = keys;
      const take = new Take(recorders, keys.action);
      display.take = take;
      if (isScripted()) await followScript(take, { seconds, endless }, () => !isScripted());
      const wasScripted = isScripted();
      if (!wasScripted) await followKeys(take, keys, restarts);
      outcomes = await take.stop();
      if (wasScripted) break;
    }
    summaries = await summariesOf(outcomes);
    return outcomes;
  } finally {
    display.close(summaries);
  }
}
