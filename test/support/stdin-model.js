// An input over prepared pieces, and a simple model of what its calls must give. The model feeds a
// decoder one byte at a time. This file needs no package, so that it runs on every runtime.
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createInput } from "../../shared/stdout/stdin/input.js";
import { READ_BYTES } from "../../shared/stdout/stdin/read-ahead.js";
import { createSource } from "../../shared/stdout/stdin/source.js";
import { openStreamSource } from "../../shared/stdout/stdin/stream-source.js";
import { seeded } from "./lines.js";

/** Each piece is one read: text, bytes, or an error to throw. `log` lists the flushes, reads and turns. */
export function inputOf(pieces, limits, traits) {
  const left = pieces.map((one) => (typeof one === "string" ? Buffer.from(one) : one)).reverse();
  const log = [];
  function readSync(space) {
    log.push("read");
    const piece = left.pop() ?? Buffer.alloc(0);
    if (piece instanceof Error) throw piece;
    if (piece.length > space.length) left.push(piece.subarray(space.length));
    space.set(piece.subarray(0, space.length));
    return Math.min(piece.length, space.length);
  }
  const read = (space) => setImmediate().then(() => readSync(space));
  const source = {
    ...createSource("stdin", { readSync, read, isTerminal: () => false, ...traits }),
    turn: () => setImmediate(log.push("turn")),
  };
  return { stdin: createInput(source, () => log.push("flush"), limits), log };
}

export const awaiting = (iterable) => iterable[Symbol.asyncIterator]();

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

const PLAIN = ["\n", "\n", "\n", "\r\n", "\r\n", "\r", "a", "word ", "\0", "|", "-", "-"];
const SEPARATORS = ["\0", "\n", "\r", "\r\n", "\n\n", "|", "--"];
/** Several of these have the byte of `\n`, of `\r` or of NUL in UTF-16, or across two characters. */
const UNICODE = ["é", "日本語", "🐢", "\ufeff", "\u2028", "\ufffd", "上", "č", "\u0a0d", "\u4e00"];
const raw = (text) => Buffer.from(text, "latin1");

/** `valid` and `invalid` are fragments of input. `separators` are characters that `valid` has. */
const unicode = (encoding, encode, invalid) => ({
  encoding,
  encode,
  valid: UNICODE.map(encode),
  invalid: invalid.map(raw),
  separators: ["é", "🐢", "本語", "上"],
});
const older = (encoding, valid, invalid, separators) => ({
  encoding,
  encode: raw,
  valid: valid.map(raw),
  invalid: invalid.map(raw),
  separators,
});
const UTF8 = unicode("utf-8", (text) => Buffer.from(text), ["\xff", "\xe6\x97", "\xed\xa0\x80"]);
const ENCODINGS = [
  ...[UTF8, UTF8, UTF8],
  unicode("utf-16le", (text) => Buffer.from(text, "utf16le"), ["\0\xd8", "\0\xdc", "\n"]),
  unicode("utf-16be", (text) => Buffer.from(text, "utf16le").swap16(), ["\xd8\0", "\xdc\0", "\0"]),
  older("windows-1252", ["\xe9", "\x80", "\xff", "\x85"], [], ["€", "é"]),
  older("shift_jis", ["\x83|", "\x81A", "\x83\x81A", "\xb1"], ["\x83\n", "\x83\0"], ["、", "ｱ"]),
  older("gb18030", ["\x81|", "\xa1\xa2"], ["\x81\n", "\x81\r"], ["、"]),
  older("euc-kr", ["\xb0\xa1", "\xa1\xb0"], ["\xb0\n"], ["가"]),
  older("iso-2022-jp", ['\x1b$B$"!"0|\x1b(Ba', "\x1b(J\\", "\\", "\\", "\x1b(B~"], [], ["、", "¥"]),
];

function randomBytes({ int, pick }, { encoding, encode, valid, invalid }) {
  const plain = PLAIN.filter(pick([() => true, (text) => !text.includes("\r")]));
  const fragments = [...plain.map(encode), ...valid];
  const count = pick([int(0, 6), int(0, 60), int(0, 60), int(0, 600), int(0, 9000)]);
  const parts = Array.from({ length: count }, () => pick(fragments));
  const insert = (part) => parts.splice(int(0, parts.length), 0, part);
  for (let n = invalid.length > 0 ? pick([0, 1, 5]) : 0; n > 0; n--) insert(pick(invalid));
  // A long line ends near the size of a block, or needs a larger buffer.
  if (int(0, 4) === 0) insert(encode("x".repeat(pick([4096, 4096, 16_384]) - int(0, 6))));
  if (int(0, 60) === 0) insert(encode("x".repeat(int(1, 2 * READ_BYTES))));
  if (encoding.startsWith("utf") && int(0, 2) === 0) parts.unshift(encode("\ufeff"));
  return Buffer.concat(parts);
}

