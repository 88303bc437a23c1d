// These tests give --watch and the API matrix made-up samples and key presses.
import t from "tap";
import {
  hasPausedEnough,
  isQueueGrowing,
  queuesForNobody,
  verdictSoFar,
} from "../../bench/suites/backpressure/activity.js";
import { hasShownEnough } from "../../bench/suites/backpressure/experiments.js";
import { Keys } from "../../bench/suites/backpressure/keys.js";

const MiB = 2 ** 20;
const ASLEEP = { delivered: 0, memory: 40 * MiB, offered: 0, largest: 4096, turns: 1, cpu: 0 };

function verdictOf(change, length = 10) {
  const full = Array.from({ length }, (_, i) => ({ ...ASLEEP, time: i / 10, ...change(i) }));
  return verdictSoFar(full.at(-1), full);
}

t.test("each way to meet a full pipe has its name", async (t) => {
  const busy = (i) => ({ running: true, cpu: i / 10 });
  for (const [verdict, change, length] of [
    ["blocks", () => ({})],
    ["blocks", (i) => ({ turns: Math.min(i, 2) })],
    ["waits", (i) => ({ turns: i })],
    ["spins", busy],
    ["queues", (i) => ({ ...busy(i), offered: i * MiB })],
    ["queues", (i) => ({ turns: i, offered: 150 * MiB })],
    ["queues", (i) => ({ turns: i, memory: i * 10 * MiB })],
    ["spins", (i) => ({ ...busy(i), memory: i * 10 * MiB })],
    [undefined, busy, 3],
    [undefined, () => ({ running: true })],
    [undefined, (i) => ({ running: i > 4 })],
    [undefined, (i) => ({ ...busy(i), offered: 2 * i })],
  ]) {
    t.equal(verdictOf(change, length), verdict, `${change}`);
  }
});

t.test("the matrix stalls on while a program may be in the middle of a crash", async (t) => {
  for (const [isEnough, change] of [
    [true, () => ({})],
    [true, (i) => ({ running: true, cpu: i / 10 })],
    [true, (i) => ({ running: true, offered: i * MiB })],
    [false, (i) => ({ running: true, cpu: i / 1000 })],
    [false, (i) => ({ running: i < 9 })],
  ]) {
    const moments = Array.from({ length: 10 }, (_, i) => ({ ...ASLEEP, ...change(i) }));
    t.equal(hasShownEnough(moments), isEnough, `${change}`);
  }
  t.equal(hasShownEnough([]), false);
});

t.test("with the reader gone, writes that are dropped are no queue", async (t) => {
  const offering = { ...ASLEEP, offered: 100 * MiB };
  t.equal(queuesForNobody(offering, ASLEEP), false);
  t.equal(queuesForNobody({ ...offering, memory: 100 * MiB }, ASLEEP), true);
  t.equal(queuesForNobody(offering, offering), true);
});

t.test("a long queue is slowed down only while the program adds to it", async (t) => {
  const session = { now: { ...ASLEEP, offered: 100 * MiB }, history: [] };
  t.equal(isQueueGrowing({ session, full: [], isWriting: true }), true);
  t.equal(isQueueGrowing({ session, full: [], isWriting: false }), false);
});

t.test("slow motion pauses for longer when memory has grown more, within limits", async (t) => {
  const mayRun = ([time, grown]) =>
    hasPausedEnough({ time: 0, memory: 0 }, { time, memory: grown * MiB }, 3 * MiB);
  for (const early of [
    [0.1, 0],
    [1, 6],
    [3, 100],
  ])
    t.equal(mayRun(early), false, `${early}`);
  for (const due of [
    [0.2, 0],
    [2, 6],
    [4, 100],
  ])
    t.equal(mayRun(due), true, `${due}`);
});

t.test("each key does what the screen says", async (t) => {
  for (const [typed, reader, restarts = 0, hasQuit = false] of [
    ["x", "unstarted"],
    ["\x1b[C", "unstarted"],
    ["S", "stall"],
    ["sr", "read"],
    ["cr", "close"],
    ["cn", "read", 1],
    ["snn", "stall", 2],
    ["sq", "stall", 0, true],
    ["\x04", "unstarted", 0, true],
  ]) {
    const keys = new Keys("unstarted");
    keys.press(typed);
    t.strictSame(
      [keys.reader, keys.restarts, keys.hasQuit],
      [reader, restarts, hasQuit],
      JSON.stringify(typed),
    );
  }
});
