// Writes random programs for the tests of register.
import { seeded } from "./lines.js";

const VALUES = [
  ...['""', '"text"', '"50%"', '"%s"', '"%d and %o"', '"a\\nb"', '"é🐢"', '"\\ud83d"', '"\\0"'],
  ...[
    "0",
    "-0",
    "1.5",
    "-7",
    "2 ** 53",
    "1e21",
    "NaN",
    "10n",
    "true",
    "null",
    "undefined",
    'Symbol("s")',
  ],
  ...[
    "[1, [2, [3, [4]]]]",
    "Array.from({ length: 30 }, (_, i) => i * 1000)",
    "{ a: { b: { c: { d: 1 } } } }",
  ],
  ...[
    'new Map([["k", { v: 1 }]])',
    "new Date(0)",
    "/x/g",
    "class A {}",
    'Object("boxed")',
    "counted",
    "loud",
  ],
];

const PRELUDE = `import { spawn, spawnSync } from "node:child_process";
import { Console } from "node:console";
import { once } from "node:events";
import { writeSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { isMainThread, Worker, workerData } from "node:worker_threads";
let inspections = 0;
const counted = { [Symbol.for("nodejs.util.inspect.custom")]: () => "call " + ++inspections };
const loud = { [Symbol.for("nodejs.util.inspect.custom")]() { console.log("inside"); return "loud"; } };
const turn = () => new Promise((done) => setTimeout(done, 1));
const child = (text) => [RUNTIME, [globalThis.Deno ? "eval" : "-e", "console.log('" + text + "')"]];
`;

/**
 * Returns a program that uses the console, the two streams, timers, signals, workers, children and
 * the ways to end. Its output is small, and it waits for all that it starts, so it is sound without
 * register.
 */
export function randomProgram(seed, runtime, steps = 40) {
  const random = seeded(seed);
  const { pick, int } = random;
  let serial = 0;
  const text = () => `"${serial++}${pick(["", " é", " 🐢", " %s"])}${pick(["\\n", "\\n", ""])}"`;
  const values = () =>
    Array.from({ length: int(0, 4) }, () => (int(0, 2) ? pick(VALUES) : text())).join(", ");
  const name = () => pick(["stdout", "stdout", "stderr"]);
  const stream = () => `process.${name()}`;
  const chunk = () =>
    pick([
      text,
      text,
      text,
      () => `Buffer.from(${text()})`,
      () => `new TextEncoder().encode(${text()})`,
      () => '""',
      () => '"6869", "hex"',
      () => '"é", "latin1"',
      () => `${text()}.repeat(300)`,
    ])();
  const guarded = (code) =>
    `try { ${code} } catch (error) { console.log(error.name, error.code); }`;

  const PRINTS = [
    () =>
      `console.${pick(["log", "log", "info", "debug", "warn", "error", "dirxml"])}(${values()});`,
    () => `console.log(${text()});`,
    () => `${stream()}.write(${chunk()});`,
  ];
  const print = () => guarded(pick(PRINTS)());
  const NOW = [
    print,
    print,
    print,
    () =>
      `console.${pick(['group("g")', "groupEnd()", "groupEnd()", "count()", 'assert(false, "no")', "table([{ a: 1 }])", "dir({ a: { b: 1 } }, { depth: 0 })"])};`,
    () => `${stream()}.write(${chunk()}, () => { ${print()} });`,
    () => `${pick(["process.nextTick", "queueMicrotask"])}(() => { ${print()} });`,
    () => `console.log(${stream()}.write(${text()}));`,
    () =>
      `{ const s = ${stream()}; s.cork(); s.write(${chunk()}); ${print()} s.write(${chunk()}); s.uncork(); }`,
    () =>
      guarded(
        `${stream()}.write(${pick(["1", "null", "{}", "new ArrayBuffer(2)", "Uint16Array.of(0x0a61)", '"a", "no such encoding"'])});`,
      ),
    () => `new Proxy(${stream()}, {}).write(${text()});`,
    () => `new Console(process.stdout, process.stderr).${pick(["log", "error"])}(${text()});`,
    () =>
      `{ const s = ${stream()}; console.log(s.fd, s.isTTY, s.constructor.name, s instanceof Writable, s.writable, s.listenerCount("error"), Object.keys(s).length); }`,
    () =>
      `{ const s = ${stream()}, { write } = s; s.write = function (c, ...rest) { return write.call(this, "<" + c + ">", ...rest); }; ${print()} s.write = write; }`,
    () =>
      `{ const { log } = console; console.log = (...all) => log("[", ...all); ${print()} console.log = log; }`,
    () => `{ const own = Object.getOwnPropertyDescriptor(process, "stdout"); let seen = "";
      const value = new Writable({ write(c, _, done) { seen += c; done(); } });
      console.log("before"); Object.defineProperty(process, "stdout", { value, configurable: true }); ${print()}
      Object.defineProperty(process, "stdout", own); console.log("captured", seen); }`,
    () => `globalThis.Deno?.${name()}.writeSync(Buffer.from(${text()}));`,
  ];
  const AWAITED = [
    () => "",
    () => `await new Promise((done) => ${stream()}.write(${chunk()}, done));`,
    () => `await pipeline(Readable.from([${text()}, ${text()}]), ${stream()}, { end: false });`,
    () =>
      `{ const source = Readable.from([${text()}, ${text()}]); source.pipe(${stream()}, { end: false }); await once(source, "end"); }`,
    () => `writeSync(${pick([1, 2])}, ${text()});`,
    () =>
      `await new Promise((done) => ${pick(["setTimeout", "setImmediate"])}(() => { ${print()} done(); })); ${print()}`,
    () => `if (!${stream()}.write(${text()})) console.log("asked to wait");`,
    // The timer keeps the program alive, which a signal handler does not.
    () => `if (process.platform !== "win32") await new Promise((done) => {
      const alive = setInterval(() => {}, 1000);
      process.once("SIGHUP", () => { ${print()} clearInterval(alive); done(); });
      process.kill(process.pid, "SIGHUP"); ${print()} });`,
  ];
  // Each starts a thread or a process, which is most of a run's time.
  const COSTLY = [
    () => `spawnSync(...child(${serial++}), { stdio: "inherit" });`,
    () => `await once(spawn(...child(${serial++}), { stdio: "inherit" }), "exit");`,
    () => `await once(new Worker(new URL(import.meta.url), { workerData: ${text()} }), "exit");`,
    () => `{ const worker = new Worker(new URL(import.meta.url), { workerData: ${text()}, stdout: true }); let seen = "";
      worker.stdout?.on("data", (c) => { seen += c; }); await once(worker, "exit"); await turn(); console.log({ seen }); }`,
  ];
  const ENDINGS = [
    () => "",
    () => `process.exit(${int(0, 3)});`,
    () => `process.exitCode = ${int(0, 3)};`,
    () => 'throw "the end";',
    () => 'Promise.reject("the end");',
    () => `process.on("uncaughtException", () => { ${print()} }); setTimeout(() => { throw 1; });`,
    () => `process.on("exit", () => { ${print()} process.exitCode = ${int(0, 3)}; });`,
    () => `process.once("beforeExit", () => { ${print()} });`,
    () => `process.removeAllListeners("exit"); ${print()}`,
    () =>
      `process.stdout.on("error", () => {}).end(${text()}); console.log("late"); await turn(); await turn();`,
    () => `${stream()}.write(${text()}, () => process.exit(4));`,
  ];

  const body = Array.from({ length: steps }, (_, i) => {
    if (i % 20 === 10) return `await turn(); ${pick(COSTLY)()} await turn();`;
    return int(0, 5) ? pick(NOW)() : `await turn(); ${pick(AWAITED)()}`;
  });
  return `${PRELUDE}const RUNTIME = ${JSON.stringify(runtime)};
if (isMainThread) {
${body.join("\n")}
await turn();
${print()}
${pick(ENDINGS)()}
} else {
console.log(workerData);
await turn();
process.stdout.write(workerData);
}
`;
}

