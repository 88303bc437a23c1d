// Reads a descriptor that `openInput` has opened, and closes it exactly once.

import { fs, statOf, tty } from "../platform/built-ins.js";
import { readerInEventLoop, readerInThreadPool } from "./awaited-reads.js";

export const isWindows = () => process.platform === "win32";
/** Only Node's event loop can watch a descriptor that node:fs has opened. */
export const canWatch = () => !process.versions.bun && !process.versions.deno;

/** @param {number} fd @returns {import("./source.js").Primitives} */
export function descriptorPrimitives(fd) {
  const isTerminal = !statOf(fd).isFile() && tty().isatty(fd);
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
