// Output that varies: no kind is accused when it is sound, and planted damage is found if it leaves a mark.
import t from "tap";
import { judgeStdout } from "../../bench/check/judge/delivery.js";
import { compareOutput } from "../../bench/check/judge/output.js";
import { seeded } from "../support/lines.js";
import { lines, recording } from "../support/made-up-recordings.js";
import { FULL } from "../support/sampling.js";

const random = seeded(28);
const ROWS = 600;
const drawn = (alphabet, length) =>
  Array.from({ length }, () => random.pick([...alphabet])).join("");
const hex = (length) => drawn("0123456789abcdef", length);
const letters = (length) => drawn("abcdefghijklmnopqrstuvwxyz", length);
const stamp = () => new Date(1.8e12 + random.int(0, 1e7)).toISOString();
const shuffled = (items) =>
  items
    .map((item) => [random.int(0, 1e9), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
const rows = (make) => Array.from({ length: ROWS }, (_, i) => `${make(i)}\n`);
const PROSE = rows(() => `${letters(5)} ${letters(7)} ${letters(4)} ${letters(9)}`);
const VOCABULARY = Array.from({ length: 100 }, () => letters(random.int(2, 9)));
const NOISE = Buffer.from(Array.from({ length: 30_000 }, () => random.int(0, 255)));

/** Two writers' blocks, in any order and with no regard for lines. */
function torn() {
  const [a, b] = ["a", "b"].map((job) =>
    rows((i) => `${job} step ${i} of the build`)
      .join("")
      .match(/.{1,1000}/gs),
  );
  return shuffled([...a.map(() => a), ...b.map(() => b)])
    .map((blocks) => blocks.shift())
    .join("");
}

/** A line that comes twice is a mark only among many lines of its form. */
const REPEATS = ["a repeated block", "a repeated line", "a block that is overwritten by the next"];

/** Each makes one run's output. `blindTo` lists the damage that leaves no mark in such output. */
const KINDS = {
  timestamps: { make: () => rows((i) => `${stamp()} INFO request ${i} served`).join("") },
  "timestamps and no row numbers": {
    make: () => rows(() => `${stamp()} INFO request served`).join(""),
  },
  "timestamps before prose": {
    make: () => PROSE.map((line) => `${stamp()} ${line}`).join(""),
    blindTo: REPEATS,
  },
  "one random heading": { make: () => `run ${letters(9)}\n${PROSE.join("")}`, blindTo: REPEATS },
  timings: {
    make: () => `${rows((i) => `ok ${i} took ${random.int(0, 120)} ms`).join("")}all done\n`,
  },
  "random ids": { make: () => rows((i) => `user ${i} has the key ${hex(8)}-${hex(4)}`).join("") },
  "nothing but ids": { make: () => rows(() => hex(32)).join("") },
  "random words": {
    make: () =>
      rows((i) => `${i},${letters(random.int(3, 9))},${random.pick(["red", "green"])},member`).join(
        "",
      ),
    blindTo: REPEATS,
  },
  "JSON on one line": {
    make: () =>
      JSON.stringify(
        rows(String).map((_, id) => ({ id, token: hex(12), score: random.int(0, 999) })),
      ),
    blindTo: ["a lost line"],
  },
  "parallel jobs": {
    make: () => shuffled(rows((i) => `job ${i} finished in ${random.int(1, 99)} ms`)).join(""),
  },
  "parallel prose": { make: () => shuffled(PROSE).join(""), blindTo: REPEATS },
  "torn lines": { make: torn, blindTo: REPEATS },
  "progress between rows": {
    make: () =>
      rows(
        (i) =>
          `${random.int(0, 40) ? "" : `progress ${random.int(0, 99)}%\n`}row ${i} of the report`,
      ).join(""),
    blindTo: ["a lost block", "a lost line"],
  },
  "a random number of rows": {
    make: () =>
      `${lines(ROWS + random.int(0, 200), (i) => `row ${i} of the report at ${stamp()}`)}end\n`,
    blindTo: ["a lost block", "a lost line"],
  },
  "random sentences": {
    make: () =>
      rows(() =>
        Array.from({ length: random.int(3, 12) }, () => random.pick(VOCABULARY)).join(" "),
      ).join(""),
    blindTo: REPEATS,
  },
  "an archive with a date": {
    make: () => Buffer.concat([Buffer.from(`\0\0${hex(8)}\0\n`), NOISE]),
    blindTo: ["a block that is overwritten by the next", "a zero byte"],
  },
  "encrypted data": {
    make: () => Buffer.from(NOISE.map(() => random.int(0, 255))),
    blindTo: ["a block that is overwritten by the next", "a zero byte"],
  },
};

const splice = (bytes, at, removed, added = "") =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + removed)]);
/** The start and the length of the line, or of the record, at an offset. */
function lineAt(bytes, at) {
  const end = bytes.includes("\n") ? "\n" : "},";
  const start = bytes.lastIndexOf(end, at) + end.length;
  return [start, bytes.indexOf(end, start) + end.length - start];
}
const DAMAGE = {
  "a cut": (bytes, at) => bytes.subarray(0, at),
  "a cut at the end of a line": (bytes, at) => bytes.subarray(0, lineAt(bytes, at)[0]),
  "a lost block": (bytes, at) => splice(bytes, at, 1021),
  "a lost line": (bytes, at) => splice(bytes, ...lineAt(bytes, at)),
  "a repeated block": (bytes, at) => splice(bytes, at, 0, bytes.subarray(at - 1021, at)),
  "a repeated line"(bytes, at) {
    const [start, length] = lineAt(bytes, at);
    return splice(bytes, start, 0, bytes.subarray(start, start + length));
  },
  "a block that is overwritten by the next": (bytes, at) =>
    splice(bytes, at, 2000, bytes.subarray(at + 2000, at + 4000)),
  "a zero byte": (bytes, at) => splice(bytes, at, 1, bytes[at] === 0 ? "!" : "\0"),
};

