// Decides when to read, for blocking calls and for awaited ones. A call is given as a function `take`,
// which returns `undefined` if it needs more input, or if nothing is left after the input has ended.
import { asyncOnly, busy } from "./errors.js";
import { Pacing } from "./pacing.js";

/**
 * An awaited call that has not been answered yet.
 * @typedef {object} Request
 * @property {() => unknown} take
 * @property {(value: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {object} [iterator] The iterator whose `next` was called, if it is part of a loop.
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
  const { readSync } = source;
  /** @type {unknown} A failed read is final. A socket that was reset would next report a normal end. */
  let failure;
  /** True while awaited requests are being served. A blocking call would then overtake them. */
  let isServing = false;

  /** Every blocking call starts with this, so that a refusal never depends on what has arrived. */
  function checkBlocking() {
    if (!readSync) throw asyncOnly(source.name);
    if (isServing) throw busy(source.name);
    return readSync;
  }

  function prepareRead() {
    if (failure) throw failure;
    beforeRead();
    return ahead.spaceToFill();
  }

  /** @param {unknown} error */
  function failRead(error) {
    failure = source.failureOf(error);
    if (failure) source.close?.();
    return failure ?? error;
  }

  function readBlocking() {
    const read = checkBlocking();
    if (ahead.refill()) return;
    const space = prepareRead();
    try {
      ahead.filled(read(space));
    } catch (error) {
      throw failRead(error);
    }
  }

  async function readAwaited() {
    if (ahead.refill()) return;
    const space = prepareRead();
    try {
      ahead.filled(await source.read(space));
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

  /** @type {Request[]} The calls from `oldest` on are waiting, in the order that they were made. */
  let requests = [];
  let oldest = 0;
  const pacing = new Pacing();

  /** Removes the oldest request. `shift` would take quadratic time when very many calls overlap. */
  function dequeue() {
    if (2 * ++oldest < requests.length) return;
    requests = requests.slice(oldest);
    oldest = 0;
  }

  /** Answers the requests in order, and reads for as long as one of them needs more input. */
  async function serveRequests() {
    isServing = true;
    pacing.readClock();
    for (let request = requests[oldest]; request; request = requests[oldest]) {
      try {
        if (pacing.isTurnDue) {
          await source.turn();
          pacing.noteTurn();
          continue;
        }
        const value = request.take();
        if (value === undefined && !ahead.hasEnded) {
          await readAwaited();
          // A stream that always has a chunk ready never lets the event loop run.
          pacing.readClock();
          continue;
        }
        request.resolve(value);
      } catch (error) {
        request.reject(error);
      }
      // A request that has been withdrawn meanwhile is no longer there.
      if (request === requests[oldest]) dequeue();
    }
    isServing = false;
  }

  /** @param {Request} request */
  function enqueue(request) {
    requests.push(request);
    if (!isServing) serveRequests();
  }

  /** Removes some of the requests, and returns them. @param {(request: Request) => boolean} isChosen */
  function withdraw(isChosen) {
    const waiting = requests.slice(oldest);
    requests = waiting.filter((request) => !isChosen(request));
    oldest = 0;
    return waiting.filter(isChosen);
  }

  /** Returns true if an awaited call may take what has arrived, without waiting for its turn. */
  const mayTakeNow = () => !isServing && !pacing.mustYield();

  /** @template T @param {() => T | undefined} take */
  function asyncIteratorOf(take) {
    /** @type {AsyncIterableIterator<T>} */
    const iterator = {
      next() {
        try {
          const value = mayTakeNow() ? take() : undefined;
          if (value !== undefined) return Promise.resolve({ value, done: false });
        } catch (error) {
          return Promise.reject(error);
        }
        return new Promise((resolve, reject) =>
          enqueue({ take, resolve: (value) => resolve(resultOf(value)), reject, iterator }),
        );
      },
      /** If the iterator is waiting, as after a timeout, that input goes to the next call that asks. */
      async return(value) {
        for (const { resolve } of withdraw((request) => request.iterator === iterator))
          resolve(undefined);
        return { value, done: true };
      },
      [Symbol.asyncIterator]: () => iterator,
    };
    return iterator;
  }

  return {
    checkBlocking,
    takeBlocking,
    mayTakeNow,

    /** @template T @param {() => T | undefined} take @returns {Promise<T | undefined>} Nothing at the end. */
    takeInTurn: (take) => new Promise((resolve, reject) => enqueue({ take, resolve, reject })),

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
        next() {
          checkBlocking();
          return resultOf(takeOrBlock());
        },
        [Symbol.asyncIterator]: () => asyncIteratorOf(take),
      }),

    /** Ends the input, if the source is one that can be closed. Each call that waits gets the end. */
    close() {
      if (!source.close) return;
      ahead.discard();
      // No later call needs a read, so none has to wait for one that is still under way.
      isServing = false;
      for (const { take, resolve } of withdraw(() => true)) resolve(take());
      source.close();
    },
  };
}
