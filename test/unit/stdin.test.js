// The rules of stdin, over a source that gives prepared pieces.
import { setImmediate } from "node:timers/promises";
import t from "tap";
import { createInput } from "../../shared/stdout/stdin/input.js";
import { LIMITS, READ_BYTES } from "../../shared/stdout/stdin/read-ahead.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";

/** Each piece is one read: text, bytes, or an error to throw. `log` lists the flushes, reads and turns. */
function inputOf(pieces, limits) {
  const left = pieces.map((piece) => (typeof piece === "string" ? Buffer.from(piece) : piece));
  const log = [];
  function readSync(space) {
    log.push("read");
    const piece = left.shift() ?? Buffer.alloc(0);
    if (piece instanceof Error) throw piece;
    if (piece.length > space.length) left.unshift(piece.subarray(space.length));
    space.set(piece.subarray(0, space.length));
    return Math.min(piece.length, space.length);
  }
  const source = {
    readSync,
    read: (space) => setImmediate().then(() => readSync(space)),
    turn: () => setImmediate(log.push("turn")),
    isTerminal: () => false,
  };
  return { stdin: createInput(source, () => log.push("flush"), limits), log };
}

const awaiting = (iterable) => iterable[Symbol.asyncIterator]();

async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

const FRAGMENTS = [
  ...["\n", "\n", "\n", "\r\n", "\r", "a", "word ", "é", "日本語", "🐢", "\ufeff", "\u2028", "\0"],
  // These are not UTF-8: a stray byte, half of a character, and a surrogate.
  ...[[0xff], [0xe6, 0x97], [0xed, 0xa0, 0x80]],
].map((fragment) => Buffer.from(fragment));

function randomBytes({ int, pick }) {
  const parts = Array.from({ length: pick([int(0, 6), int(0, 60), int(0, 6000)]) }, () =>
    pick(FRAGMENTS),
  );
  // A long line ends near the size of a block, or needs a larger buffer.
  const long = Buffer.alloc(pick([0, 0, int(4090, 4100), int(1, 3 * READ_BYTES)]), "xyé");
  return Buffer.concat(parts.toSpliced(int(0, parts.length), 0, long));
}

function cutAtRandom(bytes, { int, pick }) {
  const largest = bytes.length < 500 ? pick([1, 5, 500]) : pick([300, 9000, READ_BYTES]);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length)
    pieces.push(bytes.subarray(at, at + int(1, largest)));
  return pieces;
}

t.test("random input, cut at random places, gives the lines of a simple split", async (t) => {
  for (let seed = 0; seed < (FULL ? 5000 : 300); seed++) {
    const random = seeded(seed);
    const bytes = randomBytes(random);
    const expected = new TextDecoder().decode(bytes).split(/\r?\n/);
    if (expected.at(-1) === "") expected.pop();
    const { stdin } = inputOf(cutAtRandom(bytes, random));
    const lines = seed % 4 ? [...stdin.lines()] : await collect(stdin.lines());
    if (JSON.stringify(lines) !== JSON.stringify(expected))
      return t.strictSame(lines, expected, `seed ${seed}`);
  }
  t.pass("every seed");
});

t.test("any mixture of calls shares one position, and returns the bytes unchanged", async (t) => {
  for (let seed = 0; seed < (FULL ? 5000 : 200); seed++) {
    const random = seeded(seed);
    const bytes = randomBytes(random);
    const { stdin } = inputOf(cutAtRandom(bytes, random));
    let at = 0;
    const textTo = (end) =>
      new TextDecoder("utf-8", { ignoreBOM: at > 0 }).decode(bytes.subarray(at, end));
    /** Chunks are compared last, to show that later reads leave them alone. */
    const pairs = [];
    for (let calls = random.int(0, 40); calls > 0; calls--) {
      const isLine = random.int(0, 5) > 0;
      const iterable = isLine ? stdin.lines() : stdin.chunks();
      const [value] = random.int(0, 1) ? iterable : [(await awaiting(iterable).next()).value];
      const end = isLine ? bytes.indexOf("\n", at) + 1 || bytes.length : at + (value?.length ?? 1);
      const rest = isLine ? textTo(end) : bytes.subarray(at, end);
      pairs.push([
        value,
        rest.length === 0 ? undefined : isLine ? rest.replace(/\r?\n$/, "") : rest,
      ]);
      at = end;
    }
    pairs.push(seed % 2 ? [stdin.text(), textTo()] : [stdin.bytes(), bytes.subarray(at)]);
    pairs.push([stdin.line(), undefined], [stdin.text(), ""], [stdin.bytes(), Buffer.alloc(0)]);
    const wrong = pairs.find(([got, wanted]) =>
      Buffer.isBuffer(wanted) ? !wanted.equals(got) : got !== wanted,
    );
    if (wrong) return t.strictSame(...wrong, `seed ${seed}`);
  }
  t.pass("every seed");
});

t.test("where a line ends", async (t) => {
  for (const [input, lines] of [
    ["", []],
    ["\n", [""]],
    ["a\r\r\nb\rc\u2028d\r", ["a\r", "b\rc\u2028d\r"]],
    ["\ufeff", []],
    ["\ufeff\ufeffa\n\ufeffb", ["\ufeffa", "\ufeffb"]],
  ])
    t.strictSame([...inputOf([input]).stdin.lines()], lines, encodeURI(input));
});

