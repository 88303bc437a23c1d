// The rules of stdin, over a source that gives prepared pieces.
import t from "tap";
import { DEFAULTS } from "../../shared/stdout/stdin/arguments.js";
import { LIMITS, READ_BYTES, ReadAhead } from "../../shared/stdout/stdin/read-ahead.js";
import { TextLines } from "../../shared/stdout/stdin/text-lines.js";
import { awaiting, collect, inputOf } from "../support/stdin-model.js";

const utf16 = (text) => Buffer.from(text, "utf16le");
const latin1 = (text) => Buffer.from(text, "latin1");
const byteByByte = (bytes) => [...Buffer.from(bytes)].map((byte) => Buffer.of(byte));
const INVALID = "ERR_INPUT_INVALID_TEXT";

t.test("where a line ends, whether the input comes whole or byte by byte", async (t) => {
  const japanese = { encoding: "iso-2022-jp" };
  for (const [input, options, lines] of [
    ["", {}, []],
    ["\n", {}, [""]],
    ["a\r\r\nb\rc\u2028\v\f\x85d\r", {}, ["a", "", "b", "c\u2028\v\f\x85d"]],
    ["\ufeff", {}, []],
    ["\ufeff\ufeffa\n\ufeffb", {}, ["\ufeffa", "\ufeffb"]],
    ["\ufeff", { keepEnds: true }, ["\ufeff"]],
    ["\ufeffa\r\nb\r\rc", { keepEnds: true }, ["\ufeffa\r\n", "b\r", "\r", "c"]],
    ["a\r\n\0\0b\r", { separator: "\0" }, ["a\r\n", "", "b\r"]],
    ["a\r\nb\rc\n", { separator: "\n" }, ["a\r", "b\rc"]],
    ["a\n\n\nb\n\n\n\n", { separator: "\n\n" }, ["a", "\nb", ""]],
    [latin1("Jos\xe9\nJos\xe8 \x80\n"), { encoding: "windows-1252" }, ["José", "Josè €"]],
    [latin1("a\xa7b"), { encoding: "latin1", separator: "§" }, ["a", "b"]],
    [latin1("Jos\xe9\n"), { fatal: false }, ["Jos\ufffd"]],
    [utf16("\ufeff上ਊ\u0a41\u4e00\r\nč\r"), { encoding: "utf-16le" }, ["上ਊ\u0a41\u4e00", "č"]],
    [utf16("\ufeff\u4e00\u0a41\r\nb").swap16(), { encoding: "utf-16be" }, ["\u4e00\u0a41", "b"]],
    // The second byte of ポ is that of |.
    [latin1("\x83||a"), { encoding: "shift_jis", separator: "|" }, ["ポ", "a"]],
    [latin1("\x949\xfc6|\x81|"), { encoding: "gb18030", separator: "|" }, ["😀", "亅"]],
    [latin1("\x810|a"), { encoding: "gb18030", separator: "|", fatal: false }, ["\ufffd0", "a"]],
    ["\x1b(J\\\r\n\\\n\x1b(B\\\n", japanese, ["¥", "¥", "\\"]],
    ['\x1b$B$"!"$$\x1b(B', { ...japanese, separator: "、" }, ["あ", "い"]],
  ]) {
    for (const pieces of [[input], byteByByte(input)])
      t.strictSame([...inputOf(pieces).stdin.lines(options)], lines, encodeURI(lines));
  }
});

t.test("byteLines changes nothing, and a separator may be any bytes", async (t) => {
  const linesOf = (input, options) =>
    [...inputOf([latin1(input)]).stdin.byteLines(options)].map((line) => line.toString("latin1"));
  t.strictSame(linesOf("\xef\xbb\xbf\xe9\r\n\r\n\rb"), ["\xef\xbb\xbf\xe9\r\n", "\r\n", "\rb"]);
  t.strictSame(linesOf("a\xffb", { separator: Uint8Array.of(255) }), ["a\xff", "b"]);
  t.strictSame(linesOf("\xe9\xc3\xa9b", { separator: "é" }), ["\xe9\xc3\xa9", "b"]);
});

