// The pacer against a simulated pipe and reader. Times are in microseconds, and none is real.
import t from "tap";
import { FIRST_PACE, FLOOR_RATE, nextPace } from "../../shared/repeat/engines/zero-copy/pacing.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";

const MiB = 2 ** 20;

/** A writer that does not nap is woken for each slot, and never starves its reader. */
function simulate({ queued, slot, rate, lateness, waking = 0, pace = FIRST_PACE, cycles = 3000 }) {
  const total = { taken: 0, elapsed: 0 };
  for (let i = 0; i < cycles; i++) {
    const slept = pace.nap > 0 ? pace.nap + lateness() : 0;
    const away = Math.max(slept, slot / rate);
    const taken = Math.min(queued, away * rate);
    const elapsed = away + (slept * rate > queued ? waking : 0);
    pace = nextPace(pace, { queued, taken, elapsed, slept });
    total.taken += taken;
    total.elapsed += elapsed;
  }
  return { pace, fed: total.taken / total.elapsed / rate, wakeUps: cycles / (total.taken / slot) };
}

t.test("no pipe size, reader speed or timer starves the reader", async (t) => {
  const random = seeded(3);
  const starved = [];
  for (let i = 0; i < (FULL ? 300 : 60); i++) {
    const slot = random.pick([4096, 32_768]);
    const queued = slot * random.pick([1, 2, 16, 256]);
    const rate = 10 ** (random.next() * 5.5);
    const late = random.pick([1, 20, 70, 300]);
    const { fed } = simulate({
      queued,
      slot,
      rate,
      lateness: () => late * (0.5 + random.next()),
      cycles: 5000 + (500 * queued) / slot,
    });
    if (fed < 0.9) starved.push({ queued, rate, late, fed });
  }
  t.strictSame(starved, []);
});

const roomy = { queued: 8 * MiB, slot: 32_768, lateness: () => 30 };

t.test("a well-filled pipe saves nearly all the wake-ups", async (t) => {
  for (const rate of [5000, 30_000, 60_000]) t.ok(simulate({ ...roomy, rate }).wakeUps < 0.05);
});

t.test("a starved reader that is slow to wake is not taken for a slow one", async (t) => {
  const { pace } = simulate({ ...roomy, rate: 10_000 });
  t.ok(simulate({ ...roomy, rate: 60_000, waking: 100, pace }).fed > 0.95);
});

t.test("a reader that speeds up is followed within a few naps", async (t) => {
  const slow = simulate({ ...roomy, rate: 10 });
  t.ok(slow.pace.nap <= roomy.queued / FLOOR_RATE, "even the longest nap beats plain writes");
  const { pace } = simulate({ ...roomy, rate: 100_000, pace: slow.pace, cycles: 20 });
  t.ok(simulate({ ...roomy, rate: 100_000, pace, cycles: 10 }).fed > 0.99);
});

t.test("pacing comes back after a spell of late wake-ups", async (t) => {
  const busy = simulate({ ...roomy, rate: 60_000, lateness: () => 2000 });
  t.ok(busy.wakeUps > 0.1);
  const { pace } = simulate({ ...roomy, rate: 60_000, pace: busy.pace, cycles: 200_000 });
  t.ok(simulate({ ...roomy, rate: 60_000, pace }).wakeUps < 0.05);
});

t.test("with no figure for the queued there is no nap", async (t) => {
  t.equal(nextPace(FIRST_PACE, { queued: 0, taken: MiB, elapsed: 50, slept: 0 }).nap, 0);
});
