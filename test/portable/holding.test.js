// Programs in which output could be held, lost or overtaken, on the real runtimes.
import { readdirSync } from "node:fs";
import t from "tap";
import { LIBRARY, program, REGISTER, RUNTIMES, WARM_UP } from "../support/library.js";
import { run, stallsThen } from "../support/portable.js";
import { scratch, WINDOWS } from "../support/project.js";
import { everyNth } from "../support/sampling.js";

const PRINT = "for (let i = 0; i < 1000; i++) stdout.line(i);";
/** These lines are less than a batch, so all are held. */
const HOLD = `openBatch(stdout); ${PRINT}`;
const PRINTED = Array.from({ length: 1000 }, (_, i) => `${i}\n`).join("");
const BLOCK = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);";
const DIE = `process.kill(process.pid, "SIGKILL"); ${BLOCK}`;
const IMPORT_LATE = `const { stdout } = await import("${LIBRARY}"), { openBatch } = await import("${WARM_UP}");`;
/** A real timer keeps the program alive until its reader kills it. */
const FAKE_TIMERS = `setInterval(() => {}, 1e6); Date.now = function now() { return 0; };
  globalThis.setTimeout = globalThis.setImmediate = globalThis.queueMicrotask = process.nextTick = () => ({});`;

/** The worker prints and tells the main thread, which then exits. */
const IN_THREAD = `import { isMainThread, Worker, workerData } from "node:worker_threads";
  if (isMainThread) {
    const printed = new Int32Array(new SharedArrayBuffer(4));
    new Worker(new URL(import.meta.url), { workerData: printed });
    Atomics.wait(printed, 0, 0);
    process.exit();
  } else { ${HOLD} Atomics.store(workerData, 0, 1); Atomics.notify(workerData, 0); ${BLOCK} }`;

