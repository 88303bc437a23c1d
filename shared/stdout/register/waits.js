// Makes a stream ask for a wait while its outlet is yielding, as turns.js explains.

/** @import { Outlet } from "../outlet.js" */
/** @import { Callback, Stream, StreamWrite } from "./write-layer.js" */

/**
 * Returns true for the callback that Node's console passes to `write`. It does nothing after a success.
 * @param {unknown} callback
 */
export const isConsoleCallback = (callback) =>
  callback === Object(console)._stdoutErrorHandler ||
  callback === Object(console)._stderrErrorHandler;

/**
 * Returns the stream's new properties.
 * @param {Stream} stream
 * @param {Outlet} outlet
 * @param {StreamWrite} plainWrite
 */
export function waitingProperties(stream, { turns, errorForCallback }, plainWrite) {
  const base = Object.getPrototypeOf(stream);
  let needsDrain = false;
  /** @type {number | undefined} The stream's limit on listeners, while it is lifted. */
  let mostListeners;
  /**
   * The callbacks that are put off. Repeats are counted, so that the list stays short in a loop that
   * passes one callback for ever and never yields.
   * @type {{ callback: Callback, count: number }[]}
   */
  const postponed = [];

  function runPostponed() {
    for (const { callback, count } of postponed.splice(0))
      for (let i = 0; i < count; i++) callback(null);
  }

  turns.onTurn = () => {
    if (mostListeners !== undefined && stream.getMaxListeners() === Infinity)
      stream.setMaxListeners(mostListeners);
    mostListeners = undefined;
    // A tick of its own lets `drain` come even if one of the callbacks throws.
    if (needsDrain) process.nextTick(() => stream.emit("drain"));
    needsDrain = false;
    runPostponed();
  };

  /** @type {WeakMap<Callback, Callback>} Node merges the calls of a callback only if it is the same one. */
  const postponers = new WeakMap();
  /** @param {any} callback Any argument of `write`. Only a callback of the program's is changed. */
  function standInFor(callback) {
    if (typeof callback !== "function" || isConsoleCallback(callback)) return callback;
    const failure = errorForCallback();
    if (failure) return (/** @type {unknown} */ error) => callback(error ?? failure);
    if (!turns.isYielding) return callback;
    if (!postponers.has(callback)) {
      postponers.set(callback, (error) => {
        const last = postponed.at(-1);
        if (error || !turns.isYielding) callback(error);
        else if (last && last.callback === callback) last.count++;
        else postponed.push({ callback, count: 1 });
      });
    }
    return postponers.get(callback);
  }

  return {
    /** @type {StreamWrite} */
    write(chunk, encoding, callback) {
      const hasRoom = plainWrite.call(this, chunk, standInFor(encoding), standInFor(callback));
      if (!turns.isYielding) return hasRoom;
      // Every sender that is asked to wait adds a listener, and that is no leak to warn of.
      mostListeners ??= stream.getMaxListeners();
      stream.setMaxListeners(Infinity);
      needsDrain = true;
      return false;
    },

    /** @param {unknown[]} args */
    emit(...args) {
      // The callbacks of all writes come before the stream finishes.
      if (args[0] === "prefinish") runPostponed();
      if (args[0] !== "drain" || !turns.isYielding) return base.emit.apply(this, args);
      // After a large write, the stream's own `drain` comes without a turn of the event loop.
      needsDrain = true;
      return false;
    },

    get writableNeedDrain() {
      return needsDrain || Reflect.get(base, "writableNeedDrain", stream);
    },
  };
}
