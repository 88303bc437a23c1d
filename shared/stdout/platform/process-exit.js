// Watches for the end of a program, and changes its status, through `process`.

/** @import { ChangeStatus, Platform } from "./platform.js" */

/** @param {ChangeStatus} change */
export function changeProcessStatus(change) {
  const status = change(Number(process.exitCode ?? 0));
  if (status !== 0) process.exitCode = status;
}

/**
 * Wraps a method of `process`, if this runtime has it.
 * @param {string} name
 * @param {(original: (...args: unknown[]) => unknown, args: unknown[]) => unknown} wrapper
 */
function wrapProcessMethod(name, wrapper) {
  const original = Reflect.get(process, name);
  if (typeof original !== "function") return;
  Reflect.set(process, name, (/** @type {unknown[]} */ ...args) =>
    wrapper(original.bind(process), args),
  );
}

/**
 * Watches for the end of a program on Node or Bun. The program may reorder or remove listeners, or
 * exit from inside one, and none of that may lose output.
 * @returns {Pick<Platform, "watchCrashes" | "watchExit">}
 */
export function processWatchers() {
  /** @type {((error: unknown) => void)[]} */
  const crashListeners = [];
  /** @param {unknown} error */
  function onCrash(error) {
    for (const listener of crashListeners) listener(error);
  }
  const listenForCrashes = () =>
    process.off("uncaughtExceptionMonitor", onCrash).on("uncaughtExceptionMonitor", onCrash);
  return {
    watchCrashes(listener) {
      crashListeners.push(listener);
      listenForCrashes();
    },

    watchExit(onExit, change) {
      const settleStatus = () => changeProcessStatus(change);
      /** Makes our exit listeners the first and the last, and restores any that were removed. */
      function listen() {
        listenForCrashes();
        process.off("exit", onExit).prependListener("exit", onExit);
        process.off("exit", settleStatus).on("exit", settleStatus);
        process.off("beforeExit", listen).on("beforeExit", listen);
      }
      wrapProcessMethod("reallyExit", (reallyExit, [status]) => {
        onExit();
        return reallyExit(change(Number(status ?? 0)));
      });
      wrapProcessMethod("removeAllListeners", (remove, events) => {
        remove(...events);
        listen();
        return process;
      });
      listen();
      // A listener that is added while the others are running is never called.
      if (Reflect.get(process, "_exiting")) onExit();
    },
  };
}