const IN_WEB_WORKER = `if (globalThis.Bun ? Bun.isMainThread : !globalThis.WorkerGlobalScope) {
    new Worker(import.meta.url, { type: "module" }).onmessage = () => process.exit();
  } else { ${HOLD} postMessage("printed"); self.close?.(); }`;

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
  /** The two Nodes share the cases. */
  const shareOf = (cases) => everyNth(Object.entries(cases), turn < 2 ? 2 : 1, turn);

  t.test(`${name}: nothing is lost`, async (t) => {
    const cases = {
      "a kill outside a batch": program(`${PRINT} ${DIE}`),
      "a kill just after a batch": program(`stdout.batch(() => { ${PRINT} }); ${DIE}`),
      "a kill in the next immediate": program(`${HOLD} setImmediate(() => { ${DIE} });`),
      "a kill in a timer that is due before any immediate": program(
        `setImmediate(() => { ${HOLD} setTimeout(() => { ${DIE} });
          for (const end = performance.now() + 3; performance.now() < end; ); });`,
      ),
      "fake timers from before the import": program(`${FAKE_TIMERS} ${IMPORT_LATE} ${HOLD}`, ""),
      "fake timers from after it": program(`${FAKE_TIMERS} ${HOLD}`),
      "a worker that blocks, as an idle pool's does": program(IN_THREAD),
      "a handler of uncaught errors that opens a batch and throws": program(
        `process.on("uncaughtException", (error) => { ${HOLD} throw error; });
        setTimeout(() => { throw new Error("boom"); });`,
      ),
      "closing the descriptor, and opening another": program(
        `import { closeSync, openSync } from "node:fs"; ${PRINT} closeSync(1); openSync(new URL(import.meta.url));`,
      ),
      ...(name === "deno" && {
        "a web stream into Deno.stdout": program(
          `${PRINT.replace("1000", "999")} await new Blob(["999\\n"]).stream().pipeTo(Deno.stdout.writable);`,
        ),
      }),
      ...(!name.startsWith("node") && { "a worker that closes itself": program(IN_WEB_WORKER) }),
    };
    for (const [what, file] of shareOf(cases)) {
      const reader = what.startsWith("fake") ? killsWhenComplete : undefined;
      t.ok((await run([...allowed, file], { reader })).stdout === PRINTED, what);
    }
  });

  t.test(`${name}: a log names every file that was made before a kill`, async (t) => {
    const folder = scratch();
    const code = `import { writeFileSync } from "node:fs";
      for (let i = 0; ; i++) {
        stdout.line\`making \${i}\`;
        if (i === 2500) { ${DIE} }
        if (i >= 2400) writeFileSync(${JSON.stringify(folder)} + "/" + i, "");
      }`;
    const { stdout } = await run([...allowed, program(code)], { file: true });
    const named = readdirSync(folder).filter((file) => stdout.includes(`making ${file}\n`));
    t.equal(named.length, 100);
  });

  t.test(`${name}: a batch holds lines, and nothing overtakes them`, async (t) => {
    const writers = [
      'console.log("next")',
      'console.error("next")',
      'console.log("%s", "next")',
      'process.stdout.write("next\\n")',
      'process.stderr.write("next\\n")',
      'stderr.line("next")',
      '[stdout.flush(), writeSync(1, "next\\n")]',
    ];
    const code = `import { fstatSync, writeSync } from "node:fs";
      for (const write of [${writers.map((writer) => `() => ${writer}`)}]) stdout.batch(() => {
        const { size } = fstatSync(1);
        ${PRINT}
        if (fstatSync(1).size > size) process.exitCode = 9;
        write();
      });`;
    const { status, stdout } = await run([...allowed, program(code)], { file: true });
    t.strictSame([status, stdout === `${PRINTED}next\n`.repeat(writers.length)], [0, true]);
  });

  t.test(`${name}: an await that never settles ends as it does with console.log`, async (t) => {
    const NEVER = "await new Promise(() => {});";
    const [plain, batched] = await Promise.all(
      [program(`console.log(1); ${NEVER}`, ""), program(`${HOLD} ${NEVER}`)].map((file) =>
        run([...argv, file]),
      ),
    );
    t.strictSame([batched.status, batched.stdout === PRINTED], [plain.status, true]);
  });

  t.test(`${name}: a batch in a beforeExit listener does not bring that event back`, async (t) => {
    const code = `let calls = 0;
      process.on("beforeExit", () => calls++ < 9 && stdout.batch(async () => stdout.line(calls)));`;
    t.match(await run([...argv, program(code)]), { status: 0, stdout: /^1\n$/ });
  });

  if (name.startsWith("node")) continue;
  t.test(`${name}: nothing is held if the console was replaced before the import`, async (t) => {
    const code = `const { log } = console; console.log = (text) => log(text); ${IMPORT_LATE}
      ${HOLD} console.log("next");`;
    t.ok((await run([...allowed, program(code, "")])).stdout === `${PRINTED}next\n`);
  });
}

t.test("Node with no SharedArrayBuffer or no permissions still waits for a reader", async (t) => {
  const file = program(
    `process.stdout._handle.setBlocking(${WINDOWS}); for (let n = 0; n < 30; n++) { if (n === 15) openBatch(stdout); ${PRINT} }`,
  );
  for (const argv of [
    [...RUNTIMES[0].argv, "--enable-sharedarraybuffer-per-context"],
    [...RUNTIMES[1].argv, "--permission", "--allow-fs-read=*"],
  ]) {
    const { status, stdout, stderr } = await run([...argv, file], { reader: stallsThen("resume") });
    t.strictSame([status, stderr, stdout === PRINTED.repeat(30)], [0, "", true], argv[1]);
  }
});

t.test("bun test, which ends with no exit event, loses nothing", async (t) => {
  const { argv } = RUNTIMES.find(({ name }) => name === "bun");
  const code = `import { test } from "bun:test"; test("prints", () => stdout.batch(async () => { ${PRINT} }));`;
  const { status, stdout } = await run([...argv, "test", "--timeout=600000", program(code)]);
  t.strictSame([status, stdout.endsWith(`\n${PRINTED}`)], [0, true]);
});

t.test(
  "on Deno, a program that prints after closing stdout fails, as it does without register",
  async (t) => {
    const { argv } = RUNTIMES.find(({ name }) => name === "deno");
    for (const close of [
      "Deno.stdout.close();",
      "await new Blob([]).stream().pipeTo(Deno.stdout.writable);",
    ]) {
      const file = program(`${close} console.log("lost");`, `import "${REGISTER}";`);
      t.match(
        await run([...argv, file]),
        { status: 1, stdout: /^$/, stderr: /BadResource/ },
        close,
      );
    }
  },
);