const ROUNDS = Number(process.env.ROUNDS ?? (FULL ? 10 : 2));
for (const [kind, { make, blindTo = [] }] of Object.entries(KINDS)) {
  t.test(kind, async (t) => {
    const [accused, missed] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const references = Array.from({ length: 5 }, () => recording(make()));
      const damageIn = (bytes) => compareOutput(recording(bytes), { references }).damage;
      const sound = Buffer.from(make());
      accused.push(...[damageIn(sound)?.evidence ?? []].flat());
      for (const [name, spoil] of Object.entries(DAMAGE)) {
        // Every run has the first half, even if the number of rows varies.
        const at = random.int(2000, sound.length / 2);
        // A line of progress that is lost or repeated is no damage.
        const isProgress = /progress/.test(sound.toString("latin1", at - 30, at + 30));
        if (!blindTo.includes(name) && !isProgress && !damageIn(spoil(sound, at)))
          missed.push(name);
      }
    }
    t.strictSame({ accused, missed }, { accused: [], missed: [] });
  });
}

t.test("output that is too long to be taken apart in full", async (t) => {
  const make = () => lines(2500, (i) => `${stamp()} row ${i % 100} ${"of the report ".repeat(70)}`);
  const references = [make(), make()].map((text) => recording(text));
  const judge = (text) => compareOutput(recording(text), { references }).damage?.name;
  const sound = make();
  t.strictSame(
    [
      sound,
      sound.replace(" row 77 ", " row \0\0 "),
      sound.slice(0, sound.lastIndexOf("\n", 2.4e6) + 1),
    ].map(judge),
    [undefined, "wrong-bytes", "cut-output"],
  );
});

t.test("output may grow by the digits of a time that has passed, but not by words", async (t) => {
  const make = (delay, more = "") =>
    lines(ROWS, (i) => `[${delay + random.int(0, 99)}] ${letters(9)}${i === 300 ? more : ""}`);
  const references = [make(0), make(0)].map((text) => recording(text));
  const judge = (text) => compareOutput(recording(text), { references }).damage?.name;
  t.strictSame([make(3000), make(0, letters(2000))].map(judge), [undefined, "wrong-bytes"]);
});

t.test("a difference that leaves no mark is not compared, and is no pass", async (t) => {
  const make = () => lines(ROWS, (i) => `${stamp()} request ${i} served`);
  const references = [make(), make()].map((text) => recording(text));
  const spoilt = recording(make().replace("request 77 served", "request 77 sorved"));
  const { damage, notCompared } = compareOutput(spoilt, { references });
  t.strictSame([damage, notCompared?.kind], [undefined, "no-mark"]);
});

t.test("a large loss is reported as one, even if it leaves lines that look repeated", async (t) => {
  const make = () => lines(ROWS, (i) => `[worker one] PASSED test ${i} in ${random.int(0, 99)} ms`);
  const references = [make(), make()].map((text) => recording(text));
  const torn = `${make().split("\n", 100).join("\n")}\n${"[worker one] PASSED\n".repeat(4)}`;
  const { damage } = compareOutput(recording(torn), { references });
  t.match(damage, {
    name: "cut-output",
    evidence: { kind: "amount", lines: 104, usualLines: 600 },
  });
});

// A quadratic pattern would need hours for these, so the test would never end.
t.test("the comparers take long lines of anything, and miss no cut", async (t) => {
  const random = seeded(5);
  const PIECES = [
    "1",
    "1,",
    "1.",
    "1:",
    " ",
    "1 ",
    "-",
    "1e",
    "s",
    "\r",
    "Error.",
    "at (",
    "\x1b[1",
    "€",
    "\n",
  ];
  for (const piece of [
    ...PIECES,
    ...Array.from({ length: FULL ? 6 : 1 }, () => random.pick(PIECES) + random.pick(PIECES)),
  ]) {
    const text = `${piece.repeat(200_000 / piece.length)}x`;
    const cut = Buffer.from(text).subarray(0, random.int(1, 150_000));
    for (const other of [text, `${text.slice(0, -1)}7x`]) {
      const references = [recording(text), recording(other)];
      t.equal(
        compareOutput(recording(cut), { references }).damage?.name,
        "cut-output",
        JSON.stringify(piece),
      );
      t.ok(
        judgeStdout(recording(`${cut}?`, { stderr: text.slice(0, 9000) }), { references }).findings
          .length > 0,
      );
    }
  }
});
