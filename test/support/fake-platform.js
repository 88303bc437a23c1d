// The library's outputs on a platform whose clock, flusher and endings are in the test's hands.
import { createOutputs } from "../../shared/stdout/outputs.js";

/**
 * `writes` collects what reaches stdout, and `encoded` the texts that the runtime's encoder gets.
 * Each write moves the clock on by `clock.writeMs`. `tasks`
 * collects what a flusher would be given, but none runs. `changes` replaces parts of the platform.
 */
export function fakeOutputs({ batchBytes = 4096, ...changes } = {}) {
  const writes = [];
  const errorWrites = [];
  const encoded = [];
  const tasks = [];
  const clock = { time: 0, writeMs: 0 };
  const events = {};
  let isExiting = false;
  const outputs = createOutputs({
    writeText: (_, text, write) => void write(Buffer.from(text)),
    writerFor: (fd) => (bytes) => {
      (fd === 1 ? writes : errorWrites).push(Buffer.from(bytes));
      if (fd === 1) clock.time += clock.writeMs;
      return bytes.length;
    },
    batchBytes: () => batchBytes,
    encoderInto({ buffer }) {
      const bytes = Buffer.from(buffer);
      return (at, text) => {
        encoded.push(text);
        return at + bytes.write(text, at);
      };
    },
    longestShortText: 12,
    mostLongValues: 2,
    now: () => clock.time,
    isTerminal: () => false,
    register: () => true,
    watchHandOvers: (handOver) => Object.assign(events, { handOver }),
    startFlusher(task) {
      tasks.push(task);
      task.cells.isRunning[0] = 1;
    },
    watchCrashes: (crash) => Object.assign(events, { crash }),
    watchExit(exit) {
      Object.assign(events, { exit });
      if (isExiting) exit();
    },
    ...changes,
  });
  return {
    ...outputs,
    writes,
    errorWrites,
    encoded,
    tasks,
    clock,
    crash: () => events.crash(),
    handOver: () => events.handOver?.(),
    exit() {
      isExiting = true;
      events.exit?.();
    },
    /** Makes enough fast calls to start a burst, if one may start. They print nothing. */
    startBurst() {
      for (let i = 0; i < 2500; i++) outputs.stdout.write("");
    },
  };
}
