// When stdout holds output, checked with a fake clock against the rule in docs/stdout.md.
import assert from "node:assert";
import t from "tap";
import { fakeOutputs } from "../support/fake-platform.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";

/** Each prints two bytes. The second item is how many such calls may pass before a pause is noticed. */
const CALLS = [
  [(stdout) => stdout.line("a"), 32],
  [(stdout) => stdout.line(7), 256],
  [(stdout) => stdout.line`${7}`, 32],
  [(stdout) => stdout.write("ab"), 32],
  [(stdout) => stdout.write(Uint8Array.of(1, 2)), 32],
];

/** Plays random events, and throws at the first that breaks the rule. Returns how many calls were held. */
function playEvents(seed) {
  const random = seeded(seed);
  const place = { terminal: seed % 10 === 8, worker: seed % 10 === 9 };
  const fake = fakeOutputs(place);
  const { stdout, clock } = fake;
  let [printed, written, heldCalls] = [0, 0, 0];
  function isHolding() {
    for (const { length } of fake.writes.splice(0)) written += length;
    return written < printed;
  }

  // This is the rule's own record, which knows nothing of the library's states.
  let [isCrashing, isExiting] = [false, false];
  let [callsSincePause, callsSinceFlush, flushesSincePause] = [0, Infinity, 0];
  /** The share of the calls between two clock checks that may be left: 0 after an event that writes. */
  let unchecked = 0;
  /** The same share, for the calls that may pass before the last pause is noticed. */
  let unnoticed = 0;

  function mayHold() {
    if (place.terminal || place.worker || isCrashing || isExiting) return false;
    if (callsSinceFlush < Math.max(256 / 2 ** flushesSincePause, 4) && flushesSincePause > 0)
      return false;
    return callsSinceFlush >= 4 && (callsSincePause >= 128 || unnoticed > 0);
  }
  function print() {
    const [call, callsPerCheck] = random.pick(CALLS);
    const gapMs = random.pick([0, 0, 0.01, 0.5]);
    for (let left = random.pick([1, 3, 100, 200, 3000, 3000]); left > 0; left--) {
      clock.time += gapMs;
      call(stdout);
      printed += 2;
      if (isHolding()) {
        assert(mayHold(), `seed ${seed}: a call was held outside a burst`);
        heldCalls++;
      }
      callsSincePause++;
      callsSinceFlush++;
      unchecked = 1;
      unnoticed -= 1 / callsPerCheck;
    }
  }
  const writingAll = (name, event) => () => {
    event();
    unchecked = unnoticed = 0;
    assert(!isHolding(), `seed ${seed}: output was held after ${name}`);
  };
  const EVENTS = [
    ...Array(6).fill(print),
    () => {
      clock.time += random.pick([21, 200]);
      callsSincePause = flushesSincePause = 0;
      unnoticed = unchecked;
    },
    () => {
      clock.writeMs = random.pick([0, 0, 100]);
    },
    writingAll("a flush", () => {
      stdout.flush();
      callsSinceFlush = 0;
      flushesSincePause++;
    }),
    writingAll("a line on stderr", () => fake.stderr.line("e")),
    writingAll("writeHeld", fake.writeHeld),
    writingAll("going idle", () => {
      fake.goIdle();
      isCrashing = false;
    }),
  ];
  const ENDINGS = [
    writingAll("a crash", () => {
      fake.crash();
      isCrashing = true;
    }),
    writingAll("the start of the exit", () => {
      fake.exit();
      isExiting = true;
    }),
  ];
  for (let i = 0; i < 40; i++) random.pick(random.next() < 0.03 ? ENDINGS : EVENTS)();
  fake.exit();
  assert(!isHolding(), `seed ${seed}: output was lost`);
  return heldCalls;
}

t.test(
  "over random writes, flushes, pauses and endings, output is held only in a burst",
  async (t) => {
    const seeds = Array.from({ length: FULL ? 600 : 60 }, (_, seed) => seed);
    const holdingRuns = seeds.filter((seed) => playEvents(seed) > 1000);
    t.ok(holdingRuns.length > seeds.length / 2, "and most runs do hold output");
  },
);

function printIntegers(stdout, count) {
  for (let i = 0; i < count; i++) stdout.line(i);
}

t.test("a burst is batched until the program is idle", async (t) => {
  const { stdout, writes, timers, goIdle } = fakeOutputs();
  printIntegers(stdout, 20_000);
  t.strictSame([writes.length, timers.length], [128 + 3, 1]);
  t.ok(timers[0].milliseconds < 20);
  goIdle();
  t.match(`${writes.at(-1)}`, /\n19999\n$/);
});

t.test("a program that keeps flushing soon gets its batches back", async (t) => {
  const { stdout, writes, writeHeld } = fakeOutputs();
  function writesFor(flush) {
    writes.length = 0;
    printIntegers(stdout, 1000);
    flush();
    return writes.length - 1;
  }
  const direct = Array.from({ length: 8 }, () => writesFor(stdout.flush));
  t.strictSame(direct, [128, 128, 64, 32, 16, 8, 4, 4]);
  t.strictSame([writesFor(writeHeld), writesFor(writeHeld)], [4, 0], "writeHeld ends no burst");
});

t.test("neither a slow reader nor a crash that is handled stops the batching", async (t) => {
  const { stdout, writes, clock, crash, goIdle } = fakeOutputs();
  crash();
  goIdle();
  clock.writeMs = 500;
  printIntegers(stdout, 20_000);
  t.equal(writes.length, 128 + 3);
});

t.test("the shorter the burst, the sooner a pause after it is noticed", async (t) => {
  const { stdout, writes, clock } = fakeOutputs();
  /** Returns how many slow lines it takes for one to be written at once. */
  function slowLines() {
    for (let count = 1; ; count++) {
      clock.time += 200;
      stdout.line("last");
      if (`${writes.at(-1)}`.endsWith("last\n")) return count;
    }
  }
  for (const lines of [0, 5, 1000, 5000, 30_000, 100_000]) {
    printIntegers(stdout, lines);
    t.ok(slowLines() <= (lines <= 1000 ? 1 : Math.min(32, 1 + lines / 1000)), `${lines} lines`);
  }
});

t.test("a steady flow is held for 20 ms at most", async (t) => {
  const { stdout, writes, clock } = fakeOutputs();
  let longest = 0;
  for (let heldMs = 0, i = 0; i < 1000; i++, clock.time += 2) {
    const before = writes.length;
    stdout.line(i);
    heldMs = writes.length > before ? 0 : heldMs + 2;
    longest = Math.max(longest, heldMs);
  }
  t.equal(longest, 20);
});