t.test("a line that ends in \\r comes at once, and no later call gets its \\n", async (t) => {
  for (const next of [
    (stdin) => stdin.line({ keepEnds: true }),
    (stdin) => stdin.text(),
    (stdin) => `${stdin.bytes()}`,
    (stdin) => `${stdin.bytes(0)}${stdin.bytes(1)}`,
    async (stdin) => `${await stdin.promises.bytes(1)}`,
    (stdin) => `${stdin.byteLines().next().value}`,
    async (stdin) => (await collect(stdin.chunks())).join(""),
  ]) {
    for (const [encoding, pieces] of [
      ["utf-8", ["a\r", "\n", "\n"]],
      ["utf-16le", ["a\0\r\0", "\n", "\0\n"]],
    ]) {
      const { stdin, log } = inputOf(pieces);
      t.strictSame([stdin.line({ encoding }), log], ["a", ["flush", "read"]]);
      t.equal(await next(stdin), "\n");
    }
  }
});

t.test("invalid text is an error that names its line, and loses nothing", async (t) => {
  const { stdin } = inputOf([
    "1\n2\n3\n4\n5",
    latin1(`\n6\r7\r\n${"ok\n".repeat(5000)}Jos\xe9\nend`),
  ]);
  stdin.line();
  stdin.byteLines().next();
  stdin.chunks().next();
  const error = {
    code: INVALID,
    path: "stdin",
    line: 5008,
    message: /^stdin: line 5008 is not valid UTF-8\..*encoding.*fatal.*byteLines/,
  };
  t.throws(stdin.text, error);
  let delivered = 0;
  t.throws(() => {
    for (const _ of stdin.lines()) delivered++;
  }, error);
  t.equal(delivered, 5003);
  await t.rejects(collect(stdin.lines()), error);
  t.strictSame([stdin.line({ encoding: "latin1" }), stdin.line()], ["José", "end"]);

  const marked = inputOf([utf16("\ufeffERROR a\r\n")]).stdin;
  t.throws(marked.line, { message: /line 1 is not valid UTF-8.* mark gives as .*"utf-16le"/ });
  const bigEndian = inputOf([utf16("\ufeffERROR a\r\n").swap16()]).stdin;
  t.throws(bigEndian.text, { message: /line 1 is not valid UTF-8.* mark gives as .*"utf-16be"/ });
  t.equal(marked.text({ encoding: "utf-16le" }), "ERROR a\r\n");
  const odd = inputOf(["a\0\n\0b"]).stdin.lines({ encoding: "utf-16le" });
  t.throws(() => [...odd], { code: INVALID, message: /line 2 is not valid UTF-16LE/ });
});

t.test(
  "an argument that a call does not take is a TypeError that says what to write",
  async (t) => {
    const { stdin, log } = inputOf(["a\n"]);
    for (const [call, args, message] of [
      ["lines", ["file.txt"], 'openInput("file.txt").lines()'],
      ["text", ["latin1"], 'text({ encoding: "latin1" })'],
      ["bytes", ["utf8"], 'text({ encoding: "utf8" })'],
      ["byteLines", ["\0"], 'byteLines({ separator: "\\u0000" })'],
      ["lines", [{ seperator: "," }], "It takes: encoding, fatal, separator, keepEnds"],
      ["text", [{ separator: "," }], 'no option "separator"'],
      ["byteLines", [{ encoding: "utf-8" }], 'no option "encoding"'],
      ["chunks", [{}], "no argument"],
      ["close", [true], "no argument"],
      ["line", [null], "got null"],
      ["line", [{}, 1], "got 1"],
      ["lines", [() => {}], "Function"],
      ["lines", [{ encoding: "utf-9" }], "a label that TextDecoder knows"],
      ["lines", [{ fatal: "false" }], "true or false"],
      ["lines", [{ keepEnds: 1 }], "true or false"],
      ...["", 0, /,/, "\ud83d", "\ufffd"].map((separator) => [
        "lines",
        [{ separator }],
        "separator",
      ]),
      ...["", 10, Buffer.of()].map((separator) => ["byteLines", [{ separator }], "separator"]),
    ])
      t.throws(() => stdin[call](...args), { name: "TypeError", message }, message);
    t.strictSame(log, [], "nothing was read");
    t.equal(stdin.line({ encoding: undefined, separator: undefined }), "a");
  },
);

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
  const reset = { message: "stdin: reset", code: "ECONNRESET", path: "stdin" };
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
    t.throws(stdin[call], refusal, "a second time");
    t.equal(Buffer.concat([...stdin.chunks()]).length, limit + 6);
  }
  const { stdin } = inputOf([longest, "x"], limits);
  await t.rejects(collect(stdin.lines()), refusal);
  await t.rejects(collect(stdin.lines()), refusal, "also when the line has already arrived");
  t.ok(LIMITS.text < 2 ** 29 - 24, "the longest text fits in a string of V8");
});

