// The flusher is a thread that writes what stdout holds, whatever the program is doing meanwhile.
//
// It runs from the source text of its functions, so that it also works in a bundle. They may
// therefore use only their own parameters, and must not give a name to an inner function.
import { Memory } from "./encoding.js";
import { sourceOfWriting } from "./write-all.js";

/** @import { Write, Writing } from "./write-all.js" */
/** @typedef {Int32Array & { 0: number }} Cell One number that both threads can see. */

const newCell = () => /** @type {Cell} */ (new Int32Array(new Memory(4)));

/** Returns the numbers that the program and the flusher share. The offsets are into the buffer. */
export const createCells = () => ({
  /** The buffer is filled up to this offset. The program moves it forward without the lock. */
  end: newCell(),
  /** The buffer has been written up to this offset. */
  sent: newCell(),
  /** The buffer was filled up to this offset at the flusher's last tick. */
  aged: newCell(),
  /** A call that fills the buffer to this offset must write. It is 0, except during a burst. */
  limit: newCell(),
  /** Counts the program's calls, and wraps around. */
  calls: newCell(),
  /** Names the thread that may write, change `sent` and `aged`, and move `end` back. 0 means neither. */
  lock: newCell(),
  /** This is 1 from when the flusher is ready until it ends. */
  isRunning: newCell(),
});

/** @typedef {ReturnType<typeof createCells>} Cells */

/**
 * Waits until the other thread has let go of the lock, and takes it.
 * @param {Cell} lock
 * @param {1 | -1} self The program is 1, and the flusher is -1.
 */
export function takeLock(lock, self) {
  /** After a stack overflow, the program frees the lock without waking the flusher. */
  const RECHECK_MS = 100;
  while (Atomics.compareExchange(lock, 0, 0, self) === -self)
    Atomics.wait(lock, 0, -self, RECHECK_MS);
}

/** @param {Cell} lock */
export function freeLock(lock) {
  Atomics.store(lock, 0, 0);
  Atomics.notify(lock, 0);
}

/**
 * All that the flusher is given when it starts.
 * @typedef {object} Task
 * @property {ArrayBufferLike} memory The buffer's. Deno would spend 8 MiB on the keys of a typed array.
 * @property {Cells} cells
 * @property {number} batchBytes
 * @property {number} slowCallMs A burst ends when its calls are this far apart, on average.
 */

/**
 * Runs the flusher. It returns only if a write fails. The bytes then stay held, so that the program
 * meets the same failure, and handles it in its usual way.
 * @param {Task} task
 * @param {Write} write
 * @param {Writing & { takeLock: typeof takeLock, freeLock: typeof freeLock }} tools
 */
export function runFlusher({ memory, cells, batchBytes, slowCallMs }, write, tools) {
  /** A line waits for up to two ticks, and an unfinished line for three. */
  const TICK_MS = 5;
  const { end, sent, aged, limit, calls, lock, isRunning } = cells;
  const buffer = new Uint8Array(memory);
  Atomics.store(isRunning, 0, 1);
  for (let isIdle = true; ; ) {
    if (isIdle) Atomics.wait(limit, 0, 0);
    const callsBefore = Atomics.load(calls, 0);
    tools.sleep(TICK_MS);
    const wasBurst = Atomics.load(limit, 0) > 0;
    const newCalls = (Atomics.load(calls, 0) - callsBefore) | 0;
    if (wasBurst && newCalls * slowCallMs < TICK_MS) Atomics.store(limit, 0, 0);

    tools.takeLock(lock, -1);
    try {
      // The program's stores have no memory barrier, which would cost more than a line does. On
      // arm64 they can be seen out of order, so only bytes that are a whole tick old are written.
      if (sent[0] < aged[0]) tools.writeBatch(write, buffer, sent, aged[0], batchBytes);
      aged[0] = Atomics.load(end, 0);
      // A call can race with the end of the burst, so one more tick always follows that.
      isIdle = !wasBurst && sent[0] === aged[0];
    } catch {
      Atomics.store(isRunning, 0, 0);
      Atomics.store(limit, 0, 0);
      return;
    } finally {
      tools.freeLock(lock);
    }
  }
}

/**
 * Starts the flusher in a thread that does not keep the program alive.
 * @template Extra
 * @param {Task} task
 * @param {() => void} onEnd Called from the event loop, if the thread ends before the program.
 * @param {object} host
 * @param {(writing: Writing, extra: Extra) => Write} host.openWrite Runs in the thread, from its source text.
 * @param {Extra} [host.extra]
 * @param {import("node:worker_threads").WorkerOptions} [host.options]
 * @param {typeof import("node:worker_threads").Worker} host.Worker
 */
export function startFlusher(task, onEnd, { openWrite, extra, options, Worker }) {
  // Deno would print an error that the thread lets go uncaught.
  const source = `try {
    const { task, extra } = process.getBuiltinModule("node:worker_threads").workerData;
    const writing = ${sourceOfWriting()};
    const tools = { ...writing, takeLock: ${takeLock}, freeLock: ${freeLock} };
    (${runFlusher})(task, (${openWrite})(writing, extra), tools);
  } catch {}`;
  const workerData = { task, extra };
  // With the program's own flags and environment, the thread would run its preloaded modules again.
  const thread = new Worker(source, { eval: true, workerData, execArgv: [], env: {}, ...options });
  thread.on("error", () => {}).on("exit", onEnd);
  thread.unref();
}
