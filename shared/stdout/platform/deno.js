// Fits the outputs to Deno. It needs no permission. It touches `process` as late as it can, because
// that loads Deno's Node layer.

import { copyText } from "../encoding.js";
import { startFlusher } from "../flusher.js";
import { wrapDenoConsole, wrapDenoWrite } from "../register/deno.js";
import { isStackOverflow, terminalWrite, writeAll, writeThroughLineWriter } from "../write-all.js";
import { batchBytes, pipeBatch } from "./batch-size.js";
import { binding, fs, threads, tty } from "./built-ins.js";
import { now } from "./clock.js";
import { callFirst, mustCallFirst, tryEach, watchSignalsSent } from "./hooks.js";
import { changeProcessStatus } from "./process-exit.js";

/** @import { ChangeStatus, Platform } from "../outputs.js" */
/** @import { Write, Writing } from "../write-all.js" */

/**
 * @typedef {{ writeSync(bytes: Uint8Array): number, isTerminal(): boolean }} Stdio
 * @typedef {{ stdout: Stdio, stderr: Stdio, build: { os: string }, exitCode: number, internal: symbol,
 *   Command: Function }} DenoApi
 */

/** A text of up to this many characters is encoded into a buffer that is used again and again. */
const SHORT_TEXT = 1024;
/** Above this many characters, copying costs more than a view of the buffer does. */
const COPIED_TEXT = 256;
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
    const status = fs().fstatSync(1);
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
 * Returns the flusher's write. This runs in the flusher's thread, from its source text.
 * @param {Writing} writing
 * @param {number} atomicBytes
 * @returns {Write}
 */
function openFlusherWrite(writing, atomicBytes) {
  const { stdout } = Object(globalThis).Deno;
  return writing.writeThroughLineWriter.bind(undefined, stdout.writeSync.bind(stdout), atomicBytes);
}

/**
 * The encoder takes no offset, and making a view at one costs more than copying a line does. So a
 * short text is encoded elsewhere, and then copied.
 * @type {Platform["encoderInto"]}
 */
function encoderInto(buffer) {
  const encoder = new TextEncoder();
  const scratch = new Uint8Array(3 * COPIED_TEXT + 8);
  const view = new DataView(scratch.buffer);
  return (at, text) =>
    text.length <= COPIED_TEXT
      ? copyText(at, view, 0, encoder.encodeInto(text, scratch).written)
      : at + encoder.encodeInto(text, buffer.subarray(at)).written;
}

/**
 * @param {DenoApi} deno
 * @returns {Platform}
 */
export function denoPlatform(deno) {
  /**
   * @param {string} event
   * @param {() => void} listener It runs before the program's own listeners.
   */
  const listenFirst = (event, listener) =>
    Object(globalThis).addEventListener(event, listener, { capture: true });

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
    encoderInto,
    longestShortText: 32,
    mostLongValues: 1,
    now,

    // A worker is left alone, because its parent may be capturing its output.
    register: (stdout, stderr) =>
      !("DedicatedWorkerGlobalScope" in globalThis) &&
      tryEach(
        () => wrapDenoWrite(deno.stdout, stdout),
        () => wrapDenoWrite(deno.stderr, stderr),
        () => wrapDenoConsole(deno, stdout, stderr),
        // The flusher has a stdout of its own, which would stay open.
        () => mustCallFirst(deno.stdout, "close", stdout.stopHolding),
      ),

    watchHandOvers(flush) {
      for (const name of ["spawn", "output", "outputSync"])
        mustCallFirst(deno.Command.prototype, name, flush);
      // node:child_process does not use Deno.Command, but it calls this for every child.
      mustCallFirst(deno, "execPath", flush);
      for (const name of ["run", "kill"]) callFirst(deno, name, flush);
      watchSignalsSent(flush);
    },

    startFlusher: (task, onEnd) =>
      startFlusher(task, onEnd, {
        Worker: threads().Worker,
        openWrite: openFlusherWrite,
        extra: atomicBytes,
        options: { stdout: true, stderr: true },
      }),

    watchCrashes(onCrash) {
      listenFirst("error", onCrash);
      listenFirst("unhandledrejection", onCrash);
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