t.test("bytes that were put back are handed out with no copy, and never written to", async (t) => {
  const ahead = new ReadAhead();
  ahead.spaceToFill().set(latin1("abc"));
  ahead.filled(3);
  const piece = ahead.take(3);
  ahead.putBack([piece]);
  ahead.refill();
  const again = ahead.take(3);
  t.equal(again.buffer, piece.buffer);
  ahead.spaceToFill(3).fill(0);
  t.equal(`${Buffer.from(again)}`, "abc");
});

t.test("after a line is refused, a chunk ends with that line's whole ending", async (t) => {
  const limits = { ...LIMITS, line: 1000 };
  for (const [options, ending, encode = latin1] of [
    [{}, "\n"],
    [{}, "\r\n"],
    [{}, "\r"],
    [{ separator: "--" }, "--"],
    [{ encoding: "utf-16le" }, "\r\n", utf16],
    [{ encoding: "shift_jis", separator: "||" }, "||"],
  ]) {
    for (const length of [1001, READ_BYTES - 1, 2 * READ_BYTES + 1]) {
      const [long, end] = [encode("x".repeat(length) + ending), encode(ending)];
      const all = Buffer.concat([long, encode(`next${ending}`), Buffer.of(0xff)]);
      for (const pieces of [[all], [long.subarray(0, -1), all.subarray(long.length - 1)]]) {
        const { stdin } = inputOf(pieces, limits);
        t.throws(() => stdin.line(options), { line: 1, message: /line 1 is longer.*chunks\(\)/ });
        const chunks = [];
        for (const chunk of stdin.chunks()) {
          chunks.push(chunk);
          if (chunk.subarray(-end.length).equals(end)) break;
        }
        t.strictSame([Buffer.concat(chunks).equals(long), stdin.line(options)], [true, "next"]);
        t.throws(() => stdin.line(options), { message: /line 3 is not valid/ });
      }
    }
  }
});

/** Runs a function, and returns how many bytes it has copied, searched or decoded. */
function workOf(run) {
  let work = 0;
  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  const costs = [
    [typedArray, "indexOf", (self, [, from = 0]) => self.length - from],
    [typedArray, "lastIndexOf", (self) => self.length],
    [typedArray, "copyWithin", (_, [, from, to]) => to - from],
    [typedArray, "set", (_, [bytes]) => bytes.length],
    [TextDecoder.prototype, "decode", (_, [bytes]) => bytes?.length ?? 0],
  ];
  const originals = costs.map(([owner, name, cost]) => {
    const original = owner[name];
    owner[name] = function (...args) {
      work += cost(this, args);
      return original.apply(this, args);
    };
    return [owner, name, original];
  });
  try {
    run();
  } finally {
    for (const [owner, name, original] of originals) owner[name] = original;
  }
  return work;
}

