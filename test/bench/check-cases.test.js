// The known programs, live: one for each finding, and in a full run all.
// Needs Linux: the answers were found there
import t from "tap";
import { check } from "../support/check.js";
import { assertKnown, KNOWN } from "../support/known-programs.js";
import { sample } from "../support/sampling.js";

const LIVE = [
  "cases/deno-count-ignored.mjs on deno",
  "cases/split-characters.mjs on node",
  "cases/small-listing.mjs on bun",
  "cures.mjs ignores-close on node",
  "cures.mjs busy-wait on node",
  "cures.mjs out-of-order on node",
  "lessons/exercises/3-export.js on node20",
  "cases/drain-never-comes.mjs on node",
  "cases/clear-line.mjs on node",
  "cases/held-line.pl on perl",
  "cases/colour.mjs on node",
  "cases/leaves-non-blocking.pl on perl",
];

t.jobs = 4;
for (const program of sample(KNOWN, ({ name }) => LIVE.includes(name))) {
  t.test(program.name, async (t) => {
    const { argv, stdin } = program.command();
    const flags = [`--timeout=${program.timeout ?? 10}`, ...(stdin ? [`--stdin=${stdin}`] : [])];
    assertKnown(t, program, (await check(argv, flags)).json("r.json").cases[0].samples[0]);
  });
}
