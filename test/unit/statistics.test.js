import t from "tap";
import { costsOf } from "../../bench/report/streams.js";
import { holdsOne, isNoisy, medianOf, ratioOf } from "../../bench/results/statistics.js";
import { seeded } from "../support/lines.js";

const rounds = (values) => values.map((value, round) => ({ round, value }));
const ratio = (ours, theirs) => ratioOf(rounds(ours), rounds(theirs), ({ value }) => value);

t.test("a ratio worked by hand", async (t) => {
  // The base-2 logs are 1, 2 and 3: mean 2, standard error 1/sqrt(3), and t is 4.3027.
  const { value, interval } = ratio([2, 40, 8], [1, 10, 1]);
  t.strictSame(
    [value, ...interval].map((x) => x.toPrecision(3)),
    ["4.00", "0.715", "22.4"],
  );
  t.ok(holdsOne({ interval }));
  t.notOk(holdsOne(ratio([20, 210, 19], [10, 100, 10])), "drift that both share cancels");
  t.match(ratio([2], [1]), { interval: undefined });
  t.equal(ratio([2], []), undefined);
});

t.test("the 95% interval holds the true ratio 95% of the time", async (t) => {
  const random = seeded(4);
  const noise = () => Math.exp(random.next() + random.next() + random.next() - 1.5);
  for (const length of [3, 5, 20]) {
    let hits = 0;
    for (let i = 0; i < 2000; i++) {
      const [low, high] = ratio(
        Array.from({ length }, () => 2 * noise()),
        Array.from({ length }, noise),
      ).interval;
      if (low <= 2 && 2 <= high) hits++;
    }
    t.ok(hits > 1860 && hits < 1940, `${length} rounds: ${hits} of 2000`);
  }
});

t.test("medians and noise", async (t) => {
  t.equal(
    medianOf([5, null, 1, 90], (x) => x),
    5,
  );
  t.equal(
    medianOf([null], (x) => x),
    undefined,
  );
  t.strictSame(
    [
      [10, 11, 10.5],
      [10, 11, 30],
      [7, 10, 13],
    ].map(isNoisy),
    [false, true, true],
  );
});

t.test("the figures of one case, and when its reader is the bottleneck", async (t) => {
  const sample = {
    round: 0,
    bytes: 2 ** 32,
    seconds: 0.5,
    writerCpu: 0.1,
    readerCpu: 0.49,
    readerWaits: 5,
    peakBytes: 2 ** 21,
    pipeBytes: null,
  };
  const summary = (change) => costsOf({ samples: [{ ...sample, ...change }] });
  t.match(summary({}), { cpu: 25, memory: 2, readerBound: true });
  for (const change of [{ readerCpu: 0.2 }, { readerWaits: 9000 }, { readerWaits: null }]) {
    t.equal(summary(change).readerBound, false);
  }
});
