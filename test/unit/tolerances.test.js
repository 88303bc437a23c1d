// Each of check's tolerances excuses one case, and does not excuse a near miss. Each is also
// switched off once, to show that the excused case depends on it.
import { gzipSync } from "node:zlib";
import t from "tap";
import { judgeStdout } from "../../bench/check/judge/delivery.js";
import { judgeLeavingReader, judgeLeavingStderr } from "../../bench/check/judge/failure.js";
import { TOLERANCES } from "../../bench/check/judge/tolerances.js";
import { costing, lines, names, recording, spinning } from "../support/made-up-recordings.js";
import { outputOf } from "../support/recordings.js";

const ROWS = lines(5000, (i) => `row ${i}`);
const printing = (got, ...usual) =>
  judgeStdout(recording(got), { references: usual.map((text) => recording(text)) });
const stalled = (run) => judgeStdout(run, { references: [costing(ROWS, 0.1)] });
const moment = (time, more) => ({ time, delivered: 1, memory: 1e7, running: false, ...more });

const [A, B] = ["a", "b"].map((job) => Buffer.from(lines(300, (i) => `${job} step ${i} ✓`)));
/** The second writer's lines come in the middle of one of the first writer's characters. */
const TORN = Buffer.concat([A.subarray(0, 10), B, A.subarray(10)]);
const swollen = (endTime) =>
  recording(ROWS, {
    history: [moment(0.1), moment(1, { memory: 2e8 })],
    stalls: [{ from: 0.1, to: 3 }],
    end: { status: 0, signal: null, time: endTime },
  });
/** An endless command, which printed at these times. */
const endless = (...times) =>
  recording(ROWS, {
    end: undefined,
    history: [
      ...times.map((time, i) => moment(time, { delivered: 1000 * (i + 1) })),
      moment(10, { delivered: 1000 * times.length }),
    ],
  });
const EVERY_SECOND = endless(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
const runsOn = (text) => recording(text, { end: undefined, history: [moment(0), moment(8)] });
const complaining = (times) =>
  judgeLeavingReader(recording("r", { stderr: lines(times, (i) => `job ${i}: Broken pipe`) }), {
    references: [recording(ROWS)],
  });

/** By the tolerance's name: the case that it excuses, the near miss, and the finding of both without it. */
const CASES = {
  durations: [
    () => printing("waited 2.1 s\nrows: 7\n", "waited 0 ms\nrows: 7\n"),
    () => printing("waited 2.1 s\nrows: 9\n", "waited 0 ms\nrows: 7\n"),
    "wrong-bytes",
  ],
  recompressed: [
    () => printing(gzipSync(ROWS, { level: 1 }), gzipSync(ROWS)),
    () => printing(gzipSync(ROWS.replace("row 77", "row 78"), { level: 1 }), gzipSync(ROWS)),
    "wrong-bytes",
  ],
  interleaved: [
    () => printing(TORN, `${A}${B}`, `${B}${A}`),
    () => printing(TORN, `${A}${B}`, `${A}${B}`),
    "wrong-bytes",
  ],
  garbage: [() => stalled(swollen(2)), () => stalled(swollen(3.1)), "unbounded-memory"],
  queueing: [
    () => stalled(spinning(ROWS, 1, (time) => 1e7 + 3e7 * Math.max(time - 7.3, 0))),
    () => stalled(spinning(ROWS, 1, (time) => 1e7 + 3e6 * Math.max(time - 7.3, 0))),
    "busy-wait",
  ],
  dormant: [
    () => judgeLeavingReader(runsOn(""), { references: [endless(0, 1)] }),
    () => judgeLeavingReader(runsOn(""), { references: [EVERY_SECOND] }),
    "ignores-close",
  ],
  fewComplaints: [() => complaining(8), () => complaining(9), "ignores-close"],
  withoutStderr: [
    () => judgeLeavingStderr(runsOn(ROWS), { references: [EVERY_SECOND] }),
    () => judgeLeavingStderr(runsOn("row"), { references: [EVERY_SECOND] }),
    "ignores-close",
  ],
};

t.strictSame(Object.keys(CASES), Object.keys(TOLERANCES), "every tolerance has its cases");

for (const [name, [excused, nearMiss, finding]] of Object.entries(CASES)) {
  t.test(name, async (t) => {
    t.equal(names(excused()), "", "excused");
    t.equal(names(nearMiss()), finding, "the near miss");
    t.capture(TOLERANCES, name, () => false);
    t.equal(names(excused()), finding, "switched off");
  });
}

t.test("no tolerance applies to stdout under --expect", async (t) => {
  for (const [got, expected] of [
    ["generated 7 rows, timeout=99s\n", "generated 100 rows, timeout=30s\n"],
    ["took 2 s\n", "took 1 s\n"],
    [gzipSync(ROWS, { level: 1 }), gzipSync(ROWS)],
    [TORN, `${A}${B}`],
  ]) {
    const references = [expected, got].map((text) => recording(text));
    t.equal(
      names(judgeStdout(recording(got), { references, expected: outputOf(expected) })),
      "wrong-bytes",
    );
  }
});
