// Reads a named pipe. Opening one waits for a writer, so the first read opens it, and waits in its own way.
import { fs, statOf } from "../platform/built-ins.js";
import { loopMissesEndOfNamedPipe } from "./awaited-reads.js";
import { canWatch, descriptorPrimitives, isWindows } from "./descriptor.js";

/** @import { Primitives } from "./source.js" */

/**
 * Opens one end of a named pipe without waiting for the other.
 * @param {string} path
 * @param {"O_RDONLY" | "O_RDWR"} end
 */
const openAtOnce = (path, end) =>
  fs().openSync(path, fs().constants[end] | fs().constants.O_NONBLOCK);

/** @type {Set<() => void>} Each ends a wait in the thread pool, which Node would finish before it exits. */
const waits = new Set();

function hurryAll() {
  for (const hurry of waits) hurry();
}

/**
 * Opens a named pipe in the thread pool, where the call waits for a writer.
 * @param {string} path
 * @returns {{ opened: Promise<number>, hurry(): void }} `hurry` ends the wait.
 */
function openInThreadPool(path) {
  /** @type {number | undefined} */
  let writer;

  /** The program becomes a writer itself, and stays one, because the thread may not be waiting yet. */
  function hurry() {
    try {
      writer ??= openAtOnce(path, "O_RDWR");
    } catch {
      // Without permission to write, the wait lasts until another writer comes.
    }
  }

  if (canWatch() && waits.size === 0) process.on("exit", hurryAll);
  waits.add(hurry);
  const opened = new Promise((resolve, reject) =>
    fs().open(path, "r", (error, fd) => (error ? reject(error) : resolve(fd))),
  ).finally(() => {
    waits.delete(hurry);
    if (canWatch() && waits.size === 0) process.off("exit", hurryAll);
    if (writer !== undefined) fs().closeSync(writer);
  });
  return { opened, hurry };
}

/**
 * @param {string} path It must be absolute, because the program may change folder before it reads.
 * @returns {Primitives}
 */
export function namedPipePrimitives(path) {
  /** @type {Primitives | undefined} */
  let pipe;
  let isAwaitable = false;
  /** @type {ReturnType<typeof openInThreadPool> | undefined} */
  let opening;
  let isClosed = false;

  /** A read of a pipe that never had a writer gives the end at once, but the event loop waits for one. */
  async function prepareToAwait() {
    isAwaitable = true;
    if (canWatch() && !loopMissesEndOfNamedPipe()) {
      pipe ??= descriptorPrimitives(openAtOnce(path, "O_RDONLY"));
      return;
    }
    if (!pipe) {
      opening = openInThreadPool(path);
      const fd = await opening.opened.finally(() => {
        opening = undefined;
      });
      pipe = descriptorPrimitives(fd);
      if (isClosed) return pipe.close?.();
    }
    // A read that blocks in the thread pool could not be cancelled, so a non-blocking one is retried.
    try {
      const blocking = pipe;
      pipe = descriptorPrimitives(openAtOnce(path, "O_RDONLY"));
      blocking.close?.();
    } catch {
      // The pipe's name has been removed. The descriptor that is open still reads it exactly.
    }
  }

  return {
    isWindows: false,
    isTerminal: () => false,
    readSync(space) {
      pipe ??= descriptorPrimitives(fs().openSync(path, "r"));
      return pipe.readSync(space);
    },
    async read(space) {
      if (!isAwaitable) await prepareToAwait();
      return pipe?.read(space) ?? 0;
    },
    close() {
      if (isClosed) return;
      isClosed = true;
      if (pipe) return pipe.close?.();
      if (opening) return opening.hurry();
      // Opening the pipe for a moment ends the wait of a writer that is opening it.
      try {
        fs().closeSync(openAtOnce(path, "O_RDONLY"));
      } catch {
        // The pipe has been removed, or may not be read.
      }
    },
  };
}

/** @param {string} path */
export function isNamedPipe(path) {
  // The loader comes first, because on Deno merely touching `process` loads modules.
  fs();
  try {
    // On Windows, opening a pipe never waits, and asking about it would use up its connection.
    return !isWindows() && statOf(path).isFIFO();
  } catch {
    // Opening it will give the error.
    return false;
  }
}
