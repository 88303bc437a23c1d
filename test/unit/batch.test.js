// The library on a fake platform, and its write through a model of Deno's buffer.
import assert from "node:assert";
import t from "tap";
import { writeAll, writeThroughLineWriter } from "../../shared/stdout/write-all.js";
import { bytesOf, play, warmSites } from "../fixtures/library/script.mjs";
import { HOT, openBatch } from "../fixtures/library/warm-up.mjs";
import { fakeOutputs } from "../support/fake-platform.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";

t.test("any mix of calls gives the bytes of each call, in order", async (t) => {
  for (let seed = 0; seed < 3; seed++) {
    const { stdout, writes } = fakeOutputs();
    if (seed > 0) openBatch(stdout);
    if (seed > 1) warmSites(stdout);
    stdout.flush();
    writes.length = 0;
    play(stdout, seed, 1500);
    stdout.flush();
    t.ok(Buffer.concat(writes).equals(bytesOf(seed, 1500)), `seed ${seed}`);
  }
});

t.test("line takes a bigint, or nothing", async (t) => {
  const { stdout, stderr, writes, errorWrites } = fakeOutputs();
  for (const output of [stdout, stderr]) {
    output.line();
    output.line(-(10n ** 20n));
  }
  for (const list of [writes, errorWrites])
    t.equal(`${Buffer.concat(list)}`, "\n-100000000000000000000\n");
});

t.test("a wrapper that drops or adds a template's values always throws", async (t) => {
  const { stdout, writes } = fakeOutputs();
  openBatch(stdout);
  const wrappers = [stdout.line, stdout.write].flatMap((print) => [
    (parts) => print(parts),
    (parts, value) => print(parts, value, "more"),
  ]);
  const site = (tag) => tag`id ${1}`;
  // The right calls get the site compiled, and the wrong ones must throw after that too.
  for (let i = 0; i < HOT; i++) {
    site(stdout.line);
    site(stdout.write);
    if (i % 500 === 0 || i === HOT - 1)
      for (const wrapper of wrappers) assert.throws(() => site(wrapper), TypeError);
  }
  stdout.flush();
  t.equal(`${Buffer.concat(writes)}`, "id 1\nid 1".repeat(HOT));
});

t.test("a batch is whole lines, and no larger than its size unless one line is", async (t) => {
  for (let seed = 0; seed < 20; seed++) {
    const random = seeded(seed);
    const batchBytes = random.pick([512, 4096, 32_768]);
    const { stdout, writes } = fakeOutputs({ batchBytes });
    openBatch(stdout);
    const line = () => "é".repeat(random.next() < 0.01 ? random.int(0, 3000) : random.int(0, 40));
    const lines = (count) => Array.from({ length: count }, () => `${line()}\n`).join("");
    const CALLS = [
      () => stdout.line(line()),
      () => stdout.line(7),
      () => [stdout.write("piece "), stdout.line`${7} ${line()}`],
      () => [stdout.write(`${lines(3)}unfinished`), stdout.line()],
      () => stdout.write(Buffer.from(lines(random.pick([1, 1, 1, 1, 50])))),
    ];
    for (let i = 0; i < 500; i++) random.pick(CALLS)();
    stdout.write(lines(3000));
    stdout.flush();
    const isOneLine = (bytes) => bytes.indexOf(10) === bytes.length - 1;
    const isRight = (bytes) =>
      bytes.at(-1) === 10 && (bytes.length <= batchBytes || isOneLine(bytes));
    const average = Buffer.concat(writes).length / writes.length;
    t.strictSame([writes.every(isRight), average > batchBytes / 2], [true, true], `seed ${seed}`);
  }
});

t.test("no argument is dropped", async (t) => {
  const { stdout, stderr, onBrokenPipe, writes, errorWrites } = fakeOutputs();
  for (const output of [stdout, stderr]) {
    for (const first of ["total:", 1, 1n])
      t.throws(() => output.line(first, 42), { name: "TypeError", message: /use a template/ });
    for (const first of ["text", Uint8Array.of(1)]) {
      for (const second of ["latin1", () => {}])
        t.throws(() => output.write(first, second), { name: "TypeError", message: /no encoding/ });
    }
    t.throws(() => output.flush(() => {}), TypeError);
  }
  t.throws(() => onBrokenPipe(() => {}, "stderr"), TypeError);
  t.strictSame([writes, errorWrites], [[], []]);
});