t.test("it reads only when asked, flushes first, and never reads after the end", async (t) => {
  for (const next of [(stdin) => stdin.line(), (stdin) => awaiting(stdin.lines()).next()]) {
    const { stdin, log } = inputOf(["a\nb\n", "", "typed after Ctrl-D\n"]);
    stdin.lines();
    for (let calls = 0; calls < 4; calls++) {
      log.push("call");
      await next(stdin);
    }
    const seen = log.filter((event) => event !== "turn").join(" ");
    t.equal(seen, "call flush read call call flush read call");
  }
});

t.test("a failed read is thrown by every later call, and never passes for the end", async (t) => {
  const cause = Object.assign(new Error("reset"), { code: "ECONNRESET" });
  const reset = { message: "stdin: reset", code: "ECONNRESET" };
  for (const first of [(stdin) => [...stdin.lines()], (stdin) => collect(stdin.lines())]) {
    const { stdin } = inputOf(["whole\nhal", cause]);
    t.equal(stdin.line(), "whole");
    await t.rejects(async () => first(stdin), reset);
    for (const call of [stdin.line, stdin.text, stdin.bytes]) t.throws(call, reset);
    await t.rejects(collect(stdin.lines()), reset);
  }
});

t.test("input over a limit is refused at once, and can still be read in chunks", async (t) => {
  const limit = 2 ** 20;
  const limits = { line: limit, text: limit, bytes: limit };
  const refusal = { name: "RangeError", code: "ERR_INPUT_TOO_LONG", message: /limit of 1 MiB/ };
  const longest = "x".repeat(limit);
  for (const call of ["line", "text", "bytes"]) {
    t.equal(inputOf([longest], limits).stdin[call]().length, limit, `${call} at the limit`);
    const { stdin, log } = inputOf([longest, "x\n", "more"], limits);
    t.throws(stdin[call], refusal);
    t.equal(log.length, 2 * (limit / READ_BYTES + 1), "it reads no further");
    t.equal(Buffer.concat([...stdin.chunks()]).length, limit + 6);
  }
  const { stdin } = inputOf([longest, "x"], limits);
  await t.rejects(collect(stdin.lines()), refusal);
  await t.rejects(collect(stdin.lines()), refusal, "also when the line has already arrived");
  t.ok(LIMITS.text < 2 ** 29 - 24, "the longest text fits in a string of V8");
});

t.test(
  "a long line that trickles in is searched and copied a bounded number of times",
  async (t) => {
    const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
    const pieces = Array(4000).fill(Buffer.alloc(1000, "x"));
    const { stdin } = inputOf(["first\n", ...pieces]);
    let work = 0;
    const originals = ["indexOf", "lastIndexOf", "copyWithin", "set"].map((name) => {
      const original = typedArray[name];
      typedArray[name] = function (...args) {
        work += name === "set" ? args[0].length : this.length;
        return original.apply(this, args);
      };
      return [name, original];
    });
    const lengths = [...stdin.lines()].map((line) => line.length);
    Object.assign(typedArray, Object.fromEntries(originals));
    t.strictSame(lengths, [5, 4e6]);
    t.ok(work > 4e6 && work < 5 * 4e6, `${work} bytes were touched`);
  },
);

t.test("several loops and calls of next get the lines in the order that they asked", async (t) => {
  const { stdin } = inputOf(["1\n2", "\n3\n4\n5", "\n6\n"]);
  const [a, b] = [awaiting(stdin.lines()), awaiting(stdin.lines())];
  const results = await Promise.all([a, b, b, a, a, b, a, b].map((one) => one.next()));
  t.equal(results.map(({ value, done }) => (done ? "end" : value)).join(), "1,2,3,4,5,6,end,end");
});

t.test("a blocking call is refused while a loop waits, and nothing is lost", async (t) => {
  const { stdin } = inputOf(["1\n", "2\n"]);
  const waiting = awaiting(stdin.lines()).next();
  t.throws(stdin.line, { code: "ERR_INPUT_BUSY" });
  t.strictSame([(await waiting).value, stdin.line()], ["1", "2"]);
});

t.test("an iterator that is closed while it waits takes nothing", async (t) => {
  const { stdin } = inputOf(["1\n2\n"]);
  const [closed, other] = [awaiting(stdin.lines()), awaiting(stdin.lines())];
  const [abandoned, kept] = [closed.next(), other.next()];
  await closed.return();
  t.strictSame([(await abandoned).done, (await kept).value, stdin.line()], [true, "1", "2"]);
});

t.test("a slow for await loop gives the event loop turns, though no read is needed", async (t) => {
  const { now } = Date;
  let time = now();
  Date.now = () => time;
  t.teardown(() => Object.assign(Date, { now }));
  for (const [lines, msEach, fewest, most] of [
    [1000, 1, 19, 20],
    [40, 1000, 40, 40],
    [1000, 0, 0, 0],
  ]) {
    const { stdin, log } = inputOf(["y\n".repeat(lines)]);
    for await (const _ of stdin.lines()) time += msEach;
    const turns = log.filter((event) => event === "turn").length;
    t.ok(turns >= fewest && turns <= most, `${turns} turns in ${lines} lines of ${msEach} ms`);
  }
});
