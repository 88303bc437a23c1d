// When stdout holds output, checked with a fake clock against the rule in docs/stdout.md. The real
// flusher runs in this thread, and the program takes its steps while the flusher sleeps or waits.
import assert from "node:assert";
import { runInNewContext } from "node:vm";
import t from "tap";
import { freeLock, runFlusher, takeLock } from "../../shared/stdout/flusher.js";
import { sourceOfWriting, writeBatch } from "../../shared/stdout/write-all.js";
import { fakeOutputs } from "../support/fake-platform.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";

const textOf = ({ writes }) => `${Buffer.concat(writes)}`;

/** Returns true if a line that is printed now is held. */
function holdsLine(fake) {
  const before = fake.writes.length;
  fake.stdout.line("probe");
  return fake.writes.length === before;
}

/**
 * Runs the flusher beside a program until the program ends. The program is a generator, which yields
 * after each step that takes time. Returns how many times the flusher woke up.
 */
function runBeside(
  fake,
  program,
  write = (bytes) => fake.writes.push(Buffer.from(bytes)) && bytes.length,
) {
  const ENDED = Symbol();
  let wakeUps = 0;
  function runUntil(isOver) {
    while (!isOver()) if (program.next().done) throw ENDED;
    wakeUps++;
  }
  function sleep(milliseconds) {
    const end = fake.clock.time + milliseconds;
    runUntil(() => fake.clock.time >= end);
  }
  const { wait } = Atomics;
  Atomics.wait = (cell, _, value) => runUntil(() => cell[0] !== value);
  try {
    runFlusher(fake.tasks[0], write, { sleep, writeBatch, takeLock, freeLock });
  } catch (thrown) {
    if (thrown !== ENDED) throw thrown;
  } finally {
    Atomics.wait = wait;
  }
  return wakeUps;
}

function* pause({ clock }, milliseconds) {
  for (let left = milliseconds; left > 0; left--) yield clock.time++;
}

/** Plays random events, and throws at the first that breaks the rule. Returns how many calls were held. */
function playEvents(seed) {
  const random = seeded(seed);
  const fake = fakeOutputs({ batchBytes: random.pick([512, 4096, 32_768]) });
  const { stdout, clock } = fake;
  let [printed, written, heldCalls, serial, lastFastCall] = ["", "", 0, 0, 0];
  /** The calls that have not been written yet, with the length of the output after each. */
  const waiting = [];
  function check() {
    for (const bytes of fake.writes.splice(0)) written += bytes;
    while (waiting[0]?.length <= written.length) waiting.shift();
    assert(!(clock.time - waiting[0]?.time > 20), `seed ${seed}: a call was held for over 20 ms`);
  }
  function* print() {
    const gapMs = random.pick([0.001, 0.01, 0.01, 1]);
    const ending = random.pick(["\n", "\n", "\n", "", "\nrest"]);
    const filler = "x".repeat(gapMs === 1 ? random.pick([0, 1000, 5000]) : 0);
    for (let left = random.pick(gapMs === 1 ? [1, 40] : [3, 200, 3000]); left > 0; left--) {
      clock.time += gapMs;
      const text = `${serial++}${filler}${ending}`;
      stdout.write(text);
      printed += text;
      waiting.push({ length: printed.length, time: clock.time });
      check();
      if (gapMs < 1) lastFastCall = clock.time;
      if (waiting.length > 0) heldCalls++;
      assert(
        waiting.length === 0 || clock.time - lastFastCall < 20,
        `seed ${seed}: a slow call was held`,
      );
      yield;
    }
  }
  const writingAll = (name, event) =>
    function* () {
      event();
      check();
      assert(waiting.length === 0, `seed ${seed}: output was held after ${name}`);
      yield;
    };
  const EVENTS = [
    ...Array(5).fill(print),
    function* () {
      for (const _ of pause(fake, random.pick([3, 8, 30]))) yield check();
    },
    writingAll("a flush", stdout.flush),
    writingAll("a line on stderr", () => fake.stderr.line("e")),
    writingAll("the start of a child", fake.handOver),
  ];
  function* program() {
    for (let i = 0; i < 25; i++) yield* random.pick(EVENTS)();
    yield* writingAll("the start of the exit", fake.exit)();
  }
  fake.startBurst();
  runBeside(fake, program());
  assert(written === printed, `seed ${seed}: wrong bytes`);
  return heldCalls;
}

