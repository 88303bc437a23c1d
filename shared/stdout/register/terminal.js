// Works beside the stream of a terminal, which register does not wrap because it blocks already.
import { sinkOf } from "./bun-stream.js";
import { defineMethod } from "./write-layer.js";

/** A hook may itself print with the library, and that output must not come back to it. */
let isInHook = false;

/**
 * Prints through a hook that the program has put on the stream's `write`, as a spinner does.
 * @param {"stdout" | "stderr"} name
 * @param {string | Uint8Array} data
 * @returns {boolean} False if there is no hook, so that nothing was printed.
 */
export function printThroughHook(name, data) {
  const stream = Object(process[name]);
  // Bun's `write` is the stream's own property.
  const isHooked =
    stream.write !== Object.getPrototypeOf(stream).write && stream.write?.name !== "writeFast";
  if (!isHooked || isInHook) return false;
  isInHook = true;
  try {
    // The hook may keep the bytes, and the caller may reuse them.
    stream.write(typeof data === "string" ? data : Buffer.from(data));
    return true;
  } finally {
    isInHook = false;
  }
}

/**
 * Makes process.stderr call `flush` before it writes. The call lies below `write`, so a hook on that
 * method cannot remove it.
 * @param {() => void} flush
 */
export function flushBeforeStderr(flush) {
  const stream = Object(process.stderr);
  const sink = sinkOf(stream);
  const owner = sink ?? stream;
  for (const name of sink ? ["write"] : ["_write", "_writev"]) {
    const method = owner[name];
    if (typeof method !== "function") continue;
    defineMethod(owner, name, (/** @type {unknown[]} */ ...args) => {
      flush();
      return method.apply(owner, args);
    });
  }
}