t.test(
  "a long line that trickles in is copied and decoded a bounded number of times",
  async (t) => {
    const pieces = Array(4000).fill(Buffer.alloc(1000, "x"));
    for (const [call, options] of [
      ["lines", {}],
      ["lines", { separator: "\0" }],
      ["lines", { encoding: "shift_jis", separator: "|" }],
      ["byteLines", {}],
    ]) {
      const { stdin } = inputOf(pieces);
      const work = workOf(() => t.equal(stdin[call](options).next().value.length, 4e6));
      t.ok(work > 4e6 && work < 8 * 4e6, `${work} bytes were touched`);
    }
  },
);

t.test("the search for a line's end looks at each byte a bounded number of times", async (t) => {
  for (const options of [{}, { keepEnds: true }, { encoding: "utf-16le" }, { separator: "xy" }]) {
    let looks = 0;
    const ahead = new ReadAhead();
    ahead.bytes = new Proxy(Buffer.alloc(50_000, "x"), {
      get(bytes, key) {
        looks++;
        return typeof bytes[key] === "function" ? bytes[key].bind(bytes) : bytes[key];
      },
    });
    const lines = new TextLines({ ahead, limits: LIMITS }, { ...DEFAULTS, ...options });
    for (ahead.end = 0; ahead.end < 50_000; ahead.end += 100) lines.take();
    t.ok(looks > 20_000 && looks < 4 * 50_000, `${looks} looks`);
  }
});

t.test("a program that changes calls at every line decodes little in vain", async (t) => {
  const { stdin } = inputOf(["123456789\n".repeat(10_000)]);
  const work = workOf(() => {
    while (stdin.line() !== undefined) stdin.line({ keepEnds: true });
  });
  t.ok(work < 4 * 100_000, `${work} bytes were touched`);
});

t.test("several loops and calls of next get the lines in the order that they asked", async (t) => {
  const { stdin } = inputOf(["1\n2", "\n3\n4\n5", "\n6\n"]);
  const [a, b] = [awaiting(stdin.lines()), awaiting(stdin.lines())];
  const results = await Promise.all([a, b, b, a, a, b, a, b].map((one) => one.next()));
  t.equal(results.map(({ value, done }) => (done ? "end" : value)).join(), "1,2,3,4,5,6,end,end");
});

t.test("a blocking call is refused while a loop waits, and nothing is lost", async (t) => {
  const { stdin } = inputOf(["1\n", "2\n"]);
  const waiting = awaiting(stdin.lines()).next();
  for (const call of [stdin.line, stdin.text, stdin.bytes])
    t.throws(call, { code: "ERR_INPUT_BUSY" });
  t.strictSame([(await waiting).value, stdin.line()], ["1", "2"]);
});

t.test("a blocking call cannot overtake a promise, though its own input has arrived", async (t) => {
  const { stdin } = inputOf(["1\n2\n3\n", "4\n"]);
  stdin.line();
  const waiting = stdin.promises.bytes(5);
  for (const call of [stdin.line, () => stdin.bytes(1), stdin.lines().next, stdin.chunks().next])
    t.throws(call, { code: "ERR_INPUT_BUSY", path: "stdin" });
  t.strictSame([`${await waiting}`, stdin.line()], ["2\n3\n4", ""]);
});

t.test("a count gives that many bytes, the end, or an error that loses nothing", async (t) => {
  for (const count of [3, 10_000, READ_BYTES, READ_BYTES + 1, 3 * READ_BYTES]) {
    const all = Buffer.alloc(2 * count - 1, "ab\ncdefghij");
    for (const way of [(stdin) => stdin, (stdin) => stdin.promises]) {
      const { bytes } = way(inputOf([all.subarray(0, 2), all.subarray(2)]).stdin);
      const first = await bytes(count);
      const message = `stdin: the input ended after ${count - 1} of the ${count} bytes`;
      await t.rejects(async () => bytes(count), { code: "ERR_INPUT_TRUNCATED", message });
      t.ok(Buffer.concat([first, await bytes(1), await bytes(count - 2)]).equals(all));
      t.strictSame([await bytes(count), await bytes(0)], [undefined, Buffer.alloc(0)]);
    }
  }
});

