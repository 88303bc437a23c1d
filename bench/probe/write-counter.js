// Preloaded into the program under test. It counts the bytes offered to the stdout APIs that can
// queue, and the turns of the event loop, and keeps the counts in a file for the probe to read.
import { openSync, writeSync } from "node:fs";
import { format } from "node:util";

const REPORT_MS = 5;
const { Deno, Bun } = globalThis;
const file = openSync(String(process.env.YES_PORTS_COUNTS), "r+");

let offered = 0;
/** The bytes of the call that is still going on. A program that blocks sleeps inside that call. */
let inCall = 0;
let largest = 0;
let turns = 0;
let reported = 0;
/** @type {object | undefined} The owner of the call that is going on. One API is often built on
 * another, and the bytes must count once. */
let outer;

function report() {
  reported = performance.now();
  const counts = new Uint8Array(Float64Array.of(offered, largest, turns, inCall).buffer);
  writeSync(file, counts, 0, counts.length, 0);
}

/** @param {unknown} data @param {unknown} [encoding] */
const lengthOf = (data, encoding) =>
  typeof data === "string"
    ? Buffer.byteLength(
        data,
        typeof encoding === "string" ? /** @type {BufferEncoding} */ (encoding) : "utf8",
      )
    : Number(Object(data).byteLength ?? 0);

/**
 * @param {object} owner
 * @param {string} method
 * @param {(...args: unknown[]) => number} count
 * @param {(result: unknown, bytes: number) => unknown} [after]
 */
function watch(owner, method, count, after = (result) => result) {
  const original = Reflect.get(owner, method);
  /** @this {unknown} @param {unknown[]} args */
  function value(...args) {
    const bytes = count(...args);
    if (outer === console && bytes > inCall) {
      // console.log has counted too little, and the write that it makes gives the true size.
      offered += bytes - inCall;
      inCall = bytes;
      largest = Math.max(largest, bytes);
    }
    if (outer) return original.apply(this, args);
    offered += bytes;
    inCall = bytes;
    // The largest write so far is always reported, because it is the likeliest to fill the pipe.
    const isReported = bytes > largest || performance.now() - reported > REPORT_MS;
    largest = Math.max(largest, bytes);
    if (isReported) report();
    outer = owner;
    try {
      return after(original.apply(this, args), bytes);
    } finally {
      outer = undefined;
      inCall = 0;
      if (isReported) report();
    }
  }
  Object.defineProperty(owner, method, { value, writable: true });
}

// The runtimes print objects each in their own way. Counting only what is certain, the count can
// be too low but never too high, so it never shows a loss that did not happen.
watch(console, "log", (...args) => {
  const simple = args.every(
    (arg) => typeof arg === "number" || (typeof arg === "string" && !arg.includes("%")),
  );
  return simple ? lengthOf(format(...args)) + 1 : 1;
});

// Merely touching process.stdout changes the descriptor, so wait until the program does.
let watching = false;
/** @param {NodeJS.WriteStream} stdout */
function watched(stdout) {
  if (!watching) watch(stdout, "write", lengthOf);
  watching = true;
  return stdout;
}

if (Bun) {
  // On Bun, asking for the property's getter would touch it too.
  globalThis.process = new Proxy(process, {
    get(target, key) {
      const value = Reflect.get(target, key);
      if (key === "stdout") return watched(value);
      return typeof value === "function" ? Object.assign(value.bind(target), value) : value;
    },
    set: (target, key, value) => Reflect.set(target, key, value),
  });
  watch(Bun, "write", (target, data) => (target === Bun.stdout ? lengthOf(data) : 0));
  const { writer } = Bun.stdout;
  Object.defineProperty(Bun.stdout, "writer", {
    value(/** @type {{}} */ options) {
      const sink = writer.call(Bun.stdout, options);
      watch(sink, "write", lengthOf);
      return sink;
    },
  });
} else {
  const { get } = Object.getOwnPropertyDescriptor(process, "stdout") ?? {};
  Object.defineProperty(process, "stdout", { get: () => watched(get?.call(process)) });
}

if (Deno) {
  // What a short write leaves over will be offered again.
  watch(Deno.stdout, "write", lengthOf, (pending, bytes) =>
    /** @type {Promise<number>} */ (pending).then((count) => {
      offered -= bytes - count;
      return count;
    }),
  );
  globalThis.addEventListener("unload", report);
}

process.on("exit", report);
setInterval(() => {
  turns++;
  report();
}, REPORT_MS).unref();
