// Needs Linux: /proc, FFI, taskset and script
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { VERSION } from "../../bench/results/format.js";
import { BRIEF, compare, onTerminal, startCompare } from "../support/compare.js";
import { fileNeeds, needs } from "../support/needs.js";
import { NODE26, ROOT, scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { shell, until } from "../support/shell.js";

fileNeeds("GNU yes");

const add = (writers) =>
  Object.entries(writers).map(([name, command]) => `--add=${name}=${command}`);

/** A writer that is ahead of its reader may rightly use no CPU in one short sample. */
function assertCpu(t, rows) {
  t.strictSame(
    rows.filter((row) => !/^\d/.test(row.cpu_ms_per_gib)),
    [],
    "each has a CPU time",
  );
  t.ok(rows.some((row) => row.cpu_ms_per_gib > 0));
}

t.jobs = 3;
t.test("a bad contender is never a number, and the rest go on", async (t) => {
  const writers = add({
    "x missing": "no-such-writer",
    "x wrong": "yes n",
    "x crashed": "echo Error: boom >&2; kill -SEGV $$",
    "x short": "echo y",
    "x hung": "sleep 1000",
    "x flaky": "test -e ran && exit 3; touch ran; yes",
    "x stalls": "test -e checked || { touch checked; exec yes; }; yes | head -c 1M; sleep 1000",
    "x good": "sleep 0.3; yes",
  });
  const run = await compare([
    ...BRIEF,
    ...writers,
    "--only=x ,gone",
    "--runtime=gone=/nowhere",
    "--csv=r.csv",
  ]);
  t.equal(run.status, 1);
  const rows = Object.fromEntries(
    csvParse(run.read("r.csv")).map((row) => [
      row.name,
      `${row.state} [${row.gib_per_second}] ${row.reason}`,
    ]),
  );
  t.match(rows, {
    "x missing": /^skipped \[\] no-such-writer: /,
    "gone auto": /^skipped \[\] \/nowhere is not there/,
    "x wrong": /^failed \[\] wrong output at byte 0: expected "y\\ny.*", got "n\\nn.*"$/,
    "x crashed": /^failed \[\] .*SIGSEGV: Error: boom/,
    "x short": /^failed \[\] ended early/,
    "x hung": /^failed \[\] hung/,
    "x flaky": /^failed \[\] .*status 3/,
    "x stalls": /^failed \[\] hung/,
    "x good": /^ok \[\d/,
  });
  t.ok(csvParse(run.read("r.csv")).find(({ name }) => name === "x good").first_byte_ms >= 300);
  t.match(run.stdout, /x wrong failed: wrong output/);
  t.equal(
    (await compare([...BRIEF, writers[0], "--only=missing", "--baseline=x missing"])).status,
    0,
    "a skip is no failure",
  );
});

t.test("every runtime and engine", needs("pv"), async (t) => {
  const run = await compare([
    ...BRIEF,
    ...(FULL ? [] : ["--only=node auto,deno zero-copy,bun native,bun sync,console.log"]),
    "--line=-it's",
    "--json=r.json",
    "--csv=r.csv",
  ]);
  t.equal(run.status, 0);
  const results = run.json("r.json");
  t.match(results, {
    format: "yes-ports-results",
    version: VERSION,
    complete: true,
    baseline: "GNU yes",
    settings: { "bytes a line": 6 },
  });
  t.strictSame(
    results.software.map(({ name }) => name),
    ["GNU yes", "node", "deno", "bun", "pv"],
  );
  t.notMatch(
    run.read("r.json"),
    /[" ]\/(?!dev\/null)\w+\//,
    "no folder of this machine is recorded",
  );
  const rows = csvParse(run.read("r.csv"));
  t.equal(rows.length, FULL ? 16 : 8);
  for (const column of ["gib_per_second", "peak_mib", "first_byte_ms"]) {
    t.strictSame(
      // Only the ports' start-up is timed.
      rows.filter(
        (row) => !(row[column] > 0) && `${row.group} ${column}` !== "console.log first_byte_ms",
      ),
      [],
      column,
    );
  }
  assertCpu(t, rows);
  for (const { name, pipe_bytes } of rows.filter(({ group }) => group === "zero-copy")) {
    t.equal(pipe_bytes, "1048576", name);
  }
  t.match(
    run.stderr,
    /^(Warning: .*\n)?This will take about .*\n(Measuring: .*\n)+$/,
    "plain progress lines",
  );
  t.equal((await compare(["report", "r.json"], { cwd: run.cwd })).stdout, run.stdout);
});

t.test("every reader, on a terminal", needs("pv", "script"), async (t) => {
  const args = [...BRIEF, "--reader=pv-C,drain", "--only==bun auto", "--baseline=bun auto"];
  const run = await onTerminal([...args, "--csv=r.csv", "--json=r.json"], { NO_COLOR: "" });
  const rows = csvParse(run.read("r.csv")).filter((row) => row.gib_per_second > 0);
  t.strictSame(
    rows.map(({ condition }) => condition),
    ["pv -C", "drain"],
  );
  t.match(rows, [{ cpu_ms_per_gib: /^\d/ }, { cpu_ms_per_gib: /^\d/ }]);
  t.match(run.stdout, /█+░+ \d+\/\d+, \d+:\d\d left/);
  t.ok(run.stdout.includes("\x1b[1m"));
  const { stdout } = await onTerminal(["report", join(run.cwd, "r.json")]);
  t.strictSame([stdout.includes("Bun"), stdout.includes("\x1b[")], [true, false], "NO_COLOR");
});

t.test("console.log goes on after its reader has fallen behind", async (t) => {
  // Each line is longer than the pipe, so each makes Node queue the rest.
  const script = join(ROOT, "bench/suites/shootout/console-log.js");
  const argv = [NODE26, "--max-old-space-size=200", script, "--line", "y".repeat(120_000)];
  t.equal((await shell('"$@" | head -c 20000000 | wc -c', argv)).stdout, "20000000\n");
});

t.test("the control in C prints exact bytes", needs("cc"), async (t) => {
  const script = `cc -O2 -Wall -Werror -o control "$1" && ./control | head -c 20000001 | cksum
    yes | head -c 20000001 | cksum; ./control >file`;
  const run = await shell(script, [join(ROOT, "docs/runs/control.c")], { cwd: scratch() });
  t.match(run, { stdout: /^(\d+ 20000001\n)\1$/, status: 1, stderr: "tee: Invalid argument" });
});

t.test("sockets, files and whole jobs", async (t) => {
  const rowsOf = async (...args) => {
    const run = await compare([
      ...BRIEF,
      "--only=bun auto,bun zero-copy",
      "--baseline=bun auto",
      "--csv=r.csv",
      ...args,
    ]);
    return csvParse(run.read("r.csv")).filter(({ name }) => name.startsWith("bun"));
  };
  t.match(
    await rowsOf("--to=socket,tcp"),
    ["a Unix socket", "loopback TCP", "a Unix socket", "loopback TCP"]
      .toSorted()
      .map((condition) => ({ condition, state: "ok", gib_per_second: /^\d/ })),
  );
  t.match(await rowsOf("--to=pipe,file", "--bytes=64M"), [
    { condition: "64 MiB through head", state: "ok", gib_per_second: /^\d/ },
    { condition: "64 MiB through head", state: "ok" },
    { condition: /^64 MiB into a file on/, state: "ok", cpu_ms_per_gib: /^\d/ },
    { name: "bun zero-copy", state: "skipped", reason: "not for a file" },
  ]);
  const short = add({ short: "yes | head -c 200M" });
  t.match(await compare([...BRIEF, ...short, "--only=short", "--baseline=short", "--bytes=300M"]), {
    status: 1,
    stdout: /short failed: ended early/,
  });
});

t.test("another runtime, pinned, against another baseline", needs("taskset"), async (t) => {
  const [, cpu] = /^Cpus_allowed_list:\s*(\d+)/m.exec(readFileSync("/proc/self/status", "utf8"));
  const pinned = add({ pinned: "grep Cpus_allowed_list /proc/self/status >cpus; yes" });
  const run = await compare([
    ...BRIEF,
    ...pinned,
    `--runtime=next=${NODE26}`,
    "--only=next sync",
    "--baseline=pinned",
    `--pin=${cpu}`,
  ]);
  t.match(run, {
    status: 0,
    stdout: / Node +pinned\n +26\.[\d.]+\nBlocking writes, \wiB\/s +[\d.,]+ +[\d.,]+\n/,
  });
  t.equal(run.read("cpus"), `Cpus_allowed_list:\t${cpu}\n`);
});

t.test("under nohup, SIGHUP is no interruption", async (t) => {
  const args = [...BRIEF, "--add=hup=kill -HUP $(cat pid); yes", "--only=hup", "--baseline=hup"];
  const script = 'echo $$ >pid; exec nohup "$@"';
  const run = await shell(script, [join(ROOT, "bin/yes-compare"), ...args], { cwd: scratch() });
  t.equal(run.status, 0);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  t.test(`${signal} leaves no process behind`, needs("setsid"), async (t) => {
    const run = startCompare([
      "--rounds=1000",
      "--duration=0.1",
      "--reader=pv",
      ...add({ tree: "setsid sleep 1000 & echo >>starts; yes | cat" }),
      "--only=tree",
      "--json=r.json",
    ]);
    // The check and the first round start it three times, so a fourth start follows a whole round.
    await until(
      () => existsSync(join(run.cwd, "starts")) && run.read("starts").length > 3,
      "a round",
    );
    t.ok(run.leftovers().length > 0);
    run.child.kill(signal);
    const { status, stdout } = await run.ended;
    await t.resolves(until(() => run.leftovers().length === 0, "the clean-up"));
    if (signal === "SIGKILL") return;
    t.strictSame([status, run.json("r.json").complete], [130, false]);
    t.match(
      stdout,
      / tree\n.*Speed, \wiB\/s +[\d.,]+ +[\d.,]+.*interrupted/s,
      "and keeps the finished samples",
    );
  });
}

t.test("sizes marks the size that each port picks", async (t) => {
  const run = await compare([
    "sizes",
    ...BRIEF,
    FULL ? "--only=deno native,node sync" : "--only=deno native",
    "--line=abcdef",
    "--csv=r.csv",
  ]);
  const rows = csvParse(run.read("r.csv"));
  t.strictSame(
    rows.filter(({ state }) => state !== "ok"),
    [],
  );
  t.match(
    rows
      .filter(({ picked }) => picked === "true")
      .map((row) => `${row.name} ${row.block_bytes}`)
      .join(),
    FULL ? /^node sync 8190,deno native 1048572$/ : /^deno native 1048572$/,
  );
});