function cutAtRandom(bytes, { int, pick }) {
  const largest = bytes.length < 2000 ? pick([1, 5, 2000]) : pick([300, 9000, READ_BYTES]);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length)
    pieces.push(bytes.subarray(at, at + int(1, largest)));
  return pieces;
}

const newlinesIn = (part) => part.reduce((count, byte) => count + (byte === 10), 0);

/** Each call returns what the real one must. An invalid line gives "invalid line N", and too few bytes give "truncated". */
function modelOf(bytes, { encoding, encode }) {
  const newline = encode("\n");
  let [at, number] = [0, 1];
  /** ISO-2022-JP has no invalid fragments, so its decoder can run on from one line to the next. */
  let running;
  const decoderFor = (fatal) => new TextDecoder(encoding, { fatal, ignoreBOM: true });

  function isValid(part) {
    try {
      const decoder = decoderFor(true);
      decoder.decode(part, { stream: true });
      decoder.decode();
      return true;
    } catch {
      return false;
    }
  }

  function line({ fatal = true, separator, keepEnds }) {
    running ??= decoderFor(false);
    let [text, tail, end, ending] = ["", "", at, undefined];
    while (ending === undefined && end < bytes.length) {
      const more = running.decode(bytes.subarray(end, ++end), { stream: true });
      text += more;
      tail = (tail + more).slice(-4);
      ending = (separator ? [separator] : ["\n", "\r"]).find((one) => tail.endsWith(one));
    }
    if (ending === undefined) text += running.decode();
    if (!separator && ending === "\r" && newline.equals(bytes.subarray(end, end + newline.length)))
      [text, ending, end] = [`${text}\n`, "\r\n", end + newline.length];
    if (fatal && encoding !== "iso-2022-jp" && !isValid(bytes.subarray(at, end)))
      return `invalid line ${number}`;
    if (at === 0 && !keepEnds) text = text.replace(/^\ufeff/, "");
    at = end;
    if (text === "") return undefined;
    number++;
    return keepEnds || !ending ? text : text.slice(0, -ending.length);
  }

  function take(length, linesIn) {
    const part = bytes.subarray(at, at + length);
    at += part.length;
    number += linesIn(part);
    running = undefined;
    return part;
  }

  return {
    line,
    byteLine({ separator = "\n" }) {
      const found = bytes.indexOf(separator, at);
      const length = found < 0 ? bytes.length - at : found + Buffer.byteLength(separator) - at;
      return length > 0 ? take(length, () => 1) : undefined;
    },
    chunk: (length) => (at < bytes.length ? take(length || 1, newlinesIn) : undefined),
    bytes(count) {
      if (count === undefined) return take(bytes.length, () => 0);
      if (count === 0) return Buffer.alloc(0);
      if (at === bytes.length) return undefined;
      return at + count > bytes.length ? "truncated" : take(count, newlinesIn);
    },
    text({ fatal }) {
      const before = [at, number];
      const lines = [];
      for (let one = ""; one !== undefined; one = line({ fatal, keepEnds: true })) {
        lines.push(one);
        if (!one.startsWith("invalid line")) continue;
        [at, number] = before;
        return one;
      }
      return before[0] === 0 ? lines.join("").replace(/^\ufeff/, "") : lines.join("");
    },
  };
}

async function outcomeOf(call) {
  try {
    return await call();
  } catch (error) {
    if (error.code === "ERR_INPUT_TRUNCATED") return "truncated";
    if (error.code !== "ERR_INPUT_INVALID_TEXT") throw error;
    return `invalid line ${error.line}`;
  }
}

/** Gives every piece in the same memory, with an empty chunk after it. */
async function* reusingMemory(pieces) {
  const memory = new Uint8Array(3 * READ_BYTES);
  for (const piece of pieces) {
    memory.set(piece, 1);
    yield memory.subarray(1, 1 + piece.length);
    yield memory.subarray(0, 0);
  }
}