t.test("a line's number counts the newlines in frames of any size", async (t) => {
  for (const count of [2, 1000, 2 * READ_BYTES]) {
    const { stdin } = inputOf([`x${"a\n".repeat(count / 2)}`, Buffer.of(0xff)]);
    stdin.bytes(1);
    stdin.bytes(count).fill(0);
    t.throws(stdin.line, { line: count / 2 + 1 });
  }
});

t.test("a count that is not a whole number within the limit is refused at once", async (t) => {
  const { stdin, log } = inputOf(["abc"]);
  for (const [name, ...counts] of [
    ["RangeError", -1, 1.5, Number.NaN, Infinity, LIMITS.bytes + 1],
    ["TypeError", undefined, null, "3", 3n, {}, [3]],
  ]) {
    for (const count of counts) {
      const refusal = {
        name,
        message: /whole number from 0 to 2147483648, but got [^.]+(\.5)?\.$/,
      };
      t.throws(() => stdin.bytes(count), refusal);
      await t.rejects(stdin.promises.bytes(count), refusal);
    }
  }
  t.throws(() => stdin.bytes(1, 2), TypeError);
  await t.rejects(stdin.promises.line({ seperator: "," }), TypeError);
  await t.rejects(stdin.promises.text("latin1"), TypeError);
  t.strictSame([stdin.bytes(0).length, log], [0, []], "nothing was read");
});

t.test("a frame takes no memory before its bytes come, and keeps little alive", async (t) => {
  const { stdin } = inputOf([Buffer.alloc(3 * READ_BYTES)]);
  const before = process.memoryUsage().arrayBuffers;
  const huge = stdin.promises.bytes(LIMITS.bytes);
  t.ok(process.memoryUsage().arrayBuffers - before < 2 ** 20);
  await t.rejects(huge, { code: "ERR_INPUT_TRUNCATED" });
  for (const count of [1, 50, 8192, 8193, 20_000, READ_BYTES + 1, 1])
    t.ok(stdin.bytes(count).buffer.byteLength <= Math.max(count, 64 * 1024), `${count} bytes`);
});

t.test("promises and loops are served in order, and one that fails takes nothing", async (t) => {
  const { stdin } = inputOf(byteByByte(latin1("1\nab2\n\xe9\nrest")));
  const { line, bytes, text } = stdin.promises;
  const loop = awaiting(stdin.lines());
  const calls = [line(), bytes(2), loop.next(), line(), bytes(99), bytes(2), text(), line()];
  t.strictSame(
    (await Promise.allSettled(calls)).map(({ value, reason }) => reason?.code ?? value),
    [
      ...["1", latin1("ab"), { value: "2", done: false }, INVALID, "ERR_INPUT_TRUNCATED"],
      ...[latin1("\xe9\n"), "rest", undefined],
    ],
  );
});

t.test("a read that fails for a withdrawn loop spares a call that needs no read", async (t) => {
  const { stdin } = inputOf(["abc", new Error("reset")]);
  stdin.bytes(1);
  const loop = awaiting(stdin.lines());
  const [, frame] = [loop.next(), stdin.promises.bytes(2), loop.return()];
  t.equal(`${await frame}`, "bc");
  await t.rejects(stdin.promises.bytes(1), { message: "stdin: reset" });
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

t.test(
  "on a Windows console, Ctrl-Z ends the input, and invalid text points to for await",
  async (t) => {
    const console = { isWindows: true, isTerminal: () => true };
    const typed = ["a\x1a\r\n", "\x1a\r\n", "b\r\n"];
    t.strictSame(await collect(inputOf(typed, LIMITS, console).stdin.lines()), ["a\x1a"]);
    t.strictSame([...inputOf(typed, LIMITS, console).stdin.lines()], ["a\x1a"]);
    t.equal(
      [...inputOf(typed, LIMITS, { isWindows: true }).stdin.lines()].length,
      3,
      "not in a file",
    );
    const { stdin } = inputOf([latin1("h\x82llo\r\n")], LIMITS, console);
    t.throws(stdin.line, { code: INVALID, message: /use for await/ });
  },
);
