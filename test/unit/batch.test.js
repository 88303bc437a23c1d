// The library on a fake platform, and its write through a model of Deno's buffer.
import assert from "node:assert";
import t from "tap";
import { exactWriteThroughLineWriter, writeAll } from "../../shared/stdout/write-all.js";
import { bytesOf, play } from "../fixtures/library/script.mjs";
import { fakeOutputs } from "../support/fake-platform.js";
import { seeded } from "../support/lines.js";

t.test("any mix of calls gives the bytes of each call, in order", async (t) => {
  for (let seed = 0; seed < 3; seed++) {
    const { stdout, writes } = fakeOutputs();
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
  const wrappers = [stdout.line, stdout.write].flatMap((print) => [
    (parts) => print(parts),
    (parts, value) => print(parts, value, "more"),
  ]);
  const site = (tag) => tag`id ${1}`;
  // The right calls get the site compiled, and the wrong ones must throw after that too.
  for (let i = 0; i < 300; i++) {
    site(stdout.line);
    site(stdout.write);
    for (const wrapper of wrappers) assert.throws(() => site(wrapper), TypeError);
  }
  stdout.flush();
  t.equal(`${Buffer.concat(writes)}`, "id 1\nid 1".repeat(300));
});

t.test(
  "a template takes the way that suits its values, and seldom changes between the two",
  async (t) => {
    const encodeInto = t.capture(
      TextEncoder.prototype,
      "encodeInto",
      TextEncoder.prototype.encodeInto,
    );
    /** Returns the work that the runtime's encoder gets from 1,000 rounds in mid-burst. */
    function encoderWork(round, roundsBefore = 1000) {
      const { stdout, writeHeld } = fakeOutputs();
      for (let i = 0; i < roundsBefore + 1000; i++) {
        if (i === roundsBefore) {
          writeHeld();
          encodeInto();
        }
        round(stdout, i);
      }
      writeHeld();
      const texts = encodeInto().map(({ args }) => args[0]);
      return { calls: texts.length, characters: texts.join("").length };
    }
    const path = "/a/long/path".repeat(4);
    const site = (stdout, value) => stdout.line`${value},${value}`;
    t.equal(encoderWork((stdout, i) => site(stdout, i)).calls, 0, "integers are put");
    const withComma = (stdout, i) => [site(stdout, i), stdout.write(",")];
    t.equal(encoderWork(withComma).calls, 0, "and so is a separator");
    const paths = encoderWork((stdout) => site(stdout, path));
    t.strictSame([paths.characters, paths.calls < 10], [98_000, true], "paths are joined");
    const mixed = encoderWork((stdout, i) => site(stdout, i % 2 ? path : i));
    t.ok(mixed.calls < 10, "a mixture stays joined");
    const awkward = encoderWork((stdout, i) => site(stdout, i % 33 ? i : path));
    t.ok(awkward.calls < 10, "and so do runs of integers that are too short to repay a switch");
    const header = encoderWork((stdout, i) => site(stdout, i === 1000 ? path : i));
    t.ok(header.characters < 1000, "after one long line, integers are soon put again");
    const twoSites = (stdout, i) => {
      const value = i < 5000 ? path : i;
      site(stdout, value);
      if (i % 3 === 0) stdout.line`total ${value}`;
    };
    t.equal(encoderWork(twoSites, 8000).calls, 0, "two sites return to the buffer together");
  },
);

t.test("a value of the wrong type is a TypeError, and writes nothing", async (t) => {
  const { stdout, stderr, onBrokenPipe, writes, errorWrites } = fakeOutputs();
  for (const output of [stdout, stderr]) {
    for (const value of [undefined, null, {}, [1], true, Uint16Array.of(1), Object("a")]) {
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

t.test("a template of one value prints any number as parentheses do", async (t) => {
  const { stdout, writes } = fakeOutputs();
  const values = [7, -7, 0.5, -0, Number.NaN, 2 ** 31, 1e21, "text", 7n];
  for (let i = 0; i < 100; i++) for (const value of values) stdout.line`${value}`;
  stdout.flush();
  t.equal(`${Buffer.concat(writes)}`, `${values.join("\n")}\n`.repeat(100));
});
