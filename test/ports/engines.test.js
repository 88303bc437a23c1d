// Which engine runs, what --explain says of it, and what auto leaves alone.
// Needs Linux: FFI and /proc
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { availableParallelism } from "node:os";
import t from "tap";
import { system } from "../../bench/process/system/index.js";
import { textOf } from "../support/lines.js";
import { needs } from "../support/needs.js";
import { MiB, QUIET_DEATH, reading } from "../support/piped.js";
import { FFI_PORTS, PORTS, withCountingClock } from "../support/ports.js";
import { isStopped } from "../support/processes.js";
import { everyNth, onePerRuntime } from "../support/sampling.js";
import { shell, until } from "../support/shell.js";

const pipesOf = (pid) =>
  readdirSync(`/proc/${pid}/fd`).filter((fd) =>
    /^(pipe|socket)/.test(readlinkSync(`/proc/${pid}/fd/${fd}`)),
  ).length;

const firstCore = () =>
  /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];

t.jobs = 2;
for (const [turn, { name, ffi, argv }] of FFI_PORTS.entries()) {
  t.test(name, async (t) => {
    for (const lineBytes of everyNth([2, 7, 3001, 32_769, 100_001], 4, turn)) {
      const writer = reading(t, [...withCountingClock(argv), "--explain"], textOf(lineBytes));
      await writer.takeUntil(/engine: zero-copy/);
      t.match(writer.stderr(), `engine: zero-copy (tee through ${ffi}): the reader took 4 MiB`);
      const before = await writer.take(0);
      t.equal(
        await writer.take(70 * MiB),
        before + 70 * MiB,
        `exact across the change, lines of ${lineBytes}`,
      );
      t.equal(writer.capacity(), MiB);
      t.notOk(writer.isNonBlocking());
      t.equal((await writer.leave()).status, "SIGPIPE");
    }
  });
}

for (const { name, argv } of onePerRuntime(FFI_PORTS, 0)) {
  t.test(name, async (t) => {
    await t.test("a slow reader", async (t) => {
      const writer = reading(t, argv, "abcdef");
      await writer.take(MiB);
      await writer.untilBlocked();
      const descriptors = pipesOf(writer.pid);
      await writer.takeSlowly(70);
      await writer.untilBlocked();
      t.equal(writer.capacity(), 65536, "the pipe has not grown");
      t.equal(pipesOf(writer.pid), descriptors, "nothing is set up");
    });

    await t.test("a fast reader that stalls", async (t) => {
      const writer = reading(t, withCountingClock(argv), "abcdef");
      await writer.untilBlocked();
      const descriptors = pipesOf(writer.pid);
      await writer.take(80 * MiB);
      await writer.untilBlocked();
      t.equal(pipesOf(writer.pid), descriptors + 1, "only the source stays open");
      t.ok((await writer.stalledCpu()) < 0.1, "no CPU while stalled");
      t.ok(writer.held() <= 8 * MiB, "the backlog is as documented");
      t.strictSame(await writer.leave(), QUIET_DEATH);
    });

    await t.test("a brief reader", async (t) => {
      const writer = reading(t, withCountingClock(argv), "abcdef");
      await writer.take(50 * MiB);
      t.equal(writer.capacity(), 65536);
      await writer.untilBlocked();
      t.ok(writer.held() <= MiB / 2, "the backlog is as documented");
    });

    await t.test("a reader that shrinks the pipe", async (t) => {
      const writer = reading(t, [...argv, "--engine=zero-copy"], textOf(3001));
      await writer.take(20 * MiB);
      process.kill(writer.pid, "SIGSTOP");
      await until(() => isStopped(writer.pid), "the writer to stop");
      await writer.take(writer.held());
      t.equal(writer.resize(4096), 4096);
      process.kill(writer.pid, "SIGCONT");
      const before = await writer.take(0);
      t.equal(await writer.take(20 * MiB), before + 20 * MiB);
    });

    await t.test("readers that splice, and flat memory", needs("pv"), async (t) => {
      const writer = reading(
        t,
        ["bash", "-c", '"$@" | pv -q | pv -q', "-", ...argv, "--engine=zero-copy"],
        textOf(3001),
      );
      await writer.take(200 * MiB);
      const pids = system
        .processes()
        .filter(({ group }) => group === writer.pid)
        .map(({ pid }) => pid);
      const early = system.memoryOf(pids).now;
      t.equal(await writer.take(1000 * MiB), 1200 * MiB);
      t.ok(system.memoryOf(pids).now - early < 25 * MiB);
    });
  });
}

