// Needs Linux: /proc
// These tests run lessons 1 to 3 directly, as a student might, with nothing of ours to stop them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { BUN, DENO, NODE20, NODE26, ROOT } from "../support/project.js";
import { sample } from "../support/sampling.js";
import { launch } from "../support/shell.js";

const GiB = 2 ** 30;
const RUNTIMES = { node: NODE20, node26: NODE26, deno: DENO, bun: BUN };
const READERS = { leaves: "head -1 >/dev/null", stalls: "sleep 300" };
const MEMORY = /^Stopped by guard.js: this lesson passed 400 MiB of memory, because .*\n$/;
const EITHER = /^Stopped by guard.js: (this lesson passed 400 MiB|the reader has left).*\n$/;

function peakOf(pid) {
  try {
    return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  } catch {
    return 0;
  }
}

/** Runs a lesson until it ends. The test kills it at 1 GiB, and does not rely on the guard. */
async function runLesson(number, runtime, reader) {
  const script = `exec "$1" "$2"/0${number}-* > >(exec 2>&-; ${READERS[reader]})`;
  const run = launch(script, [RUNTIMES[runtime], join(ROOT, "lessons")], { seconds: 200 });
  let peak = peakOf(run.child.pid);
  const timer = setInterval(() => {
    peak = Math.max(peak, peakOf(run.child.pid));
    if (peak >= GiB) run.stop();
  }, 10);
  const { status, stderr } = await run.ended;
  clearInterval(timer);
  return { status, stderr, peak };
}

// A runtime that blocks sleeps for as long as its reader stalls, and so needs no stopping.
const blocks = (number, runtime) => runtime === "deno" || (runtime === "bun" && number === 1);
const EVERY_RUN = [
  "3 node leaves",
  "2 node stalls",
  "3 bun stalls",
  "3 deno leaves",
  "1 bun leaves",
];
const CASES = [1, 2, 3].flatMap((number) =>
  Object.keys(RUNTIMES).flatMap((runtime) =>
    (blocks(number, runtime) ? ["leaves"] : ["leaves", "stalls"]).map((reader) => [
      number,
      runtime,
      reader,
    ]),
  ),
);

for (const [number, runtime, reader] of sample(CASES, (one) => EVERY_RUN.includes(one.join(" ")))) {
  t.test(`lesson ${number} stops by itself on ${runtime} when its reader ${reader}`, async (t) => {
    const { status, stderr, peak } = await runLesson(number, runtime, reader);
    t.equal(status, 1);
    t.match(stderr, reader === "stalls" ? MEMORY : EITHER);
    t.ok(peak > 0 && peak < GiB, `it peaked at ${Math.round(peak / 2 ** 20)} MiB`);
  });
}
