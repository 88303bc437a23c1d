// Watches for the end of a program, and changes its status, through `process`. The program may reorder
// or remove listeners, or exit from inside one, and none of that may lose output.

/** @import { Platform } from "./platform.js" */

/** @type {Platform["changeStatus"]} */
export function changeProcessStatus(change) {
  const status = change(Number(process.exitCode ?? 0));
  if (status !== 0) process.exitCode = status;
}

/** @type {Set<(error: unknown) => void>} */
const crashListeners = new Set();

/** @type {Platform["watchCrashes"]} */
export function watchCrashes(listener) {
  crashListeners.add(listener);
  process.off("uncaughtExceptionMonitor", listener).on("uncaughtExceptionMonitor", listener);
}

/** @type {Platform["watchExit"]} */
export function watchExit(onExit, change) {
  const settleStatus = () => changeProcessStatus(change);
  /** Makes our exit listeners the first and the last, and restores any that were removed. */
  function listen() {
    crashListeners.forEach(watchCrashes);
    process.off("exit", onExit).prependListener("exit", onExit);
    process.off("exit", settleStatus).on("exit", settleStatus);
    return process.off("beforeExit", listen).on("beforeExit", listen);
  }
  const { reallyExit, removeAllListeners, _exiting } = Object(process);
  function exitAtLast(status = 0) {
    onExit();
    return reallyExit.call(process, change(Number(status)));
  }
  if (reallyExit) Reflect.set(process, "reallyExit", exitAtLast);
  Reflect.set(process, "removeAllListeners", (/** @type {unknown[]} */ ...events) => {
    removeAllListeners.apply(process, events);
    return listen();
  });
  listen();
  // A listener that is added while the others are running is never called.
  if (_exiting) onExit();
}