t.test("only sites that are used often are compiled, and only so many of them", async (t) => {
  const { stdout } = fakeOutputs();
  openBatch(stdout);
  const sites = Array.from({ length: 150 }, () => new Function("tag", "tag`1`"));
  const { Function: native } = globalThis;
  let compiled = 0;
  globalThis.Function = new Proxy(native, {
    construct: (_, args) => ++compiled && native(...args),
  });
  const counts = [150, 1000].map((calls) => {
    for (const site of sites) for (let i = 0; i < calls; i++) site(stdout.write);
    return compiled;
  });
  for (const site of sites) for (let i = 0; i < 21_000; i++) site(stdout.write);
  globalThis.Function = native;
  t.strictSame([...counts, compiled], [0, 5, 100]);
});

t.test("outside a batch, a long call is still written in whole lines", async (t) => {
  const { stdout, writes } = fakeOutputs({ batchBytes: 512 });
  const text = `${"é".repeat(99)}\n`;
  for (const data of [text.repeat(3), Buffer.from(text.repeat(3))]) stdout.write(data);
  t.strictSame(writes.map(String), [text.repeat(2), text, text.repeat(2), text]);
});

t.test("the halves of a character in two calls do not pair up", async (t) => {
  const { stdout, writes } = fakeOutputs();
  const long = "text that is long enough to be joined ";
  stdout.batch(() => {
    for (let i = 0; i < HOT; i++) {
      stdout.write(`${long}\ud83d`);
      stdout.write`${"\udc22"}${long}${"\ud83d"}`;
      stdout.line("\udc22");
    }
  });
  t.ok(`${Buffer.concat(writes)}` === `${long}\ufffd\ufffd${long}\ufffd\ufffd\n`.repeat(HOT));
});

t.test("a value of the wrong type is a TypeError, and writes nothing", async (t) => {
  const { stdout, stderr, onBrokenPipe, writes, errorWrites } = fakeOutputs();
  openBatch(stdout);
  for (const output of [stdout, stderr]) {
    for (const value of [undefined, null, {}, [1], true, Uint16Array.of(1), Object("a")]) {
      t.throws(() => output.line(value), TypeError);
      t.throws(() => output.write(value), TypeError);
    }
    t.throws(() => output.write(1), TypeError);
    const forgetsToSpread = (parts, ...values) => output.line(parts, values);
    t.throws(() => forgetsToSpread`${1} and ${2}`, TypeError);
    for (let i = 0; i < (output === stdout ? HOT : 1); i += 1) {
      // Past the call that compiles it.
      assert.throws(() => output.line`C:\users`, SyntaxError);
    }
    t.throws(() => output.line(Uint8Array.of(1)), TypeError);
    output.flush();
  }
  t.throws(() => onBrokenPipe(), TypeError);
  t.strictSame([writes, errorWrites], [[], []]);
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
  const expected = bytesOf(1, FULL ? 600 : 250);
  for (const atomic of [1, 512, 2048, 4096]) {
    const through = (wrap) => {
      const output = [];
      writeAll(wrap(denoWrite(seeded(atomic), atomic, output)), expected);
      return Buffer.concat(output).equals(expected);
    };
    t.ok(through((write) => (bytes) => writeThroughLineWriter(write, atomic, bytes)));
    t.notOk(through((write) => (bytes) => write(bytes.subarray(0, 1500 + atomic))));
  }
});

t.test("a template of one value prints any number as parentheses do", async (t) => {
  const { stdout, writes } = fakeOutputs();
  openBatch(stdout);
  const values = [7, -7, 0.5, -0, Number.NaN, 2 ** 31, 1e21, "text", 7n];
  for (let i = 0; i < HOT / 4; i++) for (const value of values) stdout.line`${value}`;
  stdout.flush();
  t.equal(`${Buffer.concat(writes)}`, `${values.join("\n")}\n`.repeat(HOT / 4));
});
