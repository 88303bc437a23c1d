// The conformance suite for pipes: every runtime, with and without FFI, under every engine.
// Needs Linux: FFI for non-blocking and resized pipes
import t from "tap";
import { textOf } from "../support/lines.js";
import { MiB, QUIET_DEATH, reading } from "../support/piped.js";
import { WRITERS } from "../support/ports.js";
import { isStopped } from "../support/processes.js";
import { oneOf, onePerRuntime } from "../support/sampling.js";
import { until } from "../support/shell.js";

/** A spinning writer uses all of a core; a busy test machine must not fail a sleeping one. */
const IDLE = 0.1;

t.jobs = 2;
for (const [i, { name, argv }] of WRITERS.entries()) {
  t.test(name, async (t) => {
    for (const lineBytes of oneOf([7, 3001, 100_001], i)) {
      const writer = reading(t, argv, textOf(lineBytes));
      t.equal(await writer.take(24 * MiB), 24 * MiB, `exact lines of ${lineBytes} bytes`);
      t.notOk(writer.isNonBlocking(), "the pipe is still blocking");
      t.strictSame(await writer.leave(), QUIET_DEATH, "dies of SIGPIPE");
    }
  });
}

for (const { name, argv } of onePerRuntime(WRITERS, 0)) {
  t.test(`${name}: a pipe of one slot, read in odd pieces`, async (t) => {
    const writer = reading(t, argv, textOf(3001), { capacity: 4096 });
    t.equal(await writer.take(3 * MiB, 1021), 3 * MiB);
  });
}

/** Each runtime's own calls have their own ways to go wrong on EAGAIN. */
const ownCalls = ({ port, engine }) =>
  (engine === "native" && port.ffi !== "koffi") || (engine === "sync" && !port.ffi);

for (const { name, argv } of onePerRuntime(WRITERS, 1, ownCalls)) {
  t.test(`${name}: a non-blocking pipe whose reader stalls`, async (t) => {
    const writer = reading(t, argv, "abcdef", { nonBlocking: true });
    t.ok((await writer.stalledCpu()) < IDLE, "no CPU while stalled");
    for (let i = 1; i <= 4; i++) {
      t.equal(await writer.take(3 * MiB + 1), i * (3 * MiB + 1));
      await writer.untilBlocked();
    }
    t.ok(writer.isNonBlocking(), "the pipe is still non-blocking");
    t.strictSame(await writer.leave(), QUIET_DEATH);
  });
}

for (const { name, argv } of onePerRuntime(WRITERS, 2, ownCalls)) {
  // The first two lie on each side of the size of Deno's buffer.
  for (const lineBytes of /^deno.*(without|native)/.test(name) ? [1024, 1025, 3001] : [3001]) {
    t.test(`${name}: a pipe made non-blocking in mid-stream, lines of ${lineBytes}`, async (t) => {
      const writer = reading(t, argv, textOf(lineBytes));
      await writer.take(MiB);
      writer.setNonBlocking();
      // Node's stream and the others may be inside a write that began as a blocking one.
      for (let i = 0; i < 4; i++) {
        await writer.take(MiB);
        await writer.untilBlocked();
      }
      t.equal(await writer.take(9 * MiB), 14 * MiB);
    });
  }
}

for (const { name, argv } of onePerRuntime(WRITERS, 3, ({ name }) => name === "bun, zero-copy")) {
  t.test(`${name}: stopped and continued inside a write`, async (t) => {
    const writer = reading(t, argv, textOf(3001));
    for (let i = 1; i <= 4; i++) {
      t.equal(await writer.take(MiB + 5000), i * (MiB + 5000));
      await writer.untilBlocked();
      process.kill(writer.pid, "SIGSTOP");
      await until(() => isStopped(writer.pid), "the writer to stop");
      process.kill(writer.pid, "SIGCONT");
    }
    t.equal(await writer.take(10 * MiB), 14 * MiB + 20_000);
  });
}
