// Reads a named pipe. Opening one waits for a writer, so the first read opens it, and waits in its own way.
import { fs } from "../platform/built-ins.js";
import { canWatch, descriptorPrimitives, isWindows } from "./descriptor.js";

/** @import { Primitives } from "./source.js" */

/**
 * Opens one end of a named pipe without waiting for the other.
 * @param {string} path
 * @param {"O_RDONLY" | "O_WRONLY"} end
 */
const openAtOnce = (path, end) =>
  fs().openSync(path, fs().constants[end] | fs().constants.O_NONBLOCK);

/**
 * @param {string} path It must be absolute, because the program may change folder before it reads.
 * @returns {Primitives}
 */
export function namedPipePrimitives(path) {
  /** @type {Primitives | undefined} */
  let pipe;
  let isAwaitable = false;
  let isOpening = false;
  let isClosed = false;

  /** A read of a pipe that never had a writer gives the end at once, but the event loop waits for one. */
  async function prepareToAwait() {
    isAwaitable = true;
    if (canWatch()) {
      pipe ??= descriptorPrimitives(openAtOnce(path, "O_RDONLY"));
      return;
    }
    if (!pipe) {
      isOpening = true;
      const fd = await new Promise((resolve, reject) =>
        fs().open(path, "r", (error, opened) => (error ? reject(error) : resolve(opened))),
      ).finally(() => {
        isOpening = false;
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
      // Opening the other end for a moment ends our own wait to open the pipe, or else a writer's.
      try {
        fs().closeSync(openAtOnce(path, isOpening ? "O_WRONLY" : "O_RDONLY"));
      } catch {
        // Without permission for that, the wait lasts until the other end is opened.
      }
    },
  };
}

/** @param {string} path */
export function isNamedPipe(path) {
  const { statSync } = fs();
  try {
    // On Windows, opening a pipe never waits, and asking about it would use up its connection.
    return !isWindows() && statSync(path).isFIFO();
  } catch {
    // Opening it will give the error.
    return false;
  }
}
