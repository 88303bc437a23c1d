// Fits the outputs to Deno. It needs no permission.

import { isStackOverflow, terminalWrite, writeAll, writeThroughLineWriter } from "../write-all.js";
import { batchBytes, pipeBatch } from "./batch-size.js";
import { binding, fs, statOf, tty } from "./built-ins.js";
import { changeProcessStatus } from "./process-exit.js";

/** @import { ChangeStatus, Platform } from "./platform.js" */
/** @import { Write } from "../write-all.js" */

/**
 * @typedef {{ writeSync(bytes: Uint8Array): number, isTerminal(): boolean }} Stdio
 * @typedef {{ stdout: Stdio, stderr: Stdio, build: { os: string }, exitCode: number,
 *   internal: symbol }} DenoApi
 */

/** A text of up to this many characters is encoded into a buffer that is used again and again. */
const SHORT_TEXT = 1024;
/** Linux splits a write that is over half a Unix socket's send buffer, which is at least 4,608 bytes. */
const ATOMIC_IN_UNIX_SOCKET = 2048;

/**
 * Returns the size of the largest write that stdout takes either whole or not at all. TCP and
 * terminals make no such promise, so for them it is 1.
 * @param {string} os
 */
function largestAtomicWrite(os) {
  // A write on Windows always blocks, so there is no EAGAIN to hide how much it took.
  if (os === "windows") return Infinity;
  try {
    const status = statOf(1);
    if (status.isFile()) return Infinity;
    if (status.isFIFO()) return pipeBatch();
    // No public call tells a Unix socket from TCP without a permission.
    const type = binding("util").guessHandleType(1);
    if (type === "FILE") return Infinity;
    return type === "PIPE" ? Math.min(pipeBatch(), ATOMIC_IN_UNIX_SOCKET) : 1;
  } catch (error) {
    if (isStackOverflow(error)) throw error;
    return 1;
  }
}

/**
 * Returns a write that hands a terminal a whole line at once. The stream of Deno's Node layer can,
 * because it opens the terminal again and has no buffer. In older versions it is only a wrapper.
 * @returns {Write | undefined}
 */
function openTerminal() {
  try {
    const stream = new (tty().WriteStream)(1);
    return "getWindowSize" in Object(stream)._handle ? terminalWrite(stream) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {DenoApi} deno
 * @returns {Platform}
 */
export function denoPlatform(deno) {
  /**
   * @param {string} event
   * @param {(event: { error?: unknown, reason?: unknown }) => void} listener It runs before the program's own listeners.
   */
  const listenFirst = (event, listener) =>
    Object(globalThis).addEventListener(event, listener, { capture: true });

  // Loading Deno's Node layer runs the pending promise jobs, which must not print inside a write. The
  // layer extends the console, and ends the program if it cannot.
  if (Object.isExtensible(console)) fs();
  let isUnloading = false;
  let onUnload = () => {};
  // Listening starts now, because a listener that is added during an event never hears that event.
  listenFirst("unload", () => {
    isUnloading = true;
    onUnload();
  });

  /** @param {ChangeStatus} change */
  function changeStatus(change) {
    const status = change(deno.exitCode);
    if (status === deno.exitCode) return;
    deno.exitCode = status;
    // At a normal end, the exit listeners of `process` run later, and one could undo the change.
    process.on("exit", () => changeProcessStatus(change));
  }

  const encoder = new TextEncoder();
  const shortBuffer = new Uint8Array(3 * SHORT_TEXT);
  const writeNatively = deno.stdout.writeSync.bind(deno.stdout);
  const writeStderr = deno.stderr.writeSync.bind(deno.stderr);
  let atomicBytes = 0;
  /** @type {Write | undefined} */
  let writeTerminal;

  /** @type {Write} */
  function writeStdout(bytes) {
    if (atomicBytes === 0) {
      atomicBytes = largestAtomicWrite(deno.build.os);
      if (atomicBytes === 1 && deno.stdout.isTerminal()) writeTerminal = openTerminal();
    }
    return writeTerminal?.(bytes) ?? writeThroughLineWriter(writeNatively, atomicBytes, bytes);
  }

  return {
    writerFor: (fd) => (fd === 1 ? writeStdout : writeStderr),
    writeText(_, text, write) {
      const bytes =
        text.length <= SHORT_TEXT
          ? shortBuffer.subarray(0, encoder.encodeInto(text, shortBuffer).written)
          : encoder.encode(text);
      writeAll(write, bytes);
    },
    isTerminal: (fd) => (fd === 1 ? deno.stdout : deno.stderr).isTerminal(),
    batchBytes,
    isMainThread: () => !("DedicatedWorkerGlobalScope" in globalThis),
    watchCrashes(onCrash) {
      listenFirst("error", ({ error }) => onCrash(error));
      listenFirst("unhandledrejection", ({ reason }) => onCrash(reason));
    },
    watchExit(onExit, change) {
      onUnload = () => {
        onExit();
        changeStatus(change);
      };
      if (isUnloading) onExit();
    },
    // Deno.exit would skip the listeners of process.on("exit").
    exit: (status) => process.exit(status),
    changeStatus,
  };
}
