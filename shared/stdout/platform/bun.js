// Fits the outputs to Bun.

import { startFlusher } from "../flusher.js";
import { wrapBunConsole } from "../register/bun-console.js";
import { wrapBunStreams } from "../register/bun-stream.js";
import { fs, threads, tty } from "./built-ins.js";
import { mustCallFirst, tryEach, watchSignalsSent } from "./hooks.js";
import { nodeApi, openFlusherWrite } from "./node-api.js";

/** @import { WriteSync } from "./node-api.js" */

/**
 * Returns `fs.writeSync`, or a real write in its place if the program has mocked it.
 * @returns {WriteSync}
 */
function loadWriteSync() {
  const { writeSync, writevSync } = fs();
  const isMocked = writeSync.name !== "writeSync" || "mock" in writeSync;
  return isMocked ? (fd, data) => writevSync(fd, [Buffer.from(data)]) : writeSync;
}

/** Under `bun test`, the main file is the test that is running, and these names are the ones it finds. */
const TEST_FILE = /[._](test|spec)\.[cm]?[jt]sx?$/;

/**
 * @param {any} bun The global `Bun`.
 * @returns {import("../outputs.js").Platform}
 */
export function bunPlatform(bun) {
  /** @type {WriteSync | undefined} This waits for its first use. bun-stream.js says why. */
  let writeSync;
  return {
    ...nodeApi(
      () => (writeSync ??= loadWriteSync()),
      (fd) => tty().isatty(fd),
    ),
    // A worker is left alone, because its parent may be capturing its output.
    register: (stdout, stderr) =>
      bun.isMainThread &&
      tryEach(
        () => wrapBunStreams(bun, [stdout, stderr]),
        () => wrapBunConsole(bun, stdout, stderr),
        // These cannot wait for a burst, because `import { spawn } from "bun"` takes a copy.
        () => mustCallFirst(bun, "spawn", stdout.flush),
        () => mustCallFirst(bun, "spawnSync", stdout.flush),
      ),

    watchHandOvers(flush) {
      if (TEST_FILE.test(bun.main) || process.env.NODE_ENV === "test")
        throw new Error("bun test ends with no exit event, so a test holds nothing");
      for (const name of ["then", "run"]) mustCallFirst(bun.$.ShellPromise.prototype, name, flush);
      watchSignalsSent(flush);
    },

    startFlusher: (task, onEnd) =>
      startFlusher(task, onEnd, {
        Worker: threads().Worker,
        openWrite: openFlusherWrite,
      }),
  };
}
