// Lets a program that waits for its output give the event loop a turn.
//
// Under register a write blocks until it is done, so by itself it would never return false. A program
// that writes until it is told to wait, as `pipe` does, would then never run a timer or a signal
// handler. So from time to time the stream asks the program to wait for one turn of the event loop.
import { builtIn } from "../platform/built-ins.js";

/** @import { Stream } from "./write-layer.js" */

/**
 * - "writing": `write` returns what the runtime returns. Enough time spent writing leads to "yielding".
 * - "yielding": `write` still writes, but returns false, and `drain` and the callbacks of writes are
 *   put off. The next turn of the event loop delivers them, and leads back to "writing".
 * @typedef {"writing" | "yielding"} State
 */

/** The time between two turns. */
const TURN_MS = 50;
/** A program that spends less than this of each such period in writes is not waiting for its reader. */
const LEAST_WRITING_MS = 5;
/** This is the smallest high-water mark of a stream. With less output, no runtime asks for a wait. */
const LEAST_OUTPUT = 16 * 1024;

/**
 * Calls back in the next turn of the event loop, even if a test has since replaced the global timers.
 * Deno seldom looks for signals unless its loop has to wait, so there the turn is a short timer.
 * @type {(callback: () => void) => unknown}
 */
const inNextTurn =
  "Deno" in globalThis
    ? (callback) => builtIn("node:timers").setTimeout(callback, 1)
    : setImmediate;

/**
 * Returns the record that decides when one stream asks for a wait.
 * @param {() => number} now
 * @param {() => boolean} canHaveSlowReader It is asked at most once, when a turn is first due.
 */
export function createTurns(now, canHaveSlowReader) {
  /** @type {State} */
  let state = "writing";
  let periodStart = now();
  let lastWrite = periodStart;
  let writingMs = 0;
  let outputLength = 0;
  /** @type {boolean | undefined} */
  let mayYield;
  let onTurn = () => {};

  function takeTurn() {
    state = "writing";
    periodStart = now();
    writingMs = 0;
    onTurn();
  }

  return {
    /**
     * Records a write that has just ended, whether it came from the stream or from the console.
     * @param {number} start
     * @param {number} length
     */
    wroteSince(start, length) {
      lastWrite = now();
      writingMs += lastWrite - start;
      outputLength += length;
    },

    /**
     * Starts yielding if a turn is due. The stream calls this after each of its writes.
     * @param {boolean} isDropping Dropping takes no time, but an endless loop of it must yield too.
     */
    yieldIfDue(isDropping) {
      if (state === "yielding" || Math.abs(lastWrite - periodStart) < TURN_MS) return;
      const isBusy = isDropping || (writingMs >= LEAST_WRITING_MS && outputLength >= LEAST_OUTPUT);
      periodStart = lastWrite;
      writingMs = 0;
      if (!isBusy) return;
      mayYield ??= canHaveSlowReader();
      if (!mayYield) return;
      inNextTurn(takeTurn);
      state = "yielding";
    },
    isYielding: () => state === "yielding",
    /** @param {() => void} listener It is called in the turn that ends the state "yielding". */
    setListener(listener) {
      onTurn = listener;
    },
  };
}

/** @typedef {ReturnType<typeof createTurns>} Turns */
/** @typedef {(error?: unknown) => void} Callback */

/**
 * Returns the properties that make a stream ask for a wait while the state is "yielding".
 * @param {Stream} stream
 * @param {Turns} turns
 * @param {(chunk: any, encoding: unknown, callback: unknown) => boolean} plainWrite
 * @param {(callback: unknown) => boolean} isIdle Tells whether a callback is one that nobody waits for.
 */
export function yieldingProperties(stream, turns, plainWrite, isIdle) {
  const base = Object.getPrototypeOf(stream);
  let needsDrain = false;
  /**
   * The callbacks that are put off. Repeats are counted, so that the list stays short in a loop that
   * passes one callback for ever and never yields.
   * @type {{ callback: Callback, count: number }[]}
   */
  let postponed = [];

  function runPostponed() {
    const due = postponed;
    postponed = [];
    for (const { callback, count } of due) for (let i = 0; i < count; i++) callback(null);
  }

  /** @type {number | undefined} The stream's limit on listeners, while it is lifted. */
  let mostListeners;

  turns.setListener(() => {
    if (mostListeners !== undefined && stream.getMaxListeners() === Infinity)
      stream.setMaxListeners(mostListeners);
    mostListeners = undefined;
    // A tick of its own lets `drain` come even if one of the callbacks throws.
    if (needsDrain) process.nextTick(() => stream.emit("drain"));
    needsDrain = false;
    runPostponed();
  });

  /** @type {WeakMap<Callback, Callback>} Node merges the calls of a callback only if it is the same one. */
  const postponers = new WeakMap();
  /** @param {unknown} given Any argument of `write`. Only a callback is changed. */
  function postponing(given) {
    if (typeof given !== "function" || isIdle(given)) return given;
    const callback = /** @type {Callback} */ (given);
    if (!postponers.has(callback)) {
      postponers.set(callback, (error) => {
        const last = postponed.at(-1);
        if (error || !turns.isYielding()) callback(error);
        else if (last?.callback === callback) last.count++;
        else postponed.push({ callback, count: 1 });
      });
    }
    return postponers.get(callback);
  }

  return {
    /**
     * @this {unknown}
     * @param {unknown} chunk
     * @param {unknown} encoding
     * @param {unknown} callback
     */
    write(chunk, encoding, callback) {
      const hasRoom = turns.isYielding()
        ? plainWrite.call(this, chunk, postponing(encoding), postponing(callback))
        : plainWrite.call(this, chunk, encoding, callback);
      if (!turns.isYielding()) return hasRoom;
      // Every sender that is asked to wait adds a listener, and that is no leak to warn of.
      mostListeners ??= stream.getMaxListeners();
      stream.setMaxListeners(Infinity);
      needsDrain = true;
      return false;
    },

    /**
     * @this {unknown}
     * @param {unknown[]} args
     */
    emit(...args) {
      // The callbacks of all writes come before the stream finishes.
      if (args[0] === "prefinish") runPostponed();
      if (args[0] !== "drain" || !turns.isYielding()) return base.emit.apply(this, args);
      // After a large write, the stream's own `drain` comes without a turn of the event loop.
      needsDrain = true;
      return false;
    },

    get writableNeedDrain() {
      return needsDrain || Reflect.get(base, "writableNeedDrain", stream);
    },
  };
}
