// The order in which run.js starts files, and what it says of them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { PASS, suiteOf } from "../support/made-up-suite.js";
import { shell } from "../support/shell.js";

const MARKERS = { a: "// Runs alone: why", b: "// Runs alone in a full run: why", c: "" };

/** Runs three files, of which `together` wait for each other. Returns their events, and the log. */
async function runAll(flag, together) {
  const codeOf = (name, marker) => `${marker}
    import { appendFileSync, readFileSync } from "node:fs";
    import { setTimeout as delay } from "node:timers/promises";
    appendFileSync("events", "<${name}");
    const partners = ${JSON.stringify(together.includes(name) ? together : [])};
    do await delay(100);
    while (!partners.every((other) => readFileSync("events").includes(other)));
    appendFileSync("events", ">");
    ${PASS}`;
  const files = Object.entries(MARKERS).map(([name, marker]) => [name, codeOf(name, marker)]);
  const cwd = suiteOf(Object.fromEntries(files));
  await shell(`node test/run.js ${flag} >log`, [], { cwd });
  return ["events", "log"].map((file) => readFileSync(join(cwd, file), "utf8"));
}

t.test("a file that runs alone starts when the others have ended", async (t) => {
  const [events, log] = await runAll("", ["b", "c"]);
  t.match(events, /^<[bc]<[bc]>><a>$/);
  t.match(log, /^(ok .*\n){3}3 passed, 0 failed\n$/);
});

t.test("a full run has more such files, and names each file as it starts", async (t) => {
  const [events, log] = await runAll("--full", []);
  t.equal(events, "<c><a><b>");
  t.match(log, /^(start {2}(\S+)\nok +\2 .*\n){3}3 passed, 0 failed\n$/);
});
