// Programs in which output that was held by surprise would be lost, on the real runtimes.
import t from "tap";
import { LIBRARY, program, RUNTIMES } from "../support/library.js";
import { run, stallsThen } from "../support/portable.js";
import { everyNth } from "../support/sampling.js";

const PRINT = "for (let i = 0; i < 1000; i++) stdout.line(i);";
const PRINTED = Array.from({ length: 1000 }, (_, i) => `${i}\n`).join("");
const work = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`;
/** Taken before any burst, so that the library cannot see the signal coming. */
const DIE = 'const die = process.kill.bind(process, process.pid, "SIGKILL");';

/** The worker prints, tells the main thread, and then does `then`. The main thread exits when told. */
const inThread = (then) => `import { isMainThread, Worker } from "node:worker_threads";
  import { workerData } from "node:worker_threads";
  if (isMainThread) {
    const printed = new Int32Array(new SharedArrayBuffer(4));
    new Worker(new URL(import.meta.url), { workerData: printed });
    setInterval(() => Atomics.load(printed, 0) && process.exit(), 5);
  } else { ${PRINT} Atomics.store(workerData, 0, 1); ${then} }`;

const IN_WEB_WORKER = `if (globalThis.Bun ? Bun.isMainThread : !globalThis.WorkerGlobalScope) {
    new Worker(import.meta.url, { type: "module" }).onmessage = () => process.exit();
  } else { ${PRINT} postMessage("printed"); self.close?.(); }`;

/** Imports the library while the clock and the timers are fakes that never move. */
const importUnderFakes = (code) =>
  program(
    `${DIE} const real = { now: Date.now, setTimeout };
    Date.now = function now() { return 0; }; globalThis.setTimeout = () => ({});
    const { stdout } = await import("${LIBRARY}");
    Date.now = real.now; globalThis.setTimeout = real.setTimeout; ${code}`,
    "",
  );

/** Kills the program once all that it printed has arrived. */
function killsWhenComplete(child) {
  let seen = "";
  child.stdout.on("data", (chunk) => {
    seen += chunk;
    if (seen === PRINTED) child.kill("SIGKILL");
  });
}

t.jobs = 2;
for (const [turn, { name, argv }] of RUNTIMES.entries()) {
  const allowed = [...argv, ...(name === "deno" ? ["--allow-all"] : [])];
  const cases = {
    "a line after a flush": [
      program(`${DIE} for (let i = 0; i < 50_000; i++) stdout.write(""); stdout.flush();
        stdout.write(${JSON.stringify(PRINTED)}); die(); ${work(5000)}`),
    ],
    "a worker that blocks, as an idle pool's does": [program(inThread(work(5000)))],
    "a handler of uncaught errors that prints and throws": [
      program(`process.on("uncaughtException", (error) => { ${PRINT} throw error; });
        setTimeout(() => { throw new Error("boom"); });`),
    ],
    "a slow line, after an import under fake timers": [
      importUnderFakes(`${PRINT} ${work(50)} stdout.write(""); die(); ${work(5000)}`),
    ],
    "going idle, after an import under fake timers": [
      importUnderFakes(`${PRINT} setTimeout(die, 30_000);`),
      killsWhenComplete,
    ],
    ...(name !== "deno" && {
      "a program that sends itself a signal, as signal-exit does": [
        program(`${PRINT} process.kill(process.pid, "SIGKILL"); ${work(5000)}`),
      ],
    }),
    ...(!name.startsWith("node") && { "a worker that closes itself": [program(IN_WEB_WORKER)] }),
  };
  t.test(name, async (t) => {
    // The two Nodes share the cases.
    for (const [what, [file, reader]] of everyNth(Object.entries(cases), turn < 2 ? 2 : 1, turn))
      t.ok((await run([...allowed, file], { reader })).stdout === PRINTED, what);
  });
}

t.test("Node without SharedArrayBuffer can still wait, and batch", async (t) => {
  // Touching process.stdout makes the pipe non-blocking, so the library has to sleep.
  const file = program(`process.stdout; for (let n = 0; n < 300; n++) ${PRINT}`);
  const argv = [...RUNTIMES[0].argv, "--enable-sharedarraybuffer-per-context", file];
  const { status, stdout } = await run(argv, { reader: stallsThen("resume") });
  t.strictSame([status, stdout === PRINTED.repeat(300)], [0, true]);
});

t.test("Deno prints no warning under --pending-deprecation", async (t) => {
  const { argv } = RUNTIMES.find(({ name }) => name === "deno");
  const file = program("for (let i = 0; i < 3000; i++) { stdout.line(i); stdout.flush(); }");
  const env = { NODE_OPTIONS: "--pending-deprecation" };
  const { status, stderr } = await run([...argv, file], { env });
  t.strictSame([status, stderr], [0, ""]);
});
