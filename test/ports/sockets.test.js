// Zero-copy into stream sockets, and every engine into sockets that keep message boundaries.
// Needs Linux: FFI for socket options
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { textOf } from "../support/lines.js";
import { MiB, openSockets, reading, SOCKET_ENDINGS, sendBufferOf } from "../support/piped.js";
import { FFI_PORTS, WRITERS, withCountingClock } from "../support/ports.js";
import { oneOf, onePerRuntime } from "../support/sampling.js";

const SOCK_DGRAM = 2;
const SOCK_SEQPACKET = 5;

t.jobs = 2;
for (const [turn, { name, argv }] of onePerRuntime(FFI_PORTS, 1).entries()) {
  const fast = [...withCountingClock(argv), "--explain"];

  for (const [kind, open] of Object.entries({ Unix: openSockets, TCP: CHANNELS.tcp })) {
    t.test(`${name}, ${kind}`, async (t) => {
      for (const [lineBytes, nonBlocking] of oneOf(
        [
          [7, false],
          [3001, true],
          [100_001, false],
        ],
        turn + kind.length,
      )) {
        const ends = await open();
        const before = sendBufferOf(ends);
        const writer = reading(t, fast, textOf(lineBytes), { ends, nonBlocking });
        t.equal(await writer.take(40 * MiB), 40 * MiB, `exact lines of ${lineBytes}`);
        if (kind === "Unix") t.equal(sendBufferOf(ends), before, "not grown for a brief reader");
        t.equal(await writer.take(40 * MiB), 80 * MiB);
        if (kind === "Unix") t.ok(sendBufferOf(ends) > before && sendBufferOf(ends) <= 4 * MiB);
        if (lineBytes < 100_001) t.ok((await writer.stalledCpu()) < 0.1, "no CPU while stalled");
        t.equal(writer.isNonBlocking(), nonBlocking, "the flags are left alone");
        writer.setNonBlocking();
        t.equal(await writer.take(20 * MiB), 100 * MiB);
        const { status, stderr } = await writer.leave();
        const [explained, last] = stderr.split(/(?<=slots\n)/);
        t.match(explained, "engine: zero-copy (splice through");
        t.match(`${status} ${last ?? ""}`, SOCKET_ENDINGS, "the peer leaves");
      }
    });
  }

  t.test(`${name}: a slow reader never has its buffer grown`, async (t) => {
    const ends = openSockets();
    const before = sendBufferOf(ends);
    const writer = reading(t, argv, "abcdef", { ends });
    await writer.takeSlowly(75);
    t.equal(sendBufferOf(ends), before);
  });
}

t.test("datagram and seqpacket sockets", async (t) => {
  for (const [i, { name, engine, argv }] of onePerRuntime(WRITERS, 1, ({ name }) =>
    /(node:ffi|deno with FFI|bun), (native|auto)/.test(name),
  ).entries()) {
    const types =
      engine === "native" ? [SOCK_DGRAM, SOCK_SEQPACKET] : [i % 2 ? SOCK_DGRAM : SOCK_SEQPACKET];
    for (const type of types) {
      const writer = reading(t, withCountingClock(argv), "abcdef", { ends: openSockets(type) });
      t.equal(await writer.take(10 * MiB), engine === "zero-copy" ? 0 : 10 * MiB, name);
      if (engine === "zero-copy") t.match((await writer.ended).stderr, "not a stream socket");
      await writer.close();
    }
  }
});
