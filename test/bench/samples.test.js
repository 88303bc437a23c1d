// Single checks and samples, taken in this process.
// Needs Linux: /proc
import t from "tap";
import { checkBytes } from "../../bench/measure/first-bytes.js";
import { sampleThroughput } from "../../bench/measure/throughput.js";
import { cleanUp } from "../../bench/process/cleanup.js";

t.teardown(cleanUp);

t.test("a check reads on beyond the first chunk", async (t) => {
  // A check also ends after half a second, so the clock is stopped for a slow machine.
  t.capture(performance, "now", () => 0);
  await t.rejects(checkBytes(["sh", "-c", "yes | head -c 100000; yes n"], "y"), {
    message: /^wrong output at byte 100,000: /,
  });
});

t.test("a sample is the reader's own count, after the warm-up and across a pause", async (t) => {
  const measure = (...reports) => {
    const argv = ["sh", "-c", 'printf "%s\\n" "$@" >&2', "sh", ...reports];
    return sampleThroughput(["sleep", "1000"], { reader: { argv }, duration: 0.2 });
  };
  const start = ["0.1 1", "0.25 1000", "0.35 2000"];
  t.match(await measure(...start, "0.5 3500", "0.6 9999"), { bytes: 2500, seconds: 0.25 });
  t.match(await measure(...start, "0.5 2000", "0.75 4000"), { bytes: 3000, seconds: 0.5 });
  await t.rejects(measure(...start, "0.5 2000", "0.75 2000"), "one that stops has no figure");
});
