import t from "tap";
import { spinner } from "../../shared/repeat/engines/zero-copy/pacing.js";

let clock = 0;
const spin = spinner(() => clock);

/** Waits for room that comes on the given try. A try takes a microsecond. */
function wait(times, roomOn) {
  const total = { tries: 0, found: 0 };
  for (let i = 0; i < times; i++) {
    let tries = 0;
    spin(() => {
      clock += 0.001;
      total.tries++;
      if (++tries === roomOn) total.found++;
      return tries === roomOn;
    });
  }
  return total;
}

t.strictSame(wait(1000, 20), { tries: 20_000, found: 1000 }, "a fast reader is never slept on");
t.ok(wait(100_000, Infinity).tries < 10_000, "a slow one costs almost no tries");
t.ok(wait(10_000, 20).found > 8900, "spinning comes back when the reader speeds up");
