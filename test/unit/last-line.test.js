// A line that is printed as it was read is copied, and must have the bytes that encoding would give.
import t from "tap";
import { fakeOutputs } from "../support/fake-platform.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";
import { inputOf } from "../support/stdin-model.js";

const PIECES = [
  "a",
  "word ",
  "several plain words ",
  "é",
  "日本語",
  "🐢",
  "\x7f",
  "\ufffd",
  "\ufeff",
];

function randomLines({ int, pick }) {
  const line = () =>
    Array.from({ length: pick([0, 3, 9, 9, 30, int(0, 9) ? 9 : 1500]) }, () => pick(PIECES)).join(
      "",
    );
  const ending = pick(["\n", "\n", "\r\n"]);
  const text = `\ufeff${Array.from({ length: 300 }, line).join(ending)}`;
  const options = pick([{}, {}, { keepEnds: true }, { fatal: false }, { encoding: "utf-16le" }]);
  const bytes = Buffer.from(text, options.encoding);
  if (options.fatal === false) for (let i = 0; i < 50; i++) bytes[int(0, bytes.length - 1)] = 0xff;
  const cut = int(0, bytes.length);
  return inputOf([bytes.subarray(0, cut), bytes.subarray(cut)]).stdin.lines(options);
}

t.test("lines of several inputs are skipped, repeated and printed late", async (t) => {
  for (let seed = 0; seed < (FULL ? 300 : 12); seed++) {
    const random = seeded(seed);
    const { stdout, writes, startBurst } = fakeOutputs();
    startBurst();
    const inputs = Array.from({ length: random.pick([1, 1, 2]) }, () => randomLines(random));
    const [read, printed] = [[], []];
    for (let i = 0; i < 300; i++) {
      read.push(random.pick(inputs).next().value ?? "");
      for (let times = random.pick([0, 1, 1, 2]); times > 0; times--) {
        printed.push(read.at(random.pick([-1, -1, -1, 0])));
        stdout.write(printed.at(-1));
      }
    }
    stdout.flush();
    t.ok(Buffer.concat(writes).equals(Buffer.from(printed.join(""))), `seed ${seed}`);
  }
});

t.test("a filter encodes only its first line, whichever way its lines end", async (t) => {
  for (const ending of ["\n", "\r\n"]) {
    const { stdout, encoded } = fakeOutputs();
    const lines = Array.from({ length: 500 }, (_, n) => `order ${n} is sent to Zürich`);
    for (const line of inputOf([lines.join(ending)]).stdin.lines()) stdout.line(line);
    t.strictSame(encoded, [lines[0]]);
  }
});

t.test("a program that has printed nothing for a while keeps no line", async (t) => {
  const { stdout, encoded } = fakeOutputs();
  const lines = Array.from({ length: 500 }, (_, n) => `order ${n} is sent to Zürich`);
  const last = [...inputOf([`${lines.join("\n")}\n`]).stdin.lines()].at(-1);
  stdout.line(last);
  t.strictSame(encoded, [lines.at(-1)]);
});
