// Programs in which held output could be lost or overtaken, on the real runtimes.
import { renameSync } from "node:fs";
import { pathToFileURL } from "node:url";
import t from "tap";
import { LIBRARY, program, REGISTER, RUNTIMES, WARM_UP } from "../support/library.js";
import { run, stallsThen } from "../support/portable.js";
import { WINDOWS } from "../support/project.js";
import { everyNth } from "../support/sampling.js";

const PRINT = "for (let i = 0; i < 1000; i++) stdout.line(i);";
/** The last of these lines are held. */
const HOLD = `startBurst(stdout); ${PRINT}`;
const TRY_TO_HOLD = `startBurst(stdout, { mustStart: false }); ${PRINT}`;
const PRINTED = Array.from({ length: 1000 }, (_, i) => `${i}\n`).join("");
const work = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`;
const IMPORT_LATE = `const { stdout } = await import("${LIBRARY}"), { startBurst, isHolding } = await import("${WARM_UP}");`;

/** The worker prints and tells the main thread, which then exits. */
const IN_THREAD = `import { isMainThread, Worker, workerData } from "node:worker_threads";
  if (isMainThread) {
    const printed = new Int32Array(new SharedArrayBuffer(4));
    new Worker(new URL(import.meta.url), { workerData: printed });
    Atomics.wait(printed, 0, 0);
    process.exit();
  } else { ${TRY_TO_HOLD} Atomics.store(workerData, 0, 1); Atomics.notify(workerData, 0); ${work(5000)} }`;

const IN_WEB_WORKER = `if (globalThis.Bun ? Bun.isMainThread : !globalThis.WorkerGlobalScope) {
    new Worker(import.meta.url, { type: "module" }).onmessage = () => process.exit();
  } else { ${TRY_TO_HOLD} postMessage("printed"); self.close?.(); }`;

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
      "a worker that blocks, as an idle pool's does": [program(IN_THREAD)],
      "a handler of uncaught errors that prints and throws": [
        program(`process.on("uncaughtException", (error) => { ${TRY_TO_HOLD} throw error; });
          setTimeout(() => { startBurst(stdout); throw new Error("boom"); });`),
      ],
      "a long computation, after an import under fake timers": [
        program(
          `Date.now = function now() { return 0; }; globalThis.setTimeout = () => ({}); ${IMPORT_LATE} ${HOLD} for (;;);`,
          "",
        ),
        killsWhenComplete,
      ],
      "a program that sends itself a signal, as signal-exit does": [
        program(
          `const { kill, pid } = process; ${HOLD} kill.call(process, pid, "SIGKILL"); ${work(5000)}`,
        ),
      ],
      ...(name === "deno" && {
        "Deno.kill": [program(`${HOLD} Deno.kill(Deno.pid, "SIGKILL"); ${work(5000)}`)],
        "Deno.stdout.close": [program(`${HOLD} Deno.stdout.close();`)],
      }),
      ...(!name.startsWith("node") && { "a worker that closes itself": [program(IN_WEB_WORKER)] }),
    };
    for (const [what, [file, reader]] of shareOf(cases))
      t.ok((await run([...allowed, file], { reader })).stdout === PRINTED, what);
  });

  t.test(`${name}: nothing overtakes held lines`, async (t) => {
    // The children are not echo, which Windows lacks. They start slowly, so the flusher could hide a
    // missing flush. The program therefore also reports what it still held just after each call.
    const child = `[${JSON.stringify(process.execPath)}, "-e", "console.log('next')"]`;
    const viaNode = (start) => `${start}(${child}[0], ${child}.slice(1), { stdio: "inherit" })`;
    const writers = [
      'console.log("next")',
      'console.error("next")',
      'console.log("%s", "next")',
      'process.stdout.write("next\\n")',
      'process.stderr.write("next\\n")',
      viaNode("spawnSync"),
      `once(${viaNode("spawn")}, "exit")`,
      ...(name === "deno"
        ? [`new Deno.Command(${child}[0], { args: ${child}.slice(1) }).spawn().status`]
        : []),
      ...(name === "bun"
        ? [`bunSpawn(${child}, { stdout: "inherit" }).exited`, `$\`\${${child}}\`.then()`]
        : []),
    ];
    const code = `import { spawn, spawnSync } from "node:child_process"; import { once } from "node:events";
      import { fstatSync } from "node:fs"; ${name === "bun" ? 'import { $, spawn as bunSpawn } from "bun";' : ""}
      for (const write of [${writers.map((writer) => `() => ${writer}`)}]) {
        const due = fstatSync(1).size + ${PRINTED.length};
        ${HOLD}
        const result = write();
        if (fstatSync(1).size < due) process.exitCode = 9;
        await result;
      }`;
    const { status, stdout } = await run([...allowed, program(code)], { file: true });
    t.strictSame([status, stdout === `${PRINTED}next\n`.repeat(writers.length)], [0, true]);
  });

  if (name.startsWith("node")) continue;
  t.test(`${name}: nothing is held if the console was replaced before the import`, async (t) => {
    const code = `const { log } = console; console.log = (text) => log(text); ${IMPORT_LATE}
      ${TRY_TO_HOLD} console.log("holding: " + isHolding());`;
    t.ok((await run([...allowed, program(code, "")])).stdout === `${PRINTED}holding: false\n`);
  });
}

t.test("where Node cannot run the flusher, it can still wait for a slow reader", async (t) => {
  const file = program(
    `process.stdout._handle.setBlocking(${WINDOWS}); for (let n = 0; n < 30; n++) ${PRINT}`,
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
  const code = `import { test } from "bun:test"; test("prints", () => { ${TRY_TO_HOLD} });`;
  const named = program(code).replace(".mjs", ".test.mjs");
  renameSync(named.replace(".test.mjs", ".mjs"), named);
  for (const [file, env] of [
    [program(code), { NODE_ENV: undefined }],
    [named, { NODE_ENV: "development" }],
  ]) {
    const { status, stdout } = await run([...argv, "test", file], { env });
    t.strictSame([status, stdout.endsWith(`\n${PRINTED}`)], [0, true], file);
  }
});

t.test("the flusher prints no warning, and runs no preloaded module again", async (t) => {
  const preloaded = program(
    'if (!process.getBuiltinModule("node:worker_threads").isMainThread) process.getBuiltinModule("node:fs").writeSync(2, "again");',
    "",
  );
  for (const { name, argv, preload } of RUNTIMES) {
    const env = { NODE_OPTIONS: "--pending-deprecation" };
    const path = name === "bun" ? preloaded : pathToFileURL(preloaded);
    const { status, stderr } = await run([...argv, `${preload}=${path}`, program(HOLD)], { env });
    t.strictSame([status, stderr], [0, ""], name);
  }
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
