// The calls of `stdin`. Each takes from one ReadAhead, and reads only when that has too little.
import { LIMITS, ReadAhead } from "./read-ahead.js";

/** @import { Input } from "../stdin.d.ts" */
/** @import { Source } from "./sources.js" */

/**
 * A call of `next` in a `for await` loop that has not been answered yet.
 * @typedef {object} Request
 * @property {object} iterator The iterator whose `next` was called.
 * @property {() => unknown} take
 * @property {(result: IteratorResult<any>) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/**
 * Awaiting a line that has already arrived does not let timers or signal handlers run. So a
 * `for await` loop gives the event loop a turn after this many milliseconds.
 */
const TURN_EVERY_MS = 50;
/** Reading the clock costs about as much as awaiting a line, so a fast loop reads it once in this many. */
const ITEMS_PER_CLOCK_CHECK = 16;

/** @template T @param {T | undefined} value */
const resultOf = (value) => /** @type {IteratorResult<T>} */ ({ value, done: value === undefined });

/** @param {unknown} cause The runtime's error, whose message does not say what was being read. */
function readFailure(cause) {
  const { message, code } = Object(cause);
  return Object.assign(new Error(`stdin: ${message}`, { cause }), { code });
}

function busy() {
  const message = "stdin: cannot block for input while a for await loop is waiting for it";
  return Object.assign(new Error(message), { code: "ERR_INPUT_BUSY" });
}

/**
 * @param {Source} source
 * @param {() => void} beforeRead Called before each read, because any read may have to wait.
 * @param {typeof LIMITS} [limits]
 * @returns {Input}
 */
export function createInput(source, beforeRead, limits = LIMITS) {
  const ahead = new ReadAhead(limits);
  /** @type {unknown} A failed read is final. A socket that was reset would next report a normal end. */
  let failure;
  /** True while awaited requests are being served. A blocking read could then reorder the input. */
  let isServing = false;

  function prepareRead() {
    if (failure) throw failure;
    beforeRead();
    return ahead.spaceToFill();
  }

  function readBlocking() {
    if (isServing) throw busy();
    const space = prepareRead();
    try {
      ahead.filled(source.readSync(space));
    } catch (error) {
      failure = readFailure(error);
      throw failure;
    }
  }

  async function readAwaited() {
    const space = prepareRead();
    try {
      ahead.filled(await source.read(space));
    } catch (error) {
      failure = readFailure(error);
      throw failure;
    }
  }

  /** @template T @param {() => T | undefined} take @returns {T | undefined} Nothing at the end. */
  function takeBlocking(take) {
    for (;;) {
      const value = take();
      if (value !== undefined || ahead.hasEnded) return value;
      readBlocking();
    }
  }

  /** @type {Request[]} Oldest first, so that several loops get the input in the order that they asked. */
  let requests = [];
  let itemsBeforeClockCheck = 1;
  let lastClockCheck = 0;
  let lastTurn = Date.now();

  const isTurnDue = () => Math.abs(lastClockCheck - lastTurn) >= TURN_EVERY_MS;

  /** Reads the clock if it is time to, and returns true if the event loop must have a turn first. */
  function mustYield() {
    if (--itemsBeforeClockCheck > 0) return false;
    const now = Date.now();
    itemsBeforeClockCheck = now === lastClockCheck ? ITEMS_PER_CLOCK_CHECK : 1;
    lastClockCheck = now;
    return isTurnDue();
  }

  /** Answers the requests in order, and reads for as long as one of them needs more input. */
  async function serveRequests() {
    isServing = true;
    if (isTurnDue()) {
      await source.turn();
      lastTurn = lastClockCheck;
    }
    for (let request = requests[0]; request; request = requests[0]) {
      try {
        const value = request.take();
        if (value === undefined && !ahead.hasEnded) await readAwaited();
        else requests.shift()?.resolve(resultOf(value));
      } catch (error) {
        requests.shift()?.reject(error);
      }
    }
    isServing = false;
  }

  /**
   * @template T
   * @param {object} iterator
   * @param {() => T | undefined} take
   * @returns {Promise<IteratorResult<T>>}
   */
  function takeAwaited(iterator, take) {
    if (!isServing && !mustYield()) {
      try {
        const value = take();
        if (value !== undefined) return Promise.resolve({ value, done: false });
      } catch (error) {
        return Promise.reject(error);
      }
    }
    return new Promise((resolve, reject) => {
      requests.push({ iterator, take, resolve, reject });
      if (!isServing) serveRequests();
    });
  }

  /**
   * Ends the requests of an iterator that is closed while it waits, as after a timeout. The input
   * that they were waiting for then goes to the next call that asks.
   * @param {object} iterator
   */
  function withdraw(iterator) {
    for (const request of requests)
      if (request.iterator === iterator) request.resolve(resultOf(undefined));
    requests = requests.filter((request) => request.iterator !== iterator);
  }

  /**
   * The iterators hold no input of their own, so a loop that is left early loses nothing. They are
   * not generators, which take much longer for each line.
   * @template T
   * @param {() => T | undefined} take
   * @param {() => T | undefined} takeOrBlock
   * @returns {Iterable<T> & AsyncIterable<T>}
   */
  const iterableOf = (take, takeOrBlock) => ({
    [Symbol.iterator]: () => ({ next: () => resultOf(takeOrBlock()) }),
    [Symbol.asyncIterator]() {
      /** @type {AsyncIterator<T>} */
      const iterator = {
        next: () => takeAwaited(iterator, take),
        async return(value) {
          withdraw(iterator);
          return { value, done: true };
        },
      };
      return iterator;
    },
  });

  const takeLine = () => ahead.takeLine();
  const takeChunk = () => ahead.takeChunk();
  const line = () => ahead.takeLine() ?? takeBlocking(takeLine);

  const methods = {
    lines: () => iterableOf(takeLine, line),
    chunks: () => iterableOf(takeChunk, () => takeBlocking(takeChunk)),
    line,
    text: () => takeBlocking(() => ahead.takeAllText()),
    bytes: () => takeBlocking(() => ahead.takeAllBytes()),
  };
  // A getter in the literal would make V8 look `line` up in a dictionary at every call.
  return /** @type {Input} */ (
    Object.defineProperty(methods, "isTerminal", {
      get: source.isTerminal,
      enumerable: true,
      configurable: true,
    })
  );
}