/** The ways to respect backpressure. Each prints what `chunks()` yields, and resolves at its end. */
const PUMPS = [
  'for (const chunk of chunks()) if (!out.write(chunk)) await once(out, "drain");',
  'const source = Readable.from(chunks()); source.pipe(out, { end: false }); await once(source, "end");',
  "await pipeline(Readable.from(chunks()), out, { end: false });",
  "await pipeline(async function* () { yield* chunks(); }, out, { end: false });",
  "for (const chunk of chunks()) await new Promise((done) => out.write(chunk, done));",
  `let n = 0;
  for (const chunk of chunks()) {
    if (n++ % 4) console.log(chunk.slice(0, -1));
    else if (!out.write(chunk) && out.writableNeedDrain) await once(out, "drain");
  }`,
];

/** Each of these sets `stopped`, but only if the event loop turns. */
const STOPPERS = [
  "setTimeout(() => { stopped = true; }, 30);",
  "let ticks = 0; const timer = setInterval(() => { stopped ||= ++ticks === 3; }, 1); timer.unref();",
  'process.on("SIGINT", () => { stopped = true; }); process.kill(process.pid, "SIGINT");',
];

export const PUMP_COUNT = PUMPS.length;

/**
 * Returns a program that prints numbered lines until a timer or a signal handler stops it. It then
 * prints "end", and ends with status 7. Seeds in a row take the pumps in turn.
 */
export function randomPump(seed) {
  const { pick } = seeded(seed);
  // Windows cannot send a signal that is handled.
  const stopper = pick(process.platform === "win32" ? STOPPERS.slice(0, -1) : STOPPERS);
  return `import { once } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
const out = process.stdout;
let stopped = false;
function* chunks() {
  for (let n = 0; !stopped; n++) {
    if (n === 2) { ${stopper} }
    yield n + " " + "x".repeat(${pick([90, 5000, 70_000])}) + "\\n";
  }
}
${PUMPS[seed % PUMPS.length]}
console.log("end");
process.exitCode = 7;
`;
}
