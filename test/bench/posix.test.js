// The benchmarks over the POSIX version of the system interface, which is what a Mac gets.
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { check } from "../support/check.js";
import { BRIEF, compare } from "../support/compare.js";
import { fileNeeds, needs } from "../support/needs.js";
import { NODE26, ROOT } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { launch, PATIENCE_SECONDS, shell, until } from "../support/shell.js";

fileNeeds("ps");

const env = { YES_PORTS_SYSTEM: "posix" };
const rowsOf = async (args) =>
  csvParse((await compare([...args, "--csv=-"], { env, script: 'exec "$@"' })).stdout);
t.jobs = 2;

t.test("the shootout, through a real pipe", async (t) => {
  const add = "--add=piped=test -p /dev/stdout && yes";
  t.match(await rowsOf([...BRIEF, add, "--only=piped,=bun sync", "--baseline=piped"]), [
    { name: "piped", gib_per_second: /^\d/, peak_mib: /^\d/, cpu_ms_per_gib: /^$/ },
    { name: "bun sync", ratio: /^\d/, first_byte_ms: /^\d/ },
  ]);
});

// It takes its samples as the shootout does.
if (FULL) {
  t.test("the ladder", async (t) => {
    t.match(await rowsOf(["ladder", ...BRIEF, "--only=12 node"]), [{ state: "ok", ratio: /^\d/ }]);
  });
}

/** Each script prints the id of a process that has left its group, and that outlasts the wait for its end. */
const ESCAPES = {
  "a grandchild": `perl -e '$| = 1; setpgrp; print "$$\\n"; sleep ${2 * PATIENCE_SECONDS}' & wait`,
  "an orphan": `echo "$(perl -e 'fork and exit; setpgrp; print $$; close STDOUT; sleep ${2 * PATIENCE_SECONDS}')"; sleep ${2 * PATIENCE_SECONDS}`,
};

for (const [what, script] of Object.entries(ESCAPES)) {
  t.test(
    `${what} that has just left its group is stopped with the rest`,
    needs("perl"),
    async (t) => {
      const argv = [NODE26, join(ROOT, "test/fixtures/escaping-grandchild.js"), script];
      const run = launch('exec "$@"', argv, { env, stdio: "pipe" });
      await until(() => /^\d+\n$/.test(run.stdout), "the process's id");
      const isDead = async () =>
        /^\s*(Z|$)/.test((await shell('ps -o stat= -p "$1"', [run.stdout.trim()])).stdout);
      await t.resolves(until(isDead, "its end"));
      run.child.stdin.end();
      await run.ended;
    },
  );
}

t.test("race", async (t) => {
  t.match(await rowsOf(["race", "--rounds=1", "--add=a=seq 99999", "--add=b=seq 99998"]), [
    { state: "ok", seconds: /^\d/ },
    { state: "failed", reason: "differs" },
  ]);
});

t.test("check", async (t) => {
  t.strictSame((await check(["seq", "100000"], [], { env })).found, ["fails-when-non-blocking"]);
  if (!FULL) return;
  const run = await check([NODE26, join(ROOT, "test/fixtures/cases/json-then-exit.mjs")], [], {
    env,
  });
  t.match(run, { status: 1, last: /^faults: cut-output$/ });
});