t.test("over random calls, pauses and flushes, output is held only briefly", async (t) => {
  const seeds = Array.from({ length: FULL ? 600 : 16 }, (_, seed) => seed);
  const holdingRuns = seeds.filter((seed) => playEvents(seed) > 1000);
  t.ok(holdingRuns.length > seeds.length / 2, "and most runs do hold output");
});

t.test("the flusher starts once, and only for a long burst", async (t) => {
  function flushersFor(lines, gapMs, pauseEvery = Infinity) {
    const { stdout, clock, tasks } = fakeOutputs();
    for (let i = 1; i <= lines; i++, clock.time += i % pauseEvery ? gapMs : 100) stdout.line(i);
    return tasks.length;
  }
  t.strictSame(
    [
      flushersFor(2000, 0),
      flushersFor(9000, 0.1),
      flushersFor(9000, 0, 1000),
      flushersFor(9000, 0.01),
    ],
    [0, 0, 0, 1],
  );
});

t.test("a slow reader does not stop the batching", async (t) => {
  const { stdout, writes, clock } = fakeOutputs();
  clock.writeMs = 500;
  for (let i = 0; i < 20_000; i++) stdout.line(i);
  t.ok(writes.length < 2300);
});

t.test("the flusher sleeps while the program is idle", async (t) => {
  const fake = fakeOutputs();
  fake.startBurst();
  fake.stdout.line("last");
  t.ok(runBeside(fake, pause(fake, 10_000)) < 5);
  t.equal(textOf(fake), "last\n");
});

t.test("a call that races with the end of the burst is still written", async (t) => {
  const fake = fakeOutputs();
  fake.startBurst();
  const { limit } = fake.tasks[0].cells;
  function* program() {
    while (limit[0] > 0) yield fake.clock.time++;
    // This call sees the limit as it was a moment ago.
    limit[0] = 4096;
    fake.stdout.line("raced");
    limit[0] = 0;
    yield* pause(fake, 20);
  }
  runBeside(fake, program());
  t.equal(textOf(fake), "raced\n");
});

t.test("after a write fails in the flusher, the program writes the rest itself", async (t) => {
  const fake = fakeOutputs();
  fake.startBurst();
  fake.stdout.line("held");
  runBeside(fake, pause(fake, 20), (bytes) => {
    if (fake.writes.length > 0) throw new Error("full");
    return fake.writes.push(Buffer.from(bytes.subarray(0, 1)));
  });
  fake.startBurst();
  t.strictSame([holdsLine(fake), textOf(fake)], [false, "held\nprobe\n"]);
});

t.test("where holding is not safe, every call is written at once", async (t) => {
  const refuse = () => assert.fail();
  for (const [where, changes] of Object.entries({
    "on a terminal": { isTerminal: () => true },
    "with a console that could not be wrapped": { register: () => false },
    "where children cannot be watched": { watchHandOvers: refuse },
    "where no thread may start": { startFlusher: refuse },
    "where the thread never gets ready": { startFlusher() {} },
  })) {
    const fake = fakeOutputs(changes);
    fake.startBurst();
    t.notOk(holdsLine(fake), where);
  }
});

t.test("nothing is held during a crash, or from the start of the exit", async (t) => {
  const holdsAfter = (fake, event) => [event(), fake.startBurst(), holdsLine(fake)].at(-1);
  const early = fakeOutputs();
  t.strictSame([holdsAfter(early, early.exit), early.tasks], [false, []]);
  const fake = fakeOutputs();
  t.strictSame(
    [() => {}, fake.crash].map((event) => holdsAfter(fake, event)),
    [true, false],
  );
  await null;
  t.ok(
    holdsAfter(fake, () => {}),
    "a crash that was handled is over",
  );
  t.notOk(holdsAfter(fake, fake.exit));
});

t.test("the flusher's writing needs nothing from outside its source text", async (t) => {
  const writing = runInNewContext(sourceOfWriting());
  let [calls, output] = [0, ""];
  function write(bytes) {
    if (++calls < 12) throw Object.assign(new Error(), { code: "EAGAIN" });
    output += bytes;
    return bytes.length;
  }
  const throughDeno = (bytes) => writing.writeThroughLineWriter(write, 4096, bytes);
  const sent = [0];
  for (const _ of [1, 2]) writing.writeBatch(throughDeno, Buffer.from("a\nb"), sent, 3, 512);
  t.equal(output, "a\nb");
});
