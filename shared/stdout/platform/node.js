// Fits the outputs to Node, and to Bun, which has Node's API. It never touches `process.stdout`,
// because that would make a pipe non-blocking for every process that shares it.
import { terminalWrite, waitToRetry, writeAll } from "../write-all.js";
import { batchBytes } from "./batch-size.js";
import { fs, statOf, threads, tty } from "./built-ins.js";
import { changeProcessStatus, watchCrashes, watchExit } from "./process-exit.js";

/**
 * Returns `fs.writeSync`, or a real write in its place if the program has mocked it.
 * @returns {(fd: number, data: any) => number}
 */
function loadWriteSync() {
  const { writeSync, writevSync } = fs();
  const isMocked = writeSync.name !== "writeSync" || "mock" in writeSync;
  return isMocked ? (fd, data) => writevSync(fd, [Buffer.from(data)]) : writeSync;
}

/**
 * @param {{ isMainThread: boolean }} [bun] The global `Bun`, on that runtime.
 * @returns {import("./platform.js").Platform}
 */
export function nodePlatform(bun) {
  // This is taken early, before a test can mock it. Bun must wait, as register/bun-stream.js explains.
  let writeSync = bun ? undefined : loadWriteSync();
  const getWriteSync = () => (writeSync ??= loadWriteSync());

  /** @param {number} fd */
  function isTerminal(fd) {
    try {
      // Node loads all its streams for node:tty, so that is asked only when the answer could be yes.
      return (bun !== undefined || statOf(fd).isCharacterDevice()) && tty().isatty(fd);
    } catch {
      // The first write will report what is wrong with the descriptor.
      return false;
    }
  }

  /** The writer for each descriptor that is a Windows console. */
  const consoles = [0, 1, 2].map((fd) =>
    fd > 0 && process.platform === "win32" && isTerminal(fd)
      ? terminalWrite(new (tty().WriteStream)(fd), new TextDecoder())
      : undefined,
  );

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
    isTerminal,
    batchBytes,
    isMainThread: () => (bun ?? threads()).isMainThread,
    watchCrashes,
    watchExit,
    // This is taken early, so that a test's mock cannot swallow the exit.
    exit: process.exit.bind(process),
    changeStatus: changeProcessStatus,
  };
}
