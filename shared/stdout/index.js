// The entry of yes-ports/stdout: what differs between the runtimes. stdout.d.ts describes the exports.
// The library is in few files because each one adds most of a millisecond to a command's start-up.
import { createStreams } from "./streams.js";
import { exactWriteThroughLineWriter, waitToRetry, writeAll } from "./write-all.js";

/**
 * For Node and Bun. It never touches process.stdout, which would make a pipe non-blocking for
 * everyone who shares it.
 * @returns {import("./streams.js").Platform}
 */
function nodePlatform() {
  /** @type {typeof import("node:fs") | undefined} Bun takes 3 ms to load it. */
  let loaded;
  const fs = () => (loaded ??= process.getBuiltinModule("node:fs"));
  // Taken now, so that a test framework's fake timers do not hold output back.
  const startTimer = setTimeout;

  /** @param {number} fd @param {string} text One call that encodes too is quicker for a short text. */
  function writeText(fd, text) {
    let count = 0;
    try {
      count = fs().writeSync(fd, text);
    } catch (error) {
      waitToRetry(error, 0);
    }
    if (count === Buffer.byteLength(text)) return;
    writeAll((bytes) => fs().writeSync(fd, bytes), Buffer.from(text).subarray(count));
  }

  return {
    writerFor: (fd) => (bytes) => fs().writeSync(fd, bytes),
    writeText,
    isTerminal,
    later: (callback, milliseconds) => void startTimer(callback, milliseconds).unref(),
    watchEndings({ crash, exit }) {
      // A listener that is added while the others are running is never called.
      if (Reflect.get(process, "_exiting")) return exit();
      process.on("uncaughtExceptionMonitor", crash);
      process.prependListener("exit", exit);
    },
    exit: (status) => process.exit(status),
    failUnlessFailed(status) {
      if (Number(process.exitCode ?? 0) !== 0) return false;
      process.exitCode = status;
      return true;
    },
  };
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
/** PIPE_BUF. */
const ATOMIC_IN_PIPE = 4096;
/** A Unix socket splits a write that is over half its send buffer, which is at least 4,608 bytes. */
const ATOMIC_IN_UNIX_SOCKET = 2048;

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
    if (kind !== "PIPE" || os !== "linux") return 1;
    return status.isSocket() ? ATOMIC_IN_UNIX_SOCKET : ATOMIC_IN_PIPE;
  } catch {
    return 1;
  }
}

/**
 * It takes no permission, and touches `process` late, as that loads Deno's Node layer.
 * @param {DenoApi} deno
 * @returns {import("./streams.js").Platform}
 */
function denoPlatform(deno) {
  /** @type {import("./streams.js").Endings | undefined} */
  let endings;
  /** @type {keyof import("./streams.js").Endings | undefined} */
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
    };
    Object(globalThis).addEventListener(event, listener, { capture: true });
  }

  let writes = 0;
  let atomic = 1;
  const exactStdout = exactWriteThroughLineWriter(deno.stdout.writeSync.bind(deno.stdout), () => {
    if (++writes === WRITES_BEFORE_ASKING) atomic = atomicBytes(deno.build.os);
    return atomic;
  });
  const rawStderr = deno.stderr.writeSync.bind(deno.stderr);

  return {
    writerFor: (fd) => (fd === 1 ? exactStdout : rawStderr),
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
    failUnlessFailed(status) {
      if (deno.exitCode !== 0) return false;
      deno.exitCode = status;
      return true;
    },
  };
}

/** A program may hold several copies of this package. They share one buffer, and so keep order. */
const SHARED = Symbol.for("yes-ports/stdout@1");

if (!(SHARED in globalThis)) {
  const deno = Object(globalThis).Deno;
  const platform = deno ? denoPlatform(deno) : nodePlatform();
  Object.defineProperty(globalThis, SHARED, { value: createStreams(platform) });
}

/** @type {ReturnType<typeof createStreams>} */
const streams = Reflect.get(globalThis, SHARED);
export const { stdout, stderr, onBrokenPipe } = streams;
