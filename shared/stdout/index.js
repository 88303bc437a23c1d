// The entry of yes-ports/stdout: what differs between the runtimes. stdout.d.ts describes the exports.
// The library is in few files because each one adds most of a millisecond to a command's start-up.
import { createStreams } from "./streams.js";
import { consoleWrite, exactWriteThroughLineWriter, waitToRetry, writeAll } from "./write-all.js";

/** @import { Endings, Platform } from "./streams.js" */
/** @import { Write } from "./write-all.js" */

/**
 * For Node and Bun. It never touches process.stdout, which would make a pipe non-blocking for
 * everyone who shares it.
 * @returns {Platform}
 */
function nodePlatform() {
  // Taken now, so that a test framework's mocks do not swallow output or hold it back.
  const [startTimer, exit] = [setTimeout, process.exit.bind(process)];
  const loadWrite = () => process.getBuiltinModule("node:fs").writeSync;
  /** Bun takes 3 ms to load node:fs. */
  let writeSync = process.versions.bun ? undefined : loadWrite();

  /** @type {(Write | undefined)[]} */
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
        writeSync ??= loadWrite();
        return writeSync(fd, bytes);
      }),
    // One call that encodes too is quicker for a short text.
    writeText(fd, text, write) {
      if (consoles[fd]) return writeAll(write, Buffer.from(text));
      // First, so that a stack overflow cannot come between a write and its return.
      const length = Buffer.byteLength(text);
      let count = 0;
      try {
        writeSync ??= loadWrite();
        count = writeSync(fd, text);
      } catch (error) {
        waitToRetry(error, 0);
      }
      if (count !== length) writeAll(write, Buffer.from(text).subarray(count));
    },
    isTerminal(fd) {
      // This loads node:fs anyway, and register asks before the program can mock it.
      writeSync ??= loadWrite();
      return isTerminal(fd);
    },
    now: Date.now,
    later: (callback, milliseconds) => void startTimer(callback, milliseconds).unref?.(),
    watchEndings: watchProcess,
    exit,
    changeStatus,
  };
}

/** @param {Endings["status"]} change */
function changeStatus(change) {
  const status = change(Number(process.exitCode ?? 0));
  if (status !== 0) process.exitCode = status;
}

/**
 * A program may reorder or remove its listeners, or exit from inside one. None of that may lose output.
 * @param {Endings} endings
 */
function watchProcess({ crash, exit, status }) {
  const last = () => changeStatus(status);
  function listen() {
    process.off("uncaughtExceptionMonitor", crash).on("uncaughtExceptionMonitor", crash);
    process.off("exit", exit).prependListener("exit", exit);
    process.off("exit", last).on("exit", last);
    process.off("beforeExit", listen).on("beforeExit", listen);
  }
  /** @param {string} name @param {(call: (...args: unknown[]) => unknown, args: unknown[]) => unknown} around */
  function wrap(name, around) {
    const original = Reflect.get(process, name);
    if (typeof original !== "function") return;
    Reflect.set(process, name, (/** @type {unknown[]} */ ...args) =>
      around(original.bind(process), args),
    );
  }
  wrap("reallyExit", (reallyExit, [code]) => {
    exit();
    return reallyExit(status(Number(code ?? 0)));
  });
  wrap("removeAllListeners", (remove, events) => {
    remove(...events);
    listen();
    return process;
  });
  listen();
  // A listener that is added while the others are running is never called.
  if (Reflect.get(process, "_exiting")) exit();
}

/** @param {number} fd */
function isTerminal(fd) {
  try {
    // node:tty loads all the streams, so it is asked only when the answer could be yes.
    const device = process.getBuiltinModule("node:fs").fstatSync(fd).isCharacterDevice();
    return device && process.getBuiltinModule("node:tty").isatty(fd);
  } catch {
    // The first write will report what is wrong.
    return false;
  }
}

/**
 * @typedef {{ writeSync(bytes: Uint8Array): number, isTerminal(): boolean }} Stdio
 * @typedef {{ stdout: Stdio, stderr: Stdio, build: { os: string }, exitCode: number }} DenoApi
 */

/** Learning what stdout is loads Deno's Node layer, which takes as long as this many writes. */
const WRITES_BEFORE_ASKING = 2000;
/** Characters that are encoded without allocating, which costs a tenth of a short write. */
const SHORT_TEXT = 1024;
/** Linux's PIPE_BUF. */
const ATOMIC_IN_PIPE = 4096;
/** Linux splits a write that is over half a Unix socket's send buffer, which is at least 4,608 bytes. */
const ATOMIC_IN_UNIX_SOCKET = 2048;
/** Its PIPE_BUF. A Unix socket takes nothing, or at least its low-water mark of 2,048 bytes. */
const ATOMIC_ON_MACOS = 512;

