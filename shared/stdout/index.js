// The entry of yes-ports/stdout. It fits the outputs to the runtime that the program is running on.
// stdout.d.ts describes the exports. The platforms share this file because each further module
// adds to the start-up time of every command that uses the library.
/// <reference lib="es2024.sharedmemory" />
import { createOutputs } from "./outputs.js";
import {
  consoleWrite,
  exactWriteThroughLineWriter,
  neverSignalled,
  waitToRetry,
  writeAll,
} from "./write-all.js";

/** @import { ChangeStatus, Platform } from "./outputs.js" */
/** @import { Write } from "./write-all.js" */

/**
 * Returns the time in milliseconds, by a clock that a test's fake timers do not stop. `Date.now` is
 * the quickest to read, and is used unless it has already been replaced.
 * @type {() => number}
 */
const now = /^function now\(\) \{\s*\[native code\]/.test(`${Date.now}`)
  ? Date.now
  : () => 1000 * process.uptime();

/**
 * Returns the platform for Node and Bun. It never touches `process.stdout`, because that would make
 * a pipe non-blocking for every process that shares it.
 * @returns {Platform}
 */
function nodePlatform() {
  const { Bun: bun } = Object(globalThis);
  // These are taken early, so that a test's mocks cannot swallow the output or the exit. Bun is slow
  // to load node:fs, so there it waits for the first use.
  const exit = process.exit.bind(process);
  const loadWriteSync = () => process.getBuiltinModule("node:fs").writeSync;
  let writeSync = bun ? undefined : loadWriteSync();

  /** @type {(Write | undefined)[]} The writer for each descriptor that is a Windows console. */
  const consoles = [];
  for (const fd of process.platform === "win32" ? [1, 2] : []) {
    if (isTerminal(fd))
      consoles[fd] = consoleWrite(
        new (process.getBuiltinModule("node:tty").WriteStream)(fd),
        new TextDecoder(),
      );
  }

  return {
    writerFor: (fd) =>
      consoles[fd] ??
      ((bytes) => {
        writeSync ??= loadWriteSync();
        return writeSync(fd, bytes);
      }),
    // For a short text, one call that both encodes and writes is the quickest.
    writeText(fd, text, write) {
      if (consoles[fd]) return writeAll(write, Buffer.from(text));
      // The length is taken first, so that the stack cannot overflow after a complete write.
      const length = Buffer.byteLength(text);
      let count = 0;
      try {
        writeSync ??= loadWriteSync();
        count = writeSync(fd, text);
      } catch (error) {
        waitToRetry(error, 0);
      }
      if (count !== length) writeAll(write, Buffer.from(text).subarray(count));
    },
    isTerminal(fd) {
      // The answer needs node:fs anyway, and register asks before the program can mock that module.
      writeSync ??= loadWriteSync();
      return isTerminal(fd);
    },
    engine: bun ? "JavaScriptCore" : "V8",
    isWorker: () => !(bun ?? process.getBuiltinModule("node:worker_threads")).isMainThread,
    now,
    // Fake timers replace setTimeout, but not a wait that times out.
    later(callback, milliseconds) {
      const { value } = Atomics.waitAsync(neverSignalled(), 0, 0, milliseconds);
      Promise.resolve(value).then(callback);
    },
    ...processWatchers(),
    exit,
    changeStatus: changeProcessStatus,
  };
}

/** @param {ChangeStatus} change */
function changeProcessStatus(change) {
  const status = change(Number(process.exitCode ?? 0));
  if (status !== 0) process.exitCode = status;
}

/**
 * Wraps a method of `process`, if this runtime has it.
 * @param {string} name
 * @param {(original: (...args: unknown[]) => unknown, args: unknown[]) => unknown} wrapper
 */
function wrapProcessMethod(name, wrapper) {
  const original = Reflect.get(process, name);
  if (typeof original !== "function") return;
  Reflect.set(process, name, (/** @type {unknown[]} */ ...args) =>
    wrapper(original.bind(process), args),
  );
}

/**
 * Watches for the end of a program on Node or Bun. The program may reorder or remove listeners, or
 * exit from inside one, and none of that may lose output.
 * @returns {Pick<Platform, "watchCrashes" | "watchExit">}
 */
function processWatchers() {
  let onCrash = () => {};
  return {
    watchCrashes(listener) {
      onCrash = listener;
      process.on("uncaughtExceptionMonitor", onCrash);
    },

    watchExit(onExit, change) {
      const settleStatus = () => changeProcessStatus(change);
      /** Makes our exit listeners the first and the last, and restores any that were removed. */
      function listen() {
        process.off("uncaughtExceptionMonitor", onCrash).on("uncaughtExceptionMonitor", onCrash);
        process.off("exit", onExit).prependListener("exit", onExit);
        process.off("exit", settleStatus).on("exit", settleStatus);
        process.off("beforeExit", listen).on("beforeExit", listen);
      }
      wrapProcessMethod("reallyExit", (reallyExit, [status]) => {
        onExit();
        return reallyExit(change(Number(status ?? 0)));
      });
      // A signal handler, such as signal-exit's, often ends by sending the signal to its own process.
      wrapProcessMethod("kill", (kill, args) => {
        if (args[0] === process.pid) onCrash();
        return kill(...args);
      });
      wrapProcessMethod("removeAllListeners", (remove, events) => {
        remove(...events);
        listen();
        return process;
      });
      listen();
      // A listener that is added while the others are running is never called.
      if (Reflect.get(process, "_exiting")) onExit();
    },
  };
}

/** @param {number} fd */
function isTerminal(fd) {
  try {
    // Node loads all its streams for node:tty, so that is asked only when the answer could be yes.
    const isDevice = process.getBuiltinModule("node:fs").fstatSync(fd).isCharacterDevice();
    return isDevice && process.getBuiltinModule("node:tty").isatty(fd);
  } catch {
    // The first write will report what is wrong with the descriptor.
    return false;
  }
}

/**
 * @typedef {{ writeSync(bytes: Uint8Array): number, isTerminal(): boolean }} Stdio
 * @typedef {{ stdout: Stdio, stderr: Stdio, build: { os: string }, exitCode: number }} DenoApi
 */

/** Asking what stdout is loads Deno's Node layer, which takes as long as this many writes. */
const WRITES_BEFORE_ASKING = 2000;
/** A text of up to this many characters is encoded into a buffer that is used again and again. */
const SHORT_TEXT = 1024;
/** Linux never splits a write to a pipe of up to this size, which is its PIPE_BUF. */
const ATOMIC_IN_PIPE = 4096;
/** Linux splits a write that is over half a Unix socket's send buffer, which is at least 4,608 bytes. */
const ATOMIC_IN_UNIX_SOCKET = 2048;
/** This is PIPE_BUF on macOS. A Unix socket there takes nothing, or at least 2,048 bytes. */
const ATOMIC_ON_MACOS = 512;

/**
 * Returns libuv's name for the kind of descriptor that stdout is, such as "PIPE" or "TCP". No public
 * call tells a Unix socket from TCP without a permission.
 * @returns {string}
 */
function handleTypeOfStdout() {
  const { noDeprecation } = process;
  // Under --pending-deprecation, process.binding would print a warning.
  Reflect.set(process, "noDeprecation", true);
  try {
    return Object(process).binding("util").guessHandleType(1);
  } finally {
    Reflect.set(process, "noDeprecation", noDeprecation);
  }
}

/**
 * Returns the size of the largest write that stdout takes either whole or not at all. TCP and
 * terminals make no such promise, so for them it is 1.
 * @param {string} os
 */
function largestAtomicWrite(os) {
  try {
    const status = process.getBuiltinModule("node:fs").fstatSync(1);
    if (status.isFile()) return Infinity;
    const type = handleTypeOfStdout();
    if (type === "FILE") return Infinity;
    if (type === "PIPE" && os === "darwin") return ATOMIC_ON_MACOS;
    if (type !== "PIPE" || os !== "linux") return 1;
    return status.isSocket() ? ATOMIC_IN_UNIX_SOCKET : ATOMIC_IN_PIPE;
  } catch {
    return 1;
  }
}

/**
 * Returns the platform for Deno. It needs no permission. It touches `process` as late as it can,
 * because that loads Deno's Node layer.
 * @param {DenoApi} deno
 * @returns {Platform}
 */
function denoPlatform(deno) {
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
  let writes = 0;
  // A write on Windows always blocks, so there is no EAGAIN to hide how much it took.
  let atomicBytes = deno.build.os === "windows" ? Infinity : 1;
  const writeStdout = exactWriteThroughLineWriter(deno.stdout.writeSync.bind(deno.stdout), () => {
    if (++writes === WRITES_BEFORE_ASKING && atomicBytes === 1)
      atomicBytes = largestAtomicWrite(deno.build.os);
    return atomicBytes;
  });
  const writeStderr = deno.stderr.writeSync.bind(deno.stderr);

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
    engine: "V8",
    isWorker: () => "DedicatedWorkerGlobalScope" in globalThis,
    now,
    // The first setTimeout would load Node's timers, which is slow.
    later: (callback, milliseconds) =>
      AbortSignal.timeout(milliseconds).addEventListener("abort", callback),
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

/**
 * A program may hold several copies of this package. They share one set of outputs under this key,
 * so that their lines stay in order.
 */
const SHARED = Symbol.for("yes-ports/stdout@2");
/** A copy of the first release looks here. It can use our outputs, but we cannot use its. */
const FIRST_RELEASE = Symbol.for("yes-ports/stdout@1");

const deno = Object(globalThis).Deno;
/** @type {ReturnType<typeof createOutputs>} */
const outputs =
  Reflect.get(globalThis, SHARED) ?? createOutputs(deno ? denoPlatform(deno) : nodePlatform());
for (const key of [SHARED, FIRST_RELEASE])
  Reflect.defineProperty(globalThis, key, { value: outputs });

export const { stdout, stderr, onBrokenPipe } = outputs;
