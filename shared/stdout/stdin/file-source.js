// Reads a file, a device or a named pipe. Deno's node:fs needs only permission to read that file.
import { createSource, fs, readerInEventLoop, readerInThreadPool, tty } from "./source.js";

/** @import { Primitives, Source } from "./source.js" */

const isWindows = () => process.platform === "win32";
/** Only Node's event loop can watch a descriptor that node:fs has opened. */
const canWatch = () => !process.versions.bun && !process.versions.deno;

/**
 * Opens one end of a named pipe without waiting for the other.
 * @param {string} path
 * @param {"O_RDONLY" | "O_WRONLY"} end
 */
const openAtOnce = (path, end) =>
  fs().openSync(path, fs().constants[end] | fs().constants.O_NONBLOCK);

/** Reads an open descriptor, and closes it. @param {number} fd @returns {Primitives} */
function descriptorPrimitives(fd) {
  const isTerminal = !fs().fstatSync(fd).isFile() && tty().isatty(fd);
  /** @type {ReturnType<typeof readerInEventLoop>} */
  let watcher;
  let mayBeWatched = canWatch();
  let ownsDescriptor = true;
  let isOpen = true;
  let isInPool = false;

  return {
    isWindows: isWindows(),
    isTerminal: () => isTerminal,
    readSync: (space) => fs().readSync(fd, space, 0, space.length, null),
    async read(space) {
      if (!isOpen) return 0;
      if (mayBeWatched) {
        mayBeWatched = false;
        watcher = readerInEventLoop(fd);
        // A stream closes its own descriptor, but for a terminal libuv may have opened a second one.
        const streamFd = Object(watcher?.stream)._handle?.fd;
        ownsDescriptor = !watcher || (streamFd >= 0 && streamFd !== fd);
      }
      if (watcher) return watcher.read(space);
      isInPool = true;
      try {
        return await readerInThreadPool(fd)(space);
      } finally {
        isInPool = false;
        if (!isOpen) fs().closeSync(fd);
      }
    },
    close() {
      if (!isOpen) return;
      isOpen = false;
      watcher?.stream.destroy();
      // A read in the pool closes it afterwards. Otherwise it could read the next file to get this number.
      if (ownsDescriptor && !isInPool) fs().closeSync(fd);
    },
  };
}

/**
 * Opening a named pipe waits for a writer. So the first read opens it, and waits in its own way.
 * @param {string} path It must be absolute, because the program may change folder before it reads.
 * @returns {Primitives}
 */
function namedPipePrimitives(path) {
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
function isNamedPipe(path) {
  try {
    // On Windows, opening a pipe never waits, and asking about it would use up its connection.
    return !isWindows() && fs().statSync(path).isFIFO();
  } catch {
    // Opening it will give the error.
    return false;
  }
}

/** @param {string} path @returns {Source} */
export function openFileSource(path) {
  if (!isNamedPipe(path)) return createSource(path, descriptorPrimitives(fs().openSync(path, "r")));
  const absolute = path.startsWith("/") ? path : `${process.cwd()}/${path}`;
  return createSource(path, namedPipePrimitives(absolute));
}
