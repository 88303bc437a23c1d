// Fits the outputs to Node.

import { startFlusher } from "../flusher.js";
import { wrapNodeStream } from "../register/node-stream.js";
import { binding, fs, threads } from "./built-ins.js";
import { mustCallFirst, tryEach, watchSignalsSent } from "./hooks.js";
import { nodeApi, openFlusherWrite } from "./node-api.js";

/** @returns {import("../outputs.js").Platform} */
export function nodePlatform() {
  // This is taken early, so that a test's mock cannot swallow the output.
  const { writeSync } = fs();
  return {
    ...nodeApi(() => writeSync),
    register: (stdout, stderr) =>
      tryEach(
        () => wrapNodeStream(stdout),
        () => wrapNodeStream(stderr),
      ),

    watchHandOvers(flush) {
      // A worker can be terminated with no warning, and its flusher with it.
      if (!threads().isMainThread) throw new Error("a worker holds nothing");
      // Every function of node:child_process ends in one of these, even if it was imported by name.
      mustCallFirst(binding("spawn_sync"), "spawn", flush);
      mustCallFirst(binding("process_wrap").Process.prototype, "spawn", flush);
      watchSignalsSent(flush);
    },

    startFlusher: (task, onEnd) =>
      startFlusher(task, onEnd, {
        Worker: threads().Worker,
        openWrite: openFlusherWrite,
        // Without the first two, Node would make process.stdout, to pass the thread's output on.
        // Without the limit, V8 would reserve 128 MiB or more, which can be fatal under `ulimit -v`.
        options: { stdout: true, stderr: true, resourceLimits: { codeRangeSizeMb: 4 } },
      }),
  };
}
