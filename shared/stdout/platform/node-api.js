// The part of a platform that Node and Bun have in common. It never touches `process.stdout`, because
// that would make a pipe non-blocking for every process that shares it.

import { terminalWrite, waitToRetry, writeAll } from "../write-all.js";
import { batchBytes } from "./batch-size.js";
import { fs, tty } from "./built-ins.js";
import { now } from "./clock.js";
import { changeProcessStatus, processWatchers } from "./process-exit.js";

/** @import { Platform } from "../outputs.js" */
/** @import { Write } from "../write-all.js" */

/** @typedef {(fd: number, data: any) => number} WriteSync */

/** @param {number} fd */
function isTerminal(fd) {
  try {
    // Node loads all its streams for node:tty, so that is asked only when the answer could be yes.
    const isDevice = fs().fstatSync(fd).isCharacterDevice();
    return isDevice && tty().isatty(fd);
  } catch {
    // The first write will report what is wrong with the descriptor.
    return false;
  }
}

/**
 * Returns the flusher's write. This runs in the flusher's thread, from its source text.
 * @returns {Write}
 */
export function openFlusherWrite() {
  const { writeSync } = process.getBuiltinModule("node:fs");
  return (bytes) => writeSync(1, bytes);
}

/**
 * @param {() => WriteSync} getWriteSync Returns `fs.writeSync`, and never a test's mock of it.
 * @param {(fd: number) => boolean} [isConsole] On Windows, it is asked as the library loads.
 * @returns {Omit<Platform, "register" | "watchHandOvers" | "startFlusher">}
 */
export function nodeApi(getWriteSync, isConsole = isTerminal) {
  /** @type {(Write | undefined)[]} The writer for each descriptor that is a Windows console. */
  const consoles = [];
  for (const fd of process.platform === "win32" ? [1, 2] : []) {
    if (!isConsole(fd)) continue;
    const { WriteStream } = tty();
    consoles[fd] = terminalWrite(new WriteStream(fd), new TextDecoder());
  }

  return {
    writerFor: (fd) => consoles[fd] ?? ((bytes) => getWriteSync()(fd, bytes)),
    // For a short text, one call that both encodes and writes is the quickest.
    writeText(fd, text, write) {
      if (consoles[fd]) return writeAll(write, Buffer.from(text));
      // The length is taken first, so that the stack cannot overflow after a complete write.
      const length = Buffer.byteLength(text);
      let count = 0;
      try {
        count = getWriteSync()(fd, text);
      } catch (error) {
        waitToRetry(error, 0);
      }
      if (count !== length) writeAll(write, Buffer.from(text).subarray(count));
    },
    isTerminal(fd) {
      // The answer needs node:fs anyway, and is asked for before the program can mock that module.
      getWriteSync();
      return isTerminal(fd);
    },
    batchBytes,
    encoderInto({ buffer }) {
      const bytes = Object(Buffer.from(buffer));
      // `Buffer.write` calls this method, after checks that take as long as encoding a line.
      const method = "utf8Write" in bytes ? "utf8Write" : "write";
      return (at, text) => at + bytes[method](text, at);
    },
    longestShortText: 12,
    mostLongValues: 4,
    now,
    ...processWatchers(),
    // This is taken early, so that a test's mock cannot swallow the exit.
    exit: process.exit.bind(process),
    changeStatus: changeProcessStatus,
  };
}
