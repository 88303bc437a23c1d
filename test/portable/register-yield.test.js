// Under register, a program that respects backpressure still gets its timers and signal handlers.
// PROGRAMS=60 runs it long, from the seed in FIRST_SEED.
import t from "tap";
import { command, FINISH, program, REGISTER, RUNTIMES } from "../support/library.js";
import { leavesAfter, run } from "../support/portable.js";
import { PUMP_COUNT, randomPump } from "../support/random-program.js";
import { everyNth, FULL } from "../support/sampling.js";

const count = Number(process.env.PROGRAMS ?? (FULL ? 3 : 1) * PUMP_COUNT);
const first = Number(process.env.FIRST_SEED ?? 0);

function readsSlowly({ stdout }) {
  stdout.on("data", () => {
    stdout.pause();
    setTimeout(() => stdout.resume(), 20);
  });
}

t.jobs = 2;
for (const [turn, runtime] of RUNTIMES.entries()) {
  const start = (code, module, options) =>
    run(command(runtime, program(code, ""), module), options);
  const seeds = Array.from({ length: count }, (_, i) => first + turn * count + i);

  t.test(`${runtime.name}: a slow reader`, async (t) => {
    // The two Nodes share the programs.
    for (const seed of everyNth(seeds, turn < 2 ? 2 : 1, turn)) {
      const reader = readsSlowly;
      const { status, stdout, stderr } = await start(randomPump(seed), REGISTER, { reader });
      const lines = stdout.split("\n");
      const ending = lines.splice(-2).map((line) => line.slice(0, 20));
      const isWhole = lines.every((line, n) => line === `${n}${lines[0].slice(1)}`);
      t.strictSame([status, stderr, ending, isWhole], [7, "", ["end", ""], true], `seed ${seed}`);
    }
  });

  t.test(`${runtime.name}: many senders that each wait cause no warning`, async (t) => {
    // By this clock each write takes long enough for a turn to be due.
    const code = `let time = 0; Date.now = () => (time += 10); process.uptime = () => Date.now() / 1000;
      await import("${REGISTER}");
      const out = process.stdout;
      const send = () => new Promise((done) => out.write("x".repeat(500)) ? done() : out.once("drain", done));
      const sends = Array.from({ length: 99 }, send), waiting = out.listenerCount("drain");
      await Promise.all(sends);
      console.error(waiting > 10, out.getMaxListeners());`;
    t.match(await start(code), { status: 0, stderr: /^true 10\n$/ });
  });

  t.test(`${runtime.name}: drain comes under fake timers`, async (t) => {
    const code = `let time = 0; Date.now = () => (time += 10); process.uptime = () => Date.now() / 1000;
      await import("${REGISTER}");
      const timers = process.getBuiltinModule("node:timers"), out = process.stdout;
      for (const name of ["setTimeout", "setImmediate"]) timers[name] = globalThis[name] = () => {};
      while (out.write("x".repeat(500)));
      out.once("drain", () => console.error("drained"));`;
    t.match(await start(code), { status: 0, stderr: /^drained\n$/ });
  });

  t.test(`${runtime.name}: register/finish, after the reader has left`, async (t) => {
    for (const seed of everyNth(seeds, 2, turn)) {
      const reader = leavesAfter(1);
      const { status, stderr } = await start(randomPump(seed), FINISH, { reader });
      t.strictSame([status, stderr], [7, ""], `seed ${seed}`);
    }
  });

  t.test(
    `${runtime.name}: callbacks keep their order, and a file is never waited for`,
    async (t) => {
      const code = `let [written, called, refusals] = [0, 0, 0];
      while (written < 1000) {
        const n = written++;
        if (!process.stdout.write("x".repeat(2000), () => { if (n === called) called++; })) refusals++;
      }
      process.on("exit", () => { process.exitCode = called !== written ? 1 : refusals > 0 ? 7 : 0; });`;
      t.equal((await start(code, REGISTER, { reader: readsSlowly })).status, 7);
      t.equal((await start(code, REGISTER, { file: true })).status, 0);
    },
  );
}
