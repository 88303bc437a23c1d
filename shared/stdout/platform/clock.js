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

/** @type {Set<() => void>} The callbacks that wait for the end of this turn. */
const waiting = new Set();
let hasAlarm = false;

function onAlarm() {
  hasAlarm = false;
  for (const callback of [...waiting]) if (waiting.delete(callback)) callback();
}

/**
 * This is for fake timers that have replaced `nextTick`. It must not keep the program alive, or
 * `beforeExit` would come again and again. On Deno, a signal with a listener would do that.
 */
const setAlarm = () =>
  "Deno" in globalThis
    ? timers().setTimeout(0, 0, { ref: false }).then(onAlarm)
    : AbortSignal.timeout(0).addEventListener("abort", onAlarm);

/**
 * Calls back when the pending promise jobs and ticks have run, and before the event loop waits.
 * It starts only promise jobs, because a stack overflow inside `setTimeout` breaks Node's timers.
 * @param {() => void} callback
 */
export function atEndOfTurn(callback) {
  let ticks = 0;
  function waitForTick() {
    if (ticks++ < TICKS_IN_A_TURN) Promise.resolve().then(() => process.nextTick(waitForTick));
    else if (waiting.delete(callback)) callback();
  }
  waitForTick();
  waiting.add(callback);
  if (!hasAlarm) Promise.resolve().then(setAlarm);
  hasAlarm = true;
}
