// When register asks a program to wait, by a fake clock.
import { setImmediate as nextTurn } from "node:timers/promises";
import t from "tap";
import { createTurns } from "../../shared/stdout/register/turns.js";

/** Returns the times at which a program that repeats this write is asked to wait, in its first 200 ms. */
async function timesOfTurns({ workMs = 0, writeMs, length = 1000, dropped = false, pipe = true }) {
  let time = 0;
  const turns = createTurns(
    () => time,
    () => pipe,
  );
  const times = [];
  while (time < 200) {
    time += workMs + writeMs;
    turns.wroteSince(time - writeMs, length);
    turns.yieldIfDue(dropped);
    if (!turns.isYielding) continue;
    times.push(time);
    await nextTurn();
  }
  return times;
}

t.test("a program that waits for its reader gets a turn every 50 ms", async (t) => {
  t.strictSame(await timesOfTurns({ writeMs: 1 }), [50, 100, 150, 200]);
  t.strictSame(await timesOfTurns({ workMs: 4, writeMs: 1, length: 2000 }), [50, 100, 150, 200]);
  t.strictSame(await timesOfTurns({ writeMs: 70, length: 65_536 }), [70, 140, 210], "long writes");
  const dropped = { workMs: 1, writeMs: 0, length: 1, dropped: true };
  t.strictSame(await timesOfTurns(dropped), [50, 100, 150, 200], "a reader that has left");
});

t.test("a program that the runtime would not ask to wait is not asked", async (t) => {
  t.strictSame(await timesOfTurns({ workMs: 1, writeMs: 0 }), [], "a prompt reader");
  t.strictSame(await timesOfTurns({ writeMs: 10, length: 10 }), [], "little output");
  t.strictSame(await timesOfTurns({ writeMs: 1, pipe: false }), [], "a file");
});
