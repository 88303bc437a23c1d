// Tells the time, and waits, in ways that a test's fake timers do not stop.
import { timers } from "./built-ins.js";

/**
 * Returns the time in milliseconds. `Date.now` is the quickest to read, and is used unless it has
 * already been replaced.
 * @type {() => number}
 */
export const now = /^function now\(\) \{\s*\[native code\]/.test(`${Date.now}`)
  ? Date.now
  : () => 1000 * process.uptime();

/**
 * A stream can take a tick or two for each item, all in one turn. This many let a batch gather several
 * such items, and cost a few microseconds in a turn that has none.
 */
const TICKS_IN_A_TURN = 24;

/**
 * Calls back once, when the pending promise jobs and ticks have run, and before the event loop waits.
 * It starts only promise jobs, because a stack overflow inside `setTimeout` breaks Node's timers.
 * @param {() => void} callback
 */
export function atEndOfTurn(callback) {
  let calls = 0;
  let ticks = 0;
  const once = () => void (calls++ === 0 && callback());
  function waitForTick() {
    if (ticks++ === TICKS_IN_A_TURN) once();
    else Promise.resolve().then(() => process.nextTick(waitForTick));
  }
  waitForTick();
  // Fake timers can replace `nextTick`, but not these. Bun's scheduler uses the global timers.
  Promise.resolve()
    .then(() => Object(globalThis).Bun?.sleep(0) ?? timers().scheduler.yield())
    .then(once);
}
