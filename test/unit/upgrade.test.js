// A results file from an earlier release is brought up to date as it is loaded.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { ROOT, scratch } from "../support/project.js";

const SAVED = join(ROOT, "test/saved/check-v1.json");

/** Opens the saved check, with these fields in its first finding. */
function openWith(fields) {
  const run = JSON.parse(readFileSync(SAVED, "utf8"));
  Object.assign(run.cases[0].samples[0].experiments[0].findings[0], fields);
  const path = join(scratch(), "in.json");
  writeFileSync(path, JSON.stringify(run));
  return openResults(path);
}

const experimentsOf = ({ results }) => results.cases[0].samples[0].experiments;

t.test("the first release's check gains ids and cures, and is reported whole", async (t) => {
  const opened = await openResults(SAVED);
  t.strictSame(
    experimentsOf(opened).map(({ id }) => id),
    ["late-pipe", "late-socket", "late-non-blocking-pipe", "leaves-pipe", "leaves-socket"],
  );
  t.match(
    toTerminal(opened.presenter.present(opened.results), { colour: false }),
    /65,536 of 400,001 bytes.*To see it.*Cured by yes-ports\/register.*faults: cut-output\n?$/s,
  );
});

t.test("what was saved twice is kept once", async (t) => {
  const cure = { state: "not cured", why: "it gave hangs" };
  for (const [fields, expected] of [
    [{ registerCures: true }, { state: "cured" }],
    [{ registerCures: false }, { state: "not cured" }],
    [{ registerCures: undefined }, { state: "not tried" }],
    [{ registerCures: false, cure, inFile: true }, cure],
  ]) {
    const [finding] = experimentsOf(await openWith(fields))[0].findings;
    t.strictSame(finding.cure, expected);
    t.strictSame(Object.keys(finding), ["name", "evidence", "reproduce", "cure"]);
  }
});

t.test("a cause that was known only from the evidence's words becomes a field", async (t) => {
  const opened = await openWith({ name: "crash-on-close", evidence: "ConnectionResetError" });
  t.equal(experimentsOf(opened)[0].findings[0].cause, "connection-reset");
});
