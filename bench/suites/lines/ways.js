// The ways to print a line, and the kinds of line. Loaded on every runtime, and by the planner.

/** A way's own `open` loads what it needs, so that no other pays for that at start-up. */
const loadFs = () => process.getBuiltinModule("node:fs");

/**
 * `open` gives nothing if this runtime lacks the way. Those that batch get more lines, so that
 * start-up does not hide their speed.
 * @type {Record<string, { kind?: string, batches?: boolean, tagged?: boolean, open: () => Promise<undefined
 *   | { line: (value: string | number) => unknown, end?: () => unknown }> }>}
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
  "yes-ports/stdout": {
    batches: true,
    open: async () => (await import("../../../shared/stdout/index.js")).stdout,
  },
  "yes-ports/stdout template": {
    batches: true,
    tagged: true,
    open: async () => (await import("../../../shared/stdout/index.js")).stdout,
  },
};

/** Of several lengths, so that a short write ends at every place in a character. */
const HERDS = Array.from({ length: 7 }, (_, i) => "🐢".repeat(i + 2));

const PARTS = ["bolt", "washer", "hinge", "bracket", "nut", "spring", "gasket"];

/**
 * `many` lines take the fastest way several times as long as its start-up. `tag` prints what `make` gives.
 * @type {Record<string, { many: number, make: (n: number) => string | number,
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
};

/** The writer's status when its runtime lacks the way: EX_UNAVAILABLE. */
export const UNAVAILABLE = 69;
