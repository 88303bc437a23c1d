// The library's outputs on a platform whose clock, timers and endings are in the test's hands.
import { createOutputs } from "../../shared/stdout/outputs.js";

/** `writes` collects what reaches stdout. Each write moves the clock on by `clock.writeMs`. */
export function fakeOutputs({ terminal = false, worker = false } = {}) {
  const writes = [];
  const errorWrites = [];
  const timers = [];
  const clock = { time: 0, writeMs: 0 };
  let onCrash;
  let onExit;
  let isExiting = false;
  const outputs = createOutputs({
    writeText: (_, text, write) => void write(Buffer.from(text)),
    writerFor: (fd) => (bytes) => {
      (fd === 1 ? writes : errorWrites).push(Buffer.from(bytes));
      if (fd === 1) clock.time += clock.writeMs;
      return bytes.length;
    },
    now: () => clock.time,
    isTerminal: () => terminal,
    engine: "V8",
    isWorker: () => worker,
    later: (callback, milliseconds) => timers.push({ callback, milliseconds }),
    watchCrashes(listener) {
      onCrash = listener;
    },
    watchExit(listener) {
      onExit = listener;
      if (isExiting) onExit();
    },
  });
  return {
    ...outputs,
    writes,
    errorWrites,
    timers,
    clock,
    crash: () => onCrash(),
    exit() {
      isExiting = true;
      onExit?.();
    },
    /** Lets the event loop turn until the timers that are set have fired. */
    goIdle() {
      for (const { callback, milliseconds } of timers.splice(0)) {
        clock.time += milliseconds;
        callback();
      }
    },
  };
}
