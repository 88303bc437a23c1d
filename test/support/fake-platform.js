// The library's outputs on a platform whose descriptors and endings are in the test's hands.
import { createOutputs } from "../../shared/stdout/outputs.js";

/**
 * `writes` collects what reaches stdout. While `fault.error` is set, a write to stdout throws it.
 * `changes` replaces parts of the platform.
 */
export function fakeOutputs({ batchBytes = 4096, wraps = [], ...changes } = {}) {
  const writes = [];
  const errorWrites = [];
  const fault = {};
  const events = {};
  let isExiting = false;
  const platform = {
    writeText: (_, text, write) => void write(Buffer.from(text)),
    writerFor: (fd) => (bytes) => {
      if (fd === 1 && fault.error) throw fault.error;
      (fd === 1 ? writes : errorWrites).push(Buffer.from(bytes));
      return bytes.length;
    },
    batchBytes: () => batchBytes,
    isTerminal: () => false,
    isMainThread: () => true,
    watchCrashes: (crash) => Object.assign(events, { crash }),
    watchExit(exit) {
      Object.assign(events, { exit });
      if (isExiting) exit();
    },
    ...changes,
  };
  return {
    ...createOutputs(platform, wraps),
    writes,
    errorWrites,
    fault,
    crash: () => events.crash(),
    exit() {
      isExiting = true;
      events.exit?.();
    },
  };
}
