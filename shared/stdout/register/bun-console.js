// Wraps Bun's console. That console delivers every byte, but it ignores errors, and offers no way to
// get the text that it would print. So only calls with strings and integers, whose text is certain,
// go through the library. Any other call is left to Bun, after a check that the output still works.
// A check after the call would be wrong, because the reader may have left with every byte.

/// <reference lib="es2024.string" />
import { builtIn, fs, statOf } from "../platform/built-ins.js";
import { isStackOverflow } from "../write-all.js";

/** @import { Outlet } from "../outlet.js" */

/** The descriptor to which each of these methods prints its arguments. */
const PRINTERS = /** @type {const} */ ({ log: 1, info: 1, debug: 1, warn: 2, error: 2 });
/** These methods print to stdout, in forms that only Bun can make. */
const FORMATTERS = ["count", "dir", "dirxml", "table", "write"];
/** These methods may print nothing, so a broken output is no reason for them to fail. */
const MAY_PRINT = ["assert", "timeEnd", "timeLog", "trace"];
/** How each of these methods changes the depth of the indentation. */
const GROUP_STEPS = { group: 1, groupCollapsed: 1, groupEnd: -1 };

const [POLLOUT, POLLERR, POLLHUP] = [4, 8, 16];
const NOTHING = new Uint8Array(0);

/**
 * Returns the text that Bun would print for these arguments, or nothing if that is not certain.
 * @param {unknown[]} args
 * @param {boolean} coloured
 */
function certainText(args, coloured) {
  let text = "";
  for (let i = 0; i < args.length; i++) {
    const value = args[i];
    const isCertain =
      typeof value === "string"
        ? value.isWellFormed() && (i === args.length - 1 || !value.includes("%"))
        : !coloured && Number.isSafeInteger(value) && !Object.is(value, -0);
    if (!isCertain) return undefined;
    text += i > 0 ? ` ${value}` : value;
  }
  return args.length > 0 ? text : undefined;
}

/**
 * Returns the C library's poll(2), if FFI can reach it.
 * @returns {((fds: Int32Array, count: number, timeout: number) => number) | undefined}
 */
function loadPoll() {
  try {
    const library = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";
    const poll = { args: ["ptr", "u32", "i32"], returns: "i32" };
    return Object(builtIn("bun:ffi")).dlopen(library, { poll }).symbols.poll;
  } catch {
    return undefined;
  }
}

/**
 * Returns a function that gives the error that a write would meet, if it can tell. An empty write
 * fails on a socket or a device, but only poll(2) shows that a pipe has no reader.
 * @param {1 | 2} fd
 * @returns {() => unknown}
 */
function failureProbe(fd) {
  /** @type {ReturnType<typeof loadPoll> | false} */
  let poll;
  const request = Int32Array.of(fd, 0);
  return () => {
    try {
      poll ??= (statOf(fd).isFIFO() && loadPoll()) ?? false;
      if (!poll) return void fs().writeSync(fd, NOTHING);
    } catch (error) {
      return Object(error).code === "EAGAIN" || isStackOverflow(error) ? undefined : error;
    }
    request[1] = POLLOUT;
    if (poll(request, 1, 0) <= 0 || ((request[1] >> 16) & (POLLERR | POLLHUP)) === 0)
      return undefined;
    const details = { code: "EPIPE", errno: -32, syscall: "write" };
    return Object.assign(new Error("EPIPE: broken pipe, write"), details);
  };
}

/**
 * @param {Outlet} stdout
 * @param {Outlet} stderr
 * @returns {boolean} False if a method could not be wrapped.
 */
export function wrapBunConsole(stdout, stderr) {
  const coloured = Object(globalThis).Bun.enableANSIColors;
  let groupDepth = 0;
  /** Counts Bun's own calls that are under way. One may hold half a line while an inspector prints. */
  let nativeCalls = 0;
  let isComplete = true;

  /**
   * @param {string} name
   * @param {(args: unknown[]) => unknown} [intercept] Runs first. If it returns true, it has
   *   printed, and Bun's method is not called.
   */
  function wrap(name, intercept) {
    const native = Reflect.get(console, name);
    // A method that the program has already replaced is left alone.
    if (!`${native}`.includes("[native code]")) {
      isComplete &&= native === undefined;
      return;
    }
    const method = (/** @type {unknown[]} */ ...args) => {
      if (intercept?.(args) === true) return undefined;
      // This writes what stdout holds, and leaves any failure for the batch to throw.
      stderr.flush();
      // This is a tail call, so that the printed trace has no frame of ours.
      if (name === "trace") return native.apply(console, args);
      nativeCalls++;
      try {
        return native.apply(console, args);
      } finally {
        nativeCalls--;
      }
    };
    Object.defineProperty(method, "name", { value: name });
    if (!Reflect.set(console, name, method)) isComplete = false;
  }

  const probes = { 1: failureProbe(1), 2: failureProbe(2) };
  /** @param {Outlet} outlet */
  function check(outlet) {
    const error = !outlet.isTerminal() && probes[outlet.fd]();
    if (error) outlet.skipFailedWrite(error);
  }

  for (const [name, fd] of Object.entries(PRINTERS)) {
    const outlet = fd === 1 ? stdout : stderr;
    // Bun keeps its own writes to a terminal. With colours on, it colours even a plain string on stderr.
    const isLeftToBun = outlet.isTerminal() || (coloured && fd === 2);
    wrap(name, (args) => {
      const text = !isLeftToBun && groupDepth + nativeCalls === 0 && certainText(args, coloured);
      if (typeof text !== "string") return check(outlet);
      outlet.log(`${text}\n`);
      return true;
    });
  }
  for (const name of FORMATTERS) wrap(name, () => check(stdout));
  for (const name of MAY_PRINT) wrap(name);
  for (const [name, step] of Object.entries(GROUP_STEPS))
    wrap(name, () => (groupDepth = Math.max(groupDepth + step, 0)));
  return isComplete;
}
