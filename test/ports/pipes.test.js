// The conformance suite for pipes: every runtime, with and without FFI, under every engine.
// Needs Linux: FFI for non-blocking and resized pipes
import { setTimeout as delay } from "node:timers/promises";
import t from "tap";
import { textOf } from "../support/lines.js";
import { MiB, QUIET_DEATH, reading } from "../support/piped.js";
import { WRITERS } from "../support/ports.js";

/** A spinning writer uses all of a core; a busy test machine must not fail a sleeping one. */
const IDLE = 0.1;

t.jobs = 2;
for (const { name, argv } of WRITERS) {
  t.test(name, async (t) => {
    for (const lineBytes of [7, 3001, 100_001]) {
      const writer = reading(t, argv, textOf(lineBytes));
      t.equal(await writer.take(24 * MiB), 24 * MiB, `exact lines of ${lineBytes} bytes`);
      t.notOk(writer.isNonBlocking(), "the pipe is still blocking");
      t.same(await writer.leave(), QUIET_DEATH, "dies of SIGPIPE");
    }

    await t.test("a pipe of one slot, read in odd pieces", async (t) => {
      const writer = reading(t, argv, textOf(3001), { capacity: 4096 });
      t.equal(await writer.take(3 * MiB, 1021), 3 * MiB);
    });

    await t.test("a non-blocking pipe whose reader stalls", async (t) => {
      const writer = reading(t, argv, "abcdef", { nonBlocking: true });
      t.ok((await writer.stalledCpu()) < IDLE, "no CPU while stalled");
      for (let i = 1; i <= 4; i++) {
        t.equal(await writer.take(3 * MiB + 1), i * (3 * MiB + 1));
        await writer.untilFull();
      }
      t.ok(writer.isNonBlocking(), "the pipe is still non-blocking");
      t.same(await writer.leave(), QUIET_DEATH);
    });

    // The first two lie on each side of the size of Deno's buffer.
    for (const lineBytes of name.startsWith("deno") ? [1024, 1025, 3001] : [3001]) {
      await t.test(`a pipe made non-blocking in mid-stream, lines of ${lineBytes}`, async (t) => {
        const writer = reading(t, argv, textOf(lineBytes));
        await writer.take(MiB);
        writer.setNonBlocking();
        // Node's stream and the others may be inside a write that began as a blocking one.
        for (let i = 0; i < 4; i++) {
          await writer.take(MiB);
          await writer.untilFull();
          await delay(10);
        }
        t.equal(await writer.take(9 * MiB), 14 * MiB);
      });
    }

    await t.test("stopped and continued inside a write", async (t) => {
      const writer = reading(t, argv, textOf(3001));
      for (let i = 1; i <= 4; i++) {
        t.equal(await writer.take(MiB + 5000), i * (MiB + 5000));
        await writer.untilFull();
        process.kill(writer.pid, "SIGSTOP");
        await delay(5);
        process.kill(writer.pid, "SIGCONT");
      }
      t.equal(await writer.take(10 * MiB), 14 * MiB + 20_000);
    });
  });
}
