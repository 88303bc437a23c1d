// The library on a fake platform, and its write through a model of Deno's buffer.
import assert from "node:assert";
import t from "tap";
import { createStreams } from "../../shared/stdout/streams.js";
import { exactWriteThroughLineWriter, writeAll } from "../../shared/stdout/write-all.js";
import { bytesOf, play } from "../fixtures/library/script.mjs";
import { seeded } from "../support/lines.js";

function fake({ terminal = false } = {}) {
  const writes = [];
  const timers = [];
  const clock = { time: 0 };
  const streams = createStreams({
    writeText: (_, text, write) => write(Buffer.from(text)),
    writerFor: () => (bytes) => writes.push(Buffer.from(bytes)) && bytes.length,
    now: () => clock.time,
    isTerminal: () => terminal,
    later: (callback, milliseconds) => timers.push({ callback, milliseconds }),
    watchEndings() {},
  });
  return { ...streams, writes, timers, clock };
}

t.test("any mix of calls gives the bytes of each call, in order", async (t) => {
  for (let seed = 0; seed < 3; seed++) {
    const { stdout, writes } = fake();
    play(stdout, seed, 1500);
    stdout.flush();
    t.ok(Buffer.concat(writes).equals(bytesOf(seed, 1500)), `seed ${seed}`);
  }
});

t.test("lines are batched until the program is idle, but not on a terminal", async (t) => {
  const [piped, terminal] = [fake(), fake({ terminal: true })];
  for (const { stdout } of [terminal, piped]) for (let i = 0; i < 20_000; i++) stdout.line(i);
  t.same([piped.writes.length, piped.timers.length, terminal.writes.length], [128 + 3, 1, 20_000]);
  t.ok(piped.timers[0].milliseconds < 20);
  piped.timers[0].callback();
  t.equal(`${Buffer.concat(piped.writes)}`, `${Buffer.concat(terminal.writes)}`);
});

t.test("lines are batched only while they come fast", async (t) => {
  const { stdout, writes, clock } = fake();
  const written = () => `${writes.at(-1)}`.endsWith("last\n");
  const burst = (lines) => {
    for (let i = 0; i < lines; i++) stdout.line(i);
  };
  /** How many slow lines it takes for one to be written at once. */
  function slowLines() {
    for (let count = 1; ; count++) {
      clock.time += 200;
      stdout.line("last");
      if (written()) return count;
    }
  }
  for (const lines of [0, 5, 1000]) {
    burst(lines);
    t.equal(slowLines(), 1, `after a burst of ${lines}`);
  }
  for (const lines of [5000, 30_000, 100_000]) {
    burst(lines);
    t.ok(slowLines() <= Math.min(32, 1 + lines / 1000), `and soon after one of ${lines}`);
  }

  let longest = 0;
  for (let held = 0, i = 0; i < 1000; i++, clock.time += 2) {
    const before = writes.length;
    stdout.line(i);
    held = writes.length > before ? 0 : held + 2;
    longest = Math.max(longest, held);
  }
  t.equal(longest, 20, "a steady flow is held for 20 ms at most");
});

t.test("a value of the wrong type is a TypeError, and writes nothing", async (t) => {
  const { stdout, stderr, onBrokenPipe, writes } = fake();
  for (const output of [stdout, stderr]) {
    for (const value of [undefined, null, {}, [1], true, 1n, Uint16Array.of(1), Object("a")]) {
      t.throws(() => output.line(value), TypeError);
      t.throws(() => output.write(value), TypeError);
    }
    t.throws(() => output.write(1), TypeError);
    const forgetsToSpread = (parts, ...values) => output.line(parts, values);
    t.throws(() => forgetsToSpread`${1} and ${2}`, TypeError);
    for (let i = 0; i < 300; i += 1) {
      // Past the call that compiles it.
      assert.throws(() => output.line`C:\users`, SyntaxError);
    }
    t.throws(() => output.line(Uint8Array.of(1)), TypeError);
    output.flush();
  }
  t.throws(() => onBrokenPipe(), TypeError);
  t.same(writes, []);
});

/** Rust's LineWriter, then a flush, over a descriptor that refuses or cuts writes at random. */
function denoWrite(random, atomic, output) {
  let refusals = 0;
  let held = Buffer.alloc(0);
  function raw(bytes) {
    refusals = refusals < 3 && random.next() < 0.2 ? refusals + 1 : 0;
    if (refusals > 0) throw Object.assign(new Error(), { code: "EAGAIN" });
    const count = bytes.length <= atomic ? bytes.length : random.int(1, bytes.length);
    output.push(Buffer.from(bytes.subarray(0, count)));
    return count;
  }
  function flush() {
    while (held.length > 0) held = held.subarray(raw(held));
  }
  return (bytes) => {
    const lines = bytes.lastIndexOf(10) + 1;
    if (lines > 0 || bytes.length >= 1024) flush();
    const direct =
      lines > 0 ? raw(bytes.subarray(0, lines)) : bytes.length >= 1024 ? raw(bytes) : 0;
    const kept = lines === 0 && direct > 0 ? [] : bytes.subarray(direct, direct + 1024);
    held = Buffer.concat([held, Buffer.from(kept)]);
    flush();
    return direct + kept.length;
  };
}

t.test("the write through Deno's buffer is exact, and a plain one is not", async (t) => {
  const expected = bytesOf(1, 600);
  for (const atomic of [1, 512, 2048, 4096]) {
    const through = (wrap) => {
      const output = [];
      writeAll(wrap(denoWrite(seeded(atomic), atomic, output)), expected);
      return Buffer.concat(output).equals(expected);
    };
    t.ok(through((write) => exactWriteThroughLineWriter(write, () => atomic)));
    t.notOk(through((write) => (bytes) => write(bytes.subarray(0, 1500 + atomic))));
  }
});
