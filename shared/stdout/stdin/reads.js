// Decides when to read, for blocking calls and for `for await`. A call is given as a function `take`,
// which returns `undefined` if it needs more input, or if nothing is left after the input has ended.
import { isStackOverflow } from "../write-all.js";
import { busy, readFailure } from "./errors.js";
import { Pacing } from "./pacing.js";

/**
 * A call of `next` in a `for await` loop that has not been answered yet.
 * @typedef {object} Request
 * @property {object} iterator The iterator whose `next` was called.
 * @property {() => unknown} take
 * @property {(result: IteratorResult<any>) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/** @template T @param {T | undefined} value */
const resultOf = (value) => /** @type {IteratorResult<T>} */ ({ value, done: value === undefined });

/** Every iterator of the runtime inherits from this, which has `take`, `map` and the rest where they exist. */
const ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/**
 * @param {import("./read-ahead.js").ReadAhead} ahead
 * @param {import("./source.js").Source} source
 * @param {() => void} beforeRead Called before each read, because any read may have to wait.
 */
export function createReads(ahead, source, beforeRead) {
  /** @type {unknown} A failed read is final. A socket that was reset would next report a normal end. */
  let failure;
  /** True while awaited requests are being served. A blocking read could then reorder the input. */
  let isServing = false;

  function refuseIfBusy() {
    if (isServing) throw busy(source.name);
  }

  function prepareRead() {
    if (failure) throw failure;
    beforeRead();
    return ahead.spaceToFill();
  }

  /** @param {number} count */
  function finishRead(count) {
    ahead.filled(count);
    if (count === 0) source.close?.();
  }

  /** @param {unknown} error */
  function failRead(error) {
    // A full stack says nothing about the input, so the program may catch that error and read on.
    if (isStackOverflow(error)) return error;
    failure = readFailure(source.name, error);
    source.close?.();
    return failure;
  }

  function readBlocking() {
    refuseIfBusy();
    if (ahead.refill()) return;
    const space = prepareRead();
    try {
      finishRead(source.readSync(space));
    } catch (error) {
      throw failRead(error);
    }
  }

  async function readAwaited() {
    if (ahead.refill()) return;
    const space = prepareRead();
    try {
      finishRead(await source.read(space));
    } catch (error) {
      // A read that fails after `close` concerns nobody.
      if (!ahead.hasEnded) throw failRead(error);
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
  let isClosed = false;
  const pacing = new Pacing();

  /** Answers the requests in order, and reads for as long as one of them needs more input. */
  async function serveRequests() {
    isServing = true;
    if (pacing.isTurnDue) {
      await source.turn();
      pacing.noteTurn();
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
    if (!isServing && !pacing.mustYield()) {
      try {
        const value = take();
        if (value !== undefined) return Promise.resolve({ value, done: false });
      } catch (error) {
        return Promise.reject(error);
      }
    }
    if (isClosed) return Promise.resolve({ value: undefined, done: true });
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

  /** @template T @param {() => T | undefined} take */
  function asyncIteratorOf(take) {
    /** @type {AsyncIterableIterator<T>} */
    const iterator = {
      next: () => takeAwaited(iterator, take),
      async return(value) {
        withdraw(iterator);
        return { value, done: true };
      },
      [Symbol.asyncIterator]: () => iterator,
    };
    return iterator;
  }

  return {
    takeBlocking,
    refuseIfBusy,

    /**
     * The iterators hold no input of their own, so a loop that is left early loses nothing. They are
     * not generators, which take much longer for each line.
     * @template T
     * @param {() => T | undefined} take
     * @param {() => T | undefined} takeOrBlock
     * @returns {import("../stdin.d.ts").InputIterator<T>}
     */
    iteratorOf: (take, takeOrBlock) =>
      Object.assign(Object.create(ITERATOR_PROTOTYPE), {
        next: () => resultOf(takeOrBlock()),
        [Symbol.asyncIterator]: () => asyncIteratorOf(take),
      }),

    /** Ends the input and every loop that waits for it, if the source is one that can be closed. */
    close() {
      if (!source.close) return;
      isClosed = true;
      ahead.discard();
      for (const request of requests.splice(0)) request.resolve(resultOf(undefined));
      source.close();
    },
  };
}

/** @typedef {ReturnType<typeof createReads>} Reads */