t.test("FFI is not loaded for a reader that has not proved fast", async (t) => {
  const { argv } = PORTS.find(({ ffi }) => ffi === "koffi");
  const writer = reading(t, withCountingClock(argv), "abcdef");
  const loaded = () => readFileSync(`/proc/${writer.pid}/maps`, "utf8").includes("koffi");
  await writer.untilBlocked();
  t.notOk(loaded());
  await writer.take(80 * MiB);
  t.ok(loaded());
});

t.test("Node's permission model is named as the cause", async (t) => {
  const [node, , port] = PORTS.find(({ ffi }) => ffi === "node:ffi").argv;
  const argv = [node, "--permission", "--allow-fs-read=*", port];
  t.match((await shell('"$@" --explain | head -1', argv)).stderr, "Node needs --allow-ffi");
});

const REASONS = {
  "node without FFI": "no node:ffi, and koffi",
  "deno without FFI": "Deno needs --allow-ffi",
};
for (const { name, argv } of PORTS.filter(({ ffi }) => !ffi)) {
  t.test(name, async (t) => {
    const explained = await shell('"$@" --explain | head -1', argv);
    t.match(explained.stderr, /engine: sync .*: no zero-copy/);
    t.match(explained.stderr, REASONS[name]);
    t.match(explained.stderr, "block: 8192 bytes: ");

    const named = reading(t, [...argv, "--engine=zero-copy"], "y");
    t.equal(await named.take(1), 0, "a named engine never falls back");
    t.match(await named.leave(), { status: 1, stderr: REASONS[name] });

    const fast = reading(t, withCountingClock(argv), "abcdef");
    t.equal(await fast.take(100 * MiB), 100 * MiB);
    t.strictSame(await fast.leave(), QUIET_DEATH);
  });
}

t.test("Deno.stdout.write gets a larger pipe, for a fast reader only", async (t) => {
  const { argv } = PORTS.find(({ name }) => name === "deno with FFI");
  const writer = reading(t, [...argv, "--engine=native"], "abcdef");
  await writer.takeSlowly(70);
  t.equal(writer.capacity(), 65536);
  const fast = reading(t, [...withCountingClock(argv), "--engine=native"], "abcdef");
  await fast.take(80 * MiB);
  t.equal(fast.capacity(), MiB);
});

t.test("plain writes into a pipe keep to one block size", needs("taskset"), async (t) => {
  for (const { name, argv } of onePerRuntime(PORTS, 0)) {
    const pinned = ["taskset", "--cpu-list", firstCore(), ...argv];
    for (const [command, size] of [
      [argv, availableParallelism() > 1 ? 8192 : 65536],
      [pinned, 65536],
    ]) {
      const { stderr } = await shell(
        '"$@" --engine=sync --explain | head -c 30M >/dev/null',
        command,
      );
      t.strictSame(stderr.match(/block: \d+/g), [`block: ${size}`], name);
    }
  }
});

t.test("--explain names each primitive, and leaves a shared stderr blocking", async (t) => {
  const primitives = { node: "Readable", deno: "Deno.stdout.write", bun: "Bun.write" };
  for (const { name, argv } of onePerRuntime(PORTS, 0)) {
    const { stderr } = await shell('"$@" --engine native --explain | head -1', argv);
    t.match(stderr, `engine: native (${primitives[name.split(" ")[0]]})`);
    const { stdout } = await shell(
      '{ "$@" --explain --nonsense 2>&1; grep flags /proc/self/fdinfo/1; } | tail -1',
      argv,
    );
    t.equal(Number.parseInt(stdout.slice(6), 8) & 0o4000, 0);
    t.equal(
      (await shell('"$@" --explain 2>/dev/full | head -1', argv)).stdout,
      "y\n",
      "a dead stderr is no obstacle",
    );
  }
});
