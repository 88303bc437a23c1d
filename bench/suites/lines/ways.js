// The ways to print a line, and the kinds of line. The planner loads this file, and so does
// writer.js on every runtime.

/** Each way loads only what it needs, so that no other way pays for that at start-up. */
const loadFs = () => process.getBuiltinModule("node:fs");
const loadStdout = async () => (await import("../../../shared/stdout/index.js")).stdout;

/** The name of the way that an experienced programmer would write without a library. */
export const BY_HAND = "joined by hand";
/** That way writes when it has joined this many characters, the size of a default pipe in bytes. */
const JOINED_CHARACTERS = 64 * 1024;

/** Joins lines into one string, and writes that with the runtime's own blocking call. */
function joinByHand() {
  const fs = globalThis.Deno ? undefined : loadFs();
  const encoder = new TextEncoder();
  let text = "";
  function flush() {
    const bytes = encoder.encode(text);
    text = "";
    for (let sent = 0; sent < bytes.length; )
      sent += fs ? fs.writeSync(1, bytes, sent) : Deno.stdout.writeSync(bytes.subarray(sent));
  }
  return {
    /** @param {string | number} value */
    line(value) {
      text += `${value}\n`;
      if (text.length >= JOINED_CHARACTERS) flush();
    },
    end: flush,
  };
}

/**
 * `kind` limits a way to one runtime, and `open` returns nothing if the runtime is too old for it.
 * A way that `batches` is given more lines, so that start-up does not hide its speed. A `tagged`
 * way is called with a template. If a way has a `batch`, all the printing is done inside that.
 * @type {Record<string, { kind?: string, batches?: boolean, tagged?: boolean, open: () => Promise<undefined
 *   | { line: (value: string | number) => unknown, end?: () => unknown, batch?: Function }> }>}
 */
export const WAYS = {
  "console.log": { open: async () => ({ line: (value) => console.log(value) }) },
  "console.log with register": {
    async open() {
      await import("../../../shared/stdout/register.js");
      return { line: (value) => console.log(value) };
    },
  },
  "process.stdout.write": {
    open: async () => ({ line: (value) => process.stdout.write(`${value}\n`) }),
  },
  "fs.writeSync": {
    kind: "node",
    async open() {
      const { writeSync } = loadFs();
      return { line: (value) => writeSync(1, `${value}\n`) };
    },
  },
  "Deno.stdout.writeSync": {
    kind: "deno",
    async open() {
      const encoder = new TextEncoder();
      return { line: (value) => Deno.stdout.writeSync(encoder.encode(`${value}\n`)) };
    },
  },
  FileSink: {
    kind: "bun",
    async open() {
      const sink = Bun.stdout.writer({ highWaterMark: 65_536 });
      return { line: (value) => sink.write(`${value}\n`), end: () => sink.flush() };
    },
  },
  "fs.Utf8Stream": {
    batches: true,
    async open() {
      const { Utf8Stream } = loadFs();
      if (!Utf8Stream) return undefined;
      const stream = new Utf8Stream({ fd: 1, sync: true, minLength: 8192 });
      return { line: (value) => stream.write(`${value}\n`), end: () => stream.flushSync() };
    },
  },
  [BY_HAND]: { batches: true, open: async () => joinByHand() },
  "yes-ports/stdout at once": { open: async () => ({ line: (await loadStdout()).line }) },
  "yes-ports/stdout": { batches: true, open: loadStdout },
  "yes-ports/stdout template": { batches: true, tagged: true, open: loadStdout },
};

/** These have several lengths, so that a short write can end at any place inside a character. */
const HERDS = Array.from({ length: 7 }, (_, i) => "🐢".repeat(i + 2));

const PARTS = ["bolt", "washer", "hinge", "bracket", "nut", "spring", "gasket"];
const PATHS = PARTS.map((part) => `/srv/warehouse/catalogue/fasteners/${part}/drawing.svg`);
const ADDRESSES = ["orders", "returns", "accounts", "dispatch", "purchasing"].map(
  (desk) => `${desk}.north-depot@warehouse.example.com`,
);

/**
 * `make` returns line number n, and `tag` prints the same line with a template. Printing `many`
 * lines takes the fastest way several times as long as its start-up. `onlyBatching` leaves out the
 * ways that make a system call for each line, except console.log: the call hides all else there.
 * @type {Record<string, { many: number, onlyBatching?: boolean, make: (n: number) => string | number,
 *   tag: (output: import("../../../shared/stdout/stdout.d.ts").Output, n: number) => void }>}
 */
export const WORKLOADS = {
  CSV: {
    many: 6e6,
    make: (n) => `${n},item ${n % 1000},${PARTS[n % 7]}`,
    tag: (output, n) => output.line`${n},item ${n % 1000},${PARTS[n % 7]}`,
  },
  numbers: { many: 6e6, make: (n) => n, tag: (output, n) => output.line`${n}` },
  JSON: {
    many: 4e6,
    make: (n) => `{"id":${n},"name":"crate","shelf":"upper left","ok":true}`,
    tag: (output, n) => output.line`{"id":${n},"name":"crate","shelf":"upper left","ok":true}`,
  },
  "non-ASCII text": {
    many: 4e6,
    make: (n) => `Größe ${n}: 日本語 ${HERDS[n % HERDS.length]}`,
    tag: (output, n) => output.line`Größe ${n}: 日本語 ${HERDS[n % HERDS.length]}`,
  },
  "long strings": {
    many: 2e6,
    onlyBatching: true,
    make: (n) => `${PATHS[n % 7]}\t${ADDRESSES[n % 5]}`,
    tag: (output, n) => output.line`${PATHS[n % 7]}\t${ADDRESSES[n % 5]}`,
  },
};

/** The names that results give to the workload that also reads, and to its usual way. */
export const FILTER = { condition: "filter", usual: "readline and console.log" };

/** The status with which writer.js exits when its runtime lacks the way. It is EX_UNAVAILABLE. */
export const UNAVAILABLE = 69;