function webStreamOf(pieces) {
  const left = pieces.toReversed();
  return new ReadableStream({
    pull: (to) => (left.length > 0 ? to.enqueue(left.pop()) : to.close()),
  });
}

/** Half of the inputs are descriptors, which have no stream. */
const STREAMS = [reusingMemory, webStreamOf, (pieces) => Readable.from(pieces)];

/** These lie on both sides of the sizes at which frames are taken in another way. */
const randomCount = ({ int, pick }) =>
  pick([
    int(0, 4),
    int(0, 4),
    int(0, 90),
    int(0, 90),
    pick([8192, 16_384, READ_BYTES]) + int(-1, 1),
  ]);

/** Makes random calls on random input, and returns `[call, result, the model's result]` for each. */
async function playAtRandom(random) {
  const { int, pick } = random;
  const kind = pick(ENCODINGS);
  const { encoding } = kind;
  const bytes = randomBytes(random, kind);
  const pieces = cutAtRandom(bytes, random);
  const stream = pick([undefined, pick(STREAMS)])?.(pieces);
  const input = stream ? createInput(openStreamSource(stream), () => {}) : inputOf(pieces).stdin;
  const model = modelOf(bytes, kind);
  const results = [];
  /** These calls have been made, and may still be waiting. */
  const pending = [];

  async function settle() {
    for (const [title, outcome, expect] of pending.splice(0)) {
      const got = await outcome;
      results.push([title, got, expect(got)]);
    }
  }

  /** Makes a call several times. An awaited call may be left to overlap with those that follow it. */
  async function repeat(name, args, times, expect) {
    const isAwaited = stream || int(0, 2) === 0;
    const overlaps = isAwaited && times < 50 && int(0, 1) === 0;
    if (!isAwaited) await settle();
    let call = () => (isAwaited ? input.promises : input)[name](...args);
    if (name.endsWith("ines") || name === "chunks") {
      const loop = isAwaited ? awaiting(input[name](...args)) : input[name](...args);
      call = async () => (await loop.next()).value;
    }
    const title = `${isAwaited ? "awaited " : ""}${name}(${JSON.stringify(args)})`;
    for (let left = times; left > 0; left--) {
      pending.push([title, outcomeOf(call), expect]);
      if (overlaps) continue;
      await settle();
      const [, got] = results.at(-1);
      if (got === undefined || /^(invalid line|truncated)/.test(got.slice(0, 12))) break;
    }
  }

  const longest = pick([1, 4, 30, 3000]);
  const calls = [
    ...["lines", "lines", "lines", "line"],
    ...pick([[], ["byteLines"], ["bytes", "bytes"], ["byteLines", "chunks", "bytes"]]),
  ];
  for (let loops = int(0, 40); loops > 0; loops--) {
    const name = pick(calls);
    const times = int(1, longest);
    const separator = pick([undefined, undefined, pick([...SEPARATORS, ...kind.separators])]);
    if (name === "chunks") {
      await repeat(name, [], int(1, 2), (got) => model.chunk(got?.length));
    } else if (name === "bytes") {
      const count = randomCount(random);
      await repeat(name, [count], Math.min(times, 200), () => model.bytes(count));
    } else if (name === "byteLines") {
      await repeat(name, [{ separator }], times, () => model.byteLine({ separator }));
    } else {
      const fatal = pick([undefined, false]);
      const options = { encoding, separator, fatal, keepEnds: pick([true, false]) };
      await repeat(name, [options], times, () => model.line(options));
    }
  }
  if (int(0, 2) > 0) {
    const options = { encoding, fatal: pick([true, true, false]) };
    await repeat("text", [options], 1, () => model.text(options));
  }
  await repeat("bytes", [], 1, () => model.bytes());
  await repeat("line", [], 1, () => undefined);
  await settle();
  return results;
}

/** Describes the first call that differs from the model, or returns nothing if all the seeds match. */
export async function firstMismatch(firstSeed, count) {
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    // Buffers are compared only at the end, to show that later reads leave them alone.
    const wrong = (await playAtRandom(seeded(seed))).find(([, got, wanted]) =>
      Buffer.isBuffer(wanted) ? !(Buffer.isBuffer(got) && wanted.equals(got)) : got !== wanted,
    );
    if (wrong)
      return `seed ${seed}: ${wrong.map((one) => JSON.stringify(one)?.slice(0, 300)).join("\n")}`;
  }
}
