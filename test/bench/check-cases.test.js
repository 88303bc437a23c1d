// The known programs, live: one for each finding, and in a full run all.
// Needs Linux: the answers were found there
// Runs alone in a full run: it checks four programs at once, and some eat memory or spin
import t from "tap";
import { check } from "../support/check.js";
import { assertKnown, KNOWN, knownAs } from "../support/known-programs.js";
import { needs } from "../support/needs.js";
import { FULL } from "../support/sampling.js";

/** The cheapest of each, with the longest waits first. check.test.js meets wrong-bytes and fails-when-non-blocking. */
const LIVE = [
  "cases/after-input.sh waits-for-child on sh",
  "cases/deaf-ticker.pl on perl",
  // These two need each kind of control run.
  "cases/human-time.pl on perl",
  "cases/echo-to-dev-stdout.sh on sh",
  "cases/deno-count-ignored.mjs on deno",
  "cases/small-listing.mjs on bun",
  "cases/drain-never-comes.mjs on node",
  "cases/clear-line.mjs on node",
  "cases/spins-on-eagain.pl on perl",
  "cases/queues-records.pl on perl",
  "cases/early-summary.pl on perl",
  "cases/held-line.pl on perl",
  "cases/leaves-non-blocking.pl on perl",
  "cases/fork-twice.py on python",
];

// The sample spends nearly all its time waiting.
t.jobs = FULL ? 4 : 6;
for (const program of FULL ? KNOWN : LIVE.map(knownAs)) {
  t.test(program.name, needs(...program.needs), async (t) => {
    const { argv, stdin, expect } = program.command();
    const flags = [
      `--timeout=${program.timeout ?? 10}`,
      ...(stdin ? [`--stdin=${stdin}`] : []),
      ...(expect ? [`--expect=${expect}`] : []),
    ];
    assertKnown(t, program, (await check(argv, flags)).json("r.json").cases[0].samples[0]);
  });
}
