// System calls that fail, through strace on the real runtimes and through a faulty libc.
// Needs Linux: strace and FFI
import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { checker, seeded, textOf } from "../support/lines.js";
import { needs } from "../support/needs.js";
import { BROKEN_PIPE, MiB, openPipe, openSockets, reading } from "../support/piped.js";
import { FFI_PORTS, WRITERS, withCountingClock } from "../support/ports.js";
import { NODE26, ROOT, scratch } from "../support/project.js";
import { everyNth, FULL, onePerRuntime } from "../support/sampling.js";
import { shell, until } from "../support/shell.js";

const text = textOf(3001);
const STRACE = needs("strace");
/** Deno's cache makes calls that differ from run to run, and a file size limit would apply to it. */
const env = { DENO_DIR: "/dev/null" };
const log = join(scratch(), "trace");
const strace = (call, ...more) => [
  "strace",
  "-f",
  "--seccomp-bpf",
  "-qq",
  "-o",
  log,
  `-etrace=${call}`,
  ...more,
];
const injected = () => readFileSync(log, "utf8").includes("INJECTED");

/** The runtimes make some of these calls for themselves: fail only those from set-up on. */
async function fromSetUp(argv, call, pattern, search = "findIndex") {
  await shell('"$@" --engine=zero-copy | head -1', [...strace(call), ...argv], { env });
  const lines = readFileSync(log, "utf8")
    .split("\n")
    .filter((line) => line.includes(`${call}(`));
  const ours = lines.findLast((line) => pattern.test(line));
  const thread = lines.filter((line) => line.split(" ")[0] === ours.split(" ")[0]);
  return `when=${thread[search]((line) => pattern.test(line)) + 1}+`;
}