/**
 * @param {string} os
 * @returns {number} The most that stdout takes whole or not at all. TCP and terminals promise nothing.
 */
function atomicBytes(os) {
  try {
    const status = process.getBuiltinModule("node:fs").fstatSync(1);
    if (status.isFile()) return Infinity;
    // No public call tells a Unix socket from TCP without a permission.
    const kind = Object(process).binding("util").guessHandleType(1);
    if (kind === "FILE") return Infinity;
    if (kind === "PIPE" && os === "darwin") return ATOMIC_ON_MACOS;
    if (kind !== "PIPE" || os !== "linux") return 1;
    return status.isSocket() ? ATOMIC_IN_UNIX_SOCKET : ATOMIC_IN_PIPE;
  } catch {
    return 1;
  }
}

/**
 * It takes no permission, and touches `process` late, as that loads Deno's Node layer.
 * @param {DenoApi} deno
 * @returns {Platform}
 */
function denoPlatform(deno) {
  /** @type {Endings | undefined} */
  let endings;
  /** @type {"crash" | "exit" | undefined} */
  let happening;
  // Listening starts now: a listener that is added while an event is under way never hears it.
  const events = /** @type {const} */ ({
    unload: "exit",
    error: "crash",
    unhandledrejection: "crash",
  });
  for (const [event, ending] of Object.entries(events)) {
    const listener = () => {
      happening = ending;
      endings?.[ending]();
      if (endings && ending === "exit") changeDenoStatus(endings.status);
    };
    Object(globalThis).addEventListener(event, listener, { capture: true });
  }

  /** @type {Platform["changeStatus"]} */
  function changeDenoStatus(change) {
    const status = change(deno.exitCode);
    if (status === deno.exitCode) return;
    deno.exitCode = status;
    // At a normal end these listeners come later, and one could undo that.
    process.on("exit", () => changeStatus(change));
  }

  const encoder = new TextEncoder();
  const scratch = new Uint8Array(3 * SHORT_TEXT);
  let writes = 0;
  // A write on Windows blocks, so there is no EAGAIN to hide its count.
  let atomic = deno.build.os === "windows" ? Infinity : 1;
  const exactStdout = exactWriteThroughLineWriter(deno.stdout.writeSync.bind(deno.stdout), () => {
    if (++writes === WRITES_BEFORE_ASKING && atomic === 1) atomic = atomicBytes(deno.build.os);
    return atomic;
  });
  const rawStderr = deno.stderr.writeSync.bind(deno.stderr);

  return {
    writerFor: (fd) => (fd === 1 ? exactStdout : rawStderr),
    writeText(_, text, write) {
      const isShort = text.length <= SHORT_TEXT;
      writeAll(
        write,
        isShort
          ? scratch.subarray(0, encoder.encodeInto(text, scratch).written)
          : encoder.encode(text),
      );
    },
    now: Date.now,
    isTerminal: (fd) => (fd === 1 ? deno.stdout : deno.stderr).isTerminal(),
    // The first setTimeout would load Node's timers, which takes 10 ms.
    later: (callback, milliseconds) =>
      AbortSignal.timeout(milliseconds).addEventListener("abort", callback),
    watchEndings(given) {
      endings = given;
      if (happening) given[happening]();
    },
    // Deno.exit would skip the listeners of process.on("exit").
    exit: (status) => process.exit(status),
    changeStatus: changeDenoStatus,
  };
}

/**
 * A program may hold several copies of this package. They share one buffer, and so keep order. A
 * copy of the first release uses ours too, but its own lacks what this one needs.
 */
const SHARED = Symbol.for("yes-ports/stdout@2");
const FIRST_RELEASE = Symbol.for("yes-ports/stdout@1");

const deno = Object(globalThis).Deno;
/** @type {ReturnType<typeof createStreams>} */
const streams =
  Reflect.get(globalThis, SHARED) ?? createStreams(deno ? denoPlatform(deno) : nodePlatform());
for (const key of [SHARED, FIRST_RELEASE])
  Reflect.defineProperty(globalThis, key, { value: streams });

export const { stdout, stderr, onBrokenPipe } = streams;
