// The platform on Deno, and the exact write that it needs. Neither takes a permission.
import { waitToRetry } from "./write-all.js";

/** @typedef {import("./write-all.js").Write} Write */

/** The LineWriter's capacity. */
export const LINE_BUFFER = 1024;
const NEWLINE = 0x0a;
const NOTHING = new Uint8Array(0);

/**
 * @typedef {{ writeSync(bytes: Uint8Array): number, isTerminal(): boolean }} Stdio
 * @typedef {{ stdout: Stdio, stderr: Stdio, build: { os: string }, exitCode: number }} DenoApi
 * @typedef {{ getBuiltinModule(id: "node:fs"): { fstatSync(fd: number): Status }, exit(status: number): never }} Process
 * @typedef {{ isFile(): boolean, isSocket(): boolean }} Status
 */

/** Learning what stdout is loads Deno's Node layer, which takes as long as this many writes. */
const WRITES_BEFORE_ASKING = 2000;
/** PIPE_BUF. */
const ATOMIC_IN_PIPE = 4096;
/** A Unix socket splits a write that is over half its send buffer, which is at least 4,608 bytes. */
const ATOMIC_IN_UNIX_SOCKET = 2048;

/**
 * @param {Process} process
 * @param {string} os
 * @returns {number} The most that stdout takes whole or not at all. TCP and terminals promise nothing.
 */
function atomicBytes(process, os) {
  try {
    const status = process.getBuiltinModule("node:fs").fstatSync(1);
    if (status.isFile()) return Infinity;
    // No public call tells a Unix socket from TCP without a permission.
    const kind = Reflect.get(process, "binding")("util").guessHandleType(1);
    if (kind === "FILE") return Infinity;
    if (kind !== "PIPE" || os !== "linux") return 1;
    return status.isSocket() ? ATOMIC_IN_UNIX_SOCKET : ATOMIC_IN_PIPE;
  } catch {
    return 1;
  }
}

/**
 * Rust's LineWriter stands between Deno and its stdout. Each call is a write and then a flush of its
 * buffer, so EAGAIN hides how much was taken. This offers only pieces for which the answer is certain.
 * @param {Write} writeSync Deno.stdout.writeSync.
 * @param {() => number} atomicBytes The most that the descriptor takes whole or not at all. 1 is
 *   always true, and costs two calls a line.
 * @returns {Write}
 */
export function exactWriteThroughLineWriter(writeSync, atomicBytes) {
  /** @param {Uint8Array} piece Short, with no newline: it is in the buffer even if the call throws. */
  function writeBuffered(piece) {
    for (let attempt = 0; ; attempt++) {
      try {
        writeSync(attempt === 0 ? piece : NOTHING);
        return piece.length;
      } catch (error) {
        waitToRetry(error, attempt);
      }
    }
  }

  return (bytes) => {
    const atomic = atomicBytes();
    if (atomic === Infinity) return writeSync(bytes);
    // Whole lines go straight to the descriptor, and leave nothing in the buffer.
    const lines = bytes.lastIndexOf(NEWLINE, atomic - 1) + 1;
    if (lines > 0) return writeSync(lines === bytes.length ? bytes : bytes.subarray(0, lines));
    const end = bytes.indexOf(NEWLINE);
    const piece = end < 0 ? bytes : bytes.subarray(0, end);
    // A long piece bypasses the buffer, so its count is true.
    return piece.length >= LINE_BUFFER ? writeSync(piece) : writeBuffered(piece);
  };
}

/**
 * @param {DenoApi} deno
 * @param {object} global The target of Deno's `unload` and error events.
 * @param {() => Process} loadProcess
 * @returns {import("./streams.js").Platform}
 */
export function denoPlatform(deno, global, loadProcess) {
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
    /** @type {EventTarget} */ (global).addEventListener(event, listener, { capture: true });
  }

  let writes = 0;
  let atomic = 1;
  const exactStdout = exactWriteThroughLineWriter(deno.stdout.writeSync.bind(deno.stdout), () => {
    if (++writes === WRITES_BEFORE_ASKING) atomic = atomicBytes(loadProcess(), deno.build.os);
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
    exit: (status) => loadProcess().exit(status),
    failUnlessFailed(status) {
      if (deno.exitCode !== 0) return false;
      deno.exitCode = status;
      return true;
    },
  };
}