for (const [turn, { name, argv: plain }] of onePerRuntime(FFI_PORTS, 1).entries()) {
  const argv = withCountingClock(plain);
  t.test(`${name}: auto goes on in silence`, STRACE, async (t) => {
    for (const given of everyNth(
      [
        "tee:error=ENOSYS",
        "tee:error=EPERM:when=30+",
        "tee:error=EINTR:when=3+2",
        "splice:error=EPERM",
        "splice:error=ENOMEM:when=3..4",
        async () =>
          `socketpair:error=ENOSYS:${await fromSetUp(argv, "socketpair", /AF_UNIX/, "findLastIndex")}`,
        async () => `fcntl:error=EPERM:${await fromSetUp(argv, "fcntl", /F_SETPIPE_SZ/)}`,
      ],
      3,
      turn,
    )) {
      const fault = typeof given === "string" ? given : await given();
      const writer = reading(
        t,
        [...strace(fault.split(":")[0], `-einject=${fault}`), ...argv],
        text,
        { env },
      );
      await until(async () => (await writer.take(16 * MiB)) && injected(), fault);
      const before = await writer.take(0);
      t.equal(await writer.take(20 * MiB), before + 20 * MiB, fault);
      await writer.untilBlocked();
      t.equal(writer.stderr(), "");
      await writer.leave();
    }
  });

  t.test(
    `${name}: on a socket too, and the socket's own errors are reported`,
    STRACE,
    async (t) => {
      for (const fault of [
        "error=EINVAL:when=12+",
        "error=EINTR:when=9+2",
        "error=ECONNRESET:when=12",
      ]) {
        const traced = [...strace("splice", `-einject=splice:${fault}`), ...argv];
        const writer = reading(t, traced, text, { ends: openSockets() });
        const reset = fault.includes("ECONNRESET");
        t.equal((await writer.take(30 * MiB)) === 30 * MiB, !reset, fault);
        t.ok(injected());
        if (reset) await writer.ended;
        t.equal(writer.stderr(), reset ? "yes: standard output: Connection reset by peer\n" : "");
        await writer.leave();
      }
    },
  );

  t.test(
    `${name}: an EPIPE that came with no signal is followed by a plain write`,
    STRACE,
    async (t) => {
      const traced = [...strace("tee,write", "-einject=tee:error=EPIPE:when=12+"), ...argv];
      await shell('"$@" --engine=zero-copy | cat >/dev/null', traced);
      t.match(readFileSync(log, "utf8"), /INJECTED.*write\(1, "y\\n", 2/s);
    },
  );

  t.test(`${name}: zero-copy by name is never silent`, STRACE, async (t) => {
    const named = [...argv, "--engine=zero-copy"];
    const never = reading(t, [...strace("tee", "-einject=tee:error=ENOSYS"), ...named], text);
    t.equal(await never.take(1), 0);
    t.strictSame(await never.leave(), {
      status: 1,
      stderr: "yes: cannot use the zero-copy engine: tee: Function not implemented\n",
    });

    const later = reading(
      t,
      [...strace("tee", "-einject=tee:error=EPERM:when=15+"), ...named],
      text,
    );
    t.equal(await later.take(80 * MiB), 80 * MiB);
    t.match((await later.leave()).stderr, "zero-copy stopped (tee: Operation not permitted)");
  });

  t.test(`${name}: no descriptors left for set-up`, needs("prlimit"), async (t) => {
    const writer = reading(t, [...argv, "--explain"], text);
    await writer.untilBlocked();
    await shell('prlimit --pid "$1" --nofile=3:3', [writer.pid]);
    await writer.takeUntil(/no zero-copy/);
    const before = await writer.take(0);
    t.equal(await writer.take(MiB), before + MiB);
    t.match(writer.stderr(), "no zero-copy");
  });
}

t.test("a failed or interrupted write, in mid-stream", STRACE, async (t) => {
  const plain = WRITERS.filter((writer) => writer.engine !== "zero-copy");
  for (const { name, argv } of onePerRuntime(plain, 5)) {
    const file = join(scratch(), "out");
    // Room for three of Bun's blocks. Deno's writes are so small that as much would be slow to trace.
    const reached = name.startsWith("deno") && !FULL ? 3000 : 20_000;
    // strace counts calls by thread, and a busy machine spreads the writes over a whole pool of them.
    const neverReached = 500_000;
    for (const [fault, ending] of [
      ["EIO:when=3+", { status: 1, stderr: "yes: standard output: Input/output error\n" }],
      ["EDQUOT:when=3+", { status: 1, stderr: "yes: standard output: Disk quota exceeded\n" }],
      // Injected, these two come without their signals.
      ["EPIPE:when=3+", BROKEN_PIPE],
      ["EFBIG:when=3+", { status: 1, stderr: "yes: standard output: File too large\n" }],
      ["EINTR:when=2+2", { status: "SIGXFSZ", stderr: "" }],
    ]) {
      const traced = [
        ...strace("write", "-P", file, `-einject=write:error=${fault}`),
        ...argv,
        text,
      ];
      const KiB = ending.status === "SIGXFSZ" ? reached : neverReached;
      const { status, stderr } = await shell(`ulimit -f ${KiB}; exec "$@" >"$OUT"`, traced, {
        env: { ...env, OUT: file },
      });
      t.strictSame({ status, stderr }, ending, `${name}: ${fault}`);
      t.ok(checker(text)(readFileSync(file)) > 0);
    }
  }
});

t.test("any call of the zero-copy path may fail, be interrupted or come up short", async (t) => {
  const port = join(ROOT, "test/fixtures/faulty-zero-copy.js");
  for (let seed = 0; seed < (FULL ? 100 : 12); seed++) {
    const lineBytes = seeded(seed).pick([1, 7, 3001, 4097, 20_001, 32_768, 32_769, 100_001]);
    const [destination, open] = [
      ["pipe", openPipe],
      ["socket", openSockets],
      ["pipe", openPipe],
      ["socket", CHANNELS.tcp],
    ][seed % 4];
    const options = { ends: await open(), nonBlocking: destination === "socket" && seed % 3 === 0 };
    const writer = reading(t, [NODE26, port, `${seed}`, destination], textOf(lineBytes), options);
    t.equal(await writer.take(12 * MiB), 12 * MiB, `seed ${seed}, lines of ${lineBytes}`);
    t.equal(writer.stderr(), "");
    await writer.close();
  }
});
