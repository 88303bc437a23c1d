// Needs Linux: /proc, FFI, taskset and script
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { csvParse } from "d3-dsv";
import t from "tap";
import { readFrom } from "../../bench/measure/first-bytes.js";
import { sampleThroughput } from "../../bench/measure/throughput.js";
import { Child } from "../../bench/process/child.js";
import { cleanUp } from "../../bench/process/cleanup.js";
import { VERSION } from "../../bench/results/format.js";
import { BRIEF, compare, onTerminal, startCompare } from "../support/compare.js";
import { copyOf, ENV, NODE26, ROOT, scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { launch, shell, until } from "../support/shell.js";

const add = (writers) =>
  Object.entries(writers).map(([name, command]) => `--add=${name}=${command}`);

t.jobs = 3;
t.test("every runtime and engine", async (t) => {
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
  for (const column of ["gib_per_second", "cpu_ms_per_gib", "peak_mib", "first_byte_ms"]) {
    t.strictSame(
      // Only the ports' start-up is timed.
      rows.filter(
        (row) => !(row[column] > 0) && `${row.group} ${column}` !== "console.log first_byte_ms",
      ),
      [],
      column,
    );
  }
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

t.test("every reader", async (t) => {
  const run = await compare([...BRIEF, "--reader=pv-C,drain", "--only==bun auto", "--csv=r.csv"]);
  const rows = csvParse(run.read("r.csv")).filter(
    (row) => row.gib_per_second > 0 && row.cpu_ms_per_gib > 0,
  );
  t.strictSame(
    rows.map(({ condition }) => condition),
    ["pv -C", "pv -C", "drain", "drain"],
  );
});

t.test("console.log goes on after its reader has fallen behind", async (t) => {
  t.teardown(cleanUp);
  const argv = [
    NODE26,
    "--max-old-space-size=200",
    join(ROOT, "bench/suites/shootout/console-log.js"),
  ];
  const start = (stdout) => new Child(argv, { stdout });
  await readFrom("pipe", start, async (next) => {
    let bytes = (await next()).length;
    await delay(700);
    for (let chunk; bytes < 200_000 && chunk?.length !== 0; bytes += chunk.length)
      chunk = await next();
    t.ok(bytes >= 200_000, "far more than the pipe holds");
  });
});

t.test("a sample is the reader's own count, after the warm-up and across a pause", async (t) => {
  t.teardown(cleanUp);
  const measure = (...reports) => {
    const argv = ["sh", "-c", 'printf "%s\\n" "$@" >&2', "sh", ...reports];
    return sampleThroughput(["sleep", "60"], { reader: { argv }, duration: 0.2 });
  };
  const start = ["0.1 1", "0.25 1000", "0.35 2000"];
  t.match(await measure(...start, "0.5 3500", "0.6 9999"), { bytes: 2500, seconds: 0.25 });
  t.match(await measure(...start, "0.5 2000", "0.75 4000"), { bytes: 3000, seconds: 0.5 });
  await t.rejects(measure(...start, "0.5 2000", "0.75 2000"), "one that stops has no figure");
});

t.test("a bad contender is never a number, and the rest go on", async (t) => {
  const writers = add({
    "x missing": "no-such-writer",
    "x wrong": "yes n",
    "x late": "yes | head -c 100000; yes n",
    "x crashed": "echo Error: boom >&2; kill -SEGV $$",
    "x short": "echo y",
    "x hung": "sleep 100",
    "x flaky": "test -e ran && exit 3; touch ran; yes",
    "x stalls": "test -e checked || { touch checked; exec yes; }; yes | head -c 1M; sleep 100",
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
    "x late": /^failed \[\] wrong output at byte 100,000: /,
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

t.test("the baseline is found by what it is", async (t) => {
  const folder = scratch();
  const gnu = (await shell("command -v yes")).stdout.trim();
  writeFileSync(join(folder, "yes"), `#!/bin/sh\nexec ${gnu}\n`, { mode: 0o755 });
  const baseline = async (PATH) =>
    (
      await compare([...BRIEF, "--only=yes", "--json=r.json"], {
        env: { PATH },
        script: 'exec "$@"',
      })
    ).json("r.json").baseline;
  symlinkSync((await shell("command -v bash")).stdout.trim(), join(folder, "bash"));
  symlinkSync((await shell("command -v rm")).stdout.trim(), join(folder, "rm"));
  t.equal(await baseline(`${folder}:${ENV.PATH}`), "GNU yes", "behind an impostor");
  t.equal(await baseline(folder), "yes (not GNU)");
  symlinkSync(gnu, join(folder, "gyes"));
  t.equal(await baseline(folder), "GNU yes", "as gyes");
});

t.test("another runtime, pinned, against another baseline", async (t) => {
  const pinned = add({ pinned: "grep Cpus_allowed_list /proc/self/status >cpus; yes" });
  const run = await compare([
    ...BRIEF,
    ...pinned,
    `--runtime=next=${NODE26}`,
    "--only=next sync",
    "--baseline=pinned",
    "--pin=0",
  ]);
  t.match(run, {
    status: 0,
    stdout: / next +pinned\n +26\.[\d.]+\nBlocking writes, \wiB\/s +[\d.,]+ +[\d.,]+\n/,
  });
  t.equal(run.read("cpus"), "Cpus_allowed_list:\t0\n");
});

t.test("under nohup, SIGHUP is no interruption", async (t) => {
  const run = launch('exec nohup "$@"', [
    join(ROOT, "bin/yes-compare"),
    ...BRIEF,
    "--only==GNU yes",
  ]);
  await until(() => run.stderr.includes("Measuring"), "the start");
  run.child.kill("SIGHUP");
  t.equal((await run.ended).status, 0);
});

t.test("two first runs take turns to install, and Ctrl-C there gives 130", async (t) => {
  const cwd = copyOf("compare.sh", "package-lock.json", "scripts/lock.sh");
  mkdirSync(join(cwd, "bin"));
  const script = (name, code) =>
    writeFileSync(join(cwd, "bin", name), `#!/bin/sh\n${code}\n`, { mode: 0o755 });
  script("yes-compare", "echo ran");
  script("npm", "mkdir node_modules && sleep 1 && touch node_modules/.package-lock.json");
  const start = () =>
    launch("exec ./compare.sh", [], { cwd, env: { PATH: `${cwd}/bin:${ENV.PATH}` } });
  t.match(await Promise.all([start().ended, start().ended]), [
    { stdout: "ran" },
    { stdout: "ran" },
  ]);

  rmSync(join(cwd, "node_modules"), { recursive: true });
  script("npm", "trap 'exit 1' INT; echo started; sleep 20");
  const run = start();
  await until(() => run.stderr.includes("started"), "the install");
  process.kill(-run.child.pid, "SIGINT");
  t.strictSame([(await run.ended).status, readdirSync(join(cwd, ".runtimes"))], [130, []]);
});

t.test("on a terminal", async (t) => {
  const args = [...BRIEF, "--only=bun sync"];
  const coloured = await onTerminal(args, { NO_COLOR: "" });
  t.match(coloured.stdout, /█+░+ \d+\/\d+, \d:\d\d left/);
  t.ok(coloured.stdout.includes("\x1b[1m"));
  t.notOk((await onTerminal(args)).stdout.includes("\x1b[0m"), "NO_COLOR");
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  t.test(`${signal} leaves no process behind`, async (t) => {
    const run = startCompare([
      "--rounds=10",
      "--duration=0.1",
      "--reader=pv",
      ...add({ tree: "setsid sleep 40 & yes | cat" }),
      "--only=tree",
      "--json=r.json",
    ]);
    await until(() => run.stderr.split("Measuring").length > 4, "some samples");
    t.ok(run.leftovers().length > 0);
    run.child.kill(signal);
    const { status, stdout } = await run.ended;
    await t.resolves(until(() => run.leftovers().length === 0, "the clean-up", 5));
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
  t.ok(
    rows.some(({ condition }) => condition === "its own choice"),
    "the row for the port's own choice has the name that the report shows",
  );
});
