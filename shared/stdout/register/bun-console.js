// Bun's console is native: it delivers every byte, but ignores errors, and offers no way to get the
// text that it would print. So only strings and numbers, whose text is certain, go through the
// library. Any other call stays with Bun, after a look at whether the output still works.

/// <reference lib="es2024.string" />
/** @import { Outlet } from "./outlet.js" */

const TO_STDOUT = {
  printers: ["log", "info", "debug"],
  others: ["count", "dir", "dirxml", "table", "write"],
};
const TO_STDERR = { printers: ["warn", "error"], others: [] };
/** They may print nothing, so they are no write to fail. */
const MAY_PRINT = ["assert", "timeEnd", "timeLog", "trace"];
const GROUPS = { group: 1, groupCollapsed: 1, groupEnd: -1 };

const [POLLOUT, POLLERR, POLLHUP] = [4, 8, 16];
const NOTHING = new Uint8Array(0);

/** @param {unknown[]} args @param {boolean} coloured @returns {string | undefined} */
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

/** @returns {((fds: Int32Array, count: number, timeout: number) => number) | undefined} */
function loadPoll() {
  try {
    const library = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";
    const poll = { args: ["ptr", "u32", "i32"], returns: "i32" };
    return Object(process.getBuiltinModule("bun:ffi")).dlopen(library, { poll }).symbols.poll;
  } catch {
    return undefined;
  }
}

/**
 * @param {1 | 2} fd
 * @returns {() => unknown} Gives the error that a write would meet, if it can tell. An empty write
 *   fails on a socket or a device, but only poll(2) says that a pipe has no reader.
 */
function failureProbe(fd) {
  const fs = process.getBuiltinModule("node:fs");
  const poll = fs.fstatSync(fd).isFIFO() ? loadPoll() : undefined;
  const request = Int32Array.of(fd, 0);
  const { writeSync } = fs;
  return () => {
    try {
      if (!poll) return void writeSync(fd, NOTHING);
    } catch (error) {
      return Object(error).code === "EAGAIN" ? undefined : error;
    }
    request[1] = POLLOUT;
    if (poll(request, 1, 0) <= 0 || ((request[1] >> 16) & (POLLERR | POLLHUP)) === 0)
      return undefined;
    return Object.assign(new Error("EPIPE: broken pipe, write"), {
      code: "EPIPE",
      errno: -32,
      syscall: "write",
    });
  };
}

/** @param {{ enableANSIColors: boolean }} bun @param {Outlet} stdout @param {Outlet} stderr */
export function wrapBunConsole(bun, stdout, stderr) {
  const coloured = bun.enableANSIColors;
  let groups = 0;
  /** Calls of Bun's that are under way. One may hold half a line while a custom inspect prints. */
  let open = 0;

  /** @param {string} name @param {(args: unknown[]) => boolean | undefined} handled */
  function wrap(name, handled) {
    const native = Reflect.get(console, name);
    // What the program has put there is the program's.
    if (!`${native}`.includes("[native code]")) return;
    const method = (/** @type {unknown[]} */ ...args) => {
      if (handled(args)) return undefined;
      stdout.output.flush();
      // A tail call, so that a trace has no frame of ours.
      if (name === "trace") return native.apply(console, args);
      open++;
      try {
        return native.apply(console, args);
      } finally {
        open--;
      }
    };
    Reflect.set(console, name, Object.defineProperty(method, "name", { value: name }));
  }

  for (const [outlet, { printers, others }, fd] of /** @type {const} */ ([
    [stdout, TO_STDOUT, 1],
    [stderr, TO_STDERR, 2],
  ])) {
    if (outlet.output.isTerminal) continue;
    /** @type {ReturnType<typeof failureProbe> | undefined} */
    let probe;
    function lookFirst() {
      try {
        probe ??= failureProbe(fd);
      } catch {
        return undefined;
      }
      const error = probe();
      if (error) outlet.logFailed(error);
      return undefined;
    }
    /** @param {unknown[]} args */
    function print(args) {
      // In colour, Bun paints even a string on stderr.
      const text =
        groups > 0 || open > 0 || (coloured && fd === 2) ? undefined : certainText(args, coloured);
      if (text === undefined) return lookFirst();
      outlet.log(`${text}\n`);
      return true;
    }
    for (const name of printers) wrap(name, print);
    for (const name of others) wrap(name, lookFirst);
  }
  for (const name of MAY_PRINT) wrap(name, () => false);
  for (const [name, step] of Object.entries(GROUPS)) {
    wrap(name, () => {
      groups = Math.max(groups + step, 0);
      return false;
    });
  }
}
