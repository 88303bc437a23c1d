// check as a command: its statuses, options, bounds and advice.
// Needs Linux: /proc, to see what is left behind
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { conclude } from "../../bench/check/report/present.js";
import { check } from "../support/check.js";
import { compare, startCompare } from "../support/compare.js";
import { needs } from "../support/needs.js";
import { BUN, DENO, NODE20, NODE26, ROOT, scratch } from "../support/project.js";
import { FULL, sample } from "../support/sampling.js";
import { shell, until } from "../support/shell.js";

const fixture = (path) => join(ROOT, "test/fixtures", path);
t.jobs = 4;

t.test("a clean command, and one whose status is not 0", async (t) => {
  const run = await check(["sh", "-c", "seq 100000; exit 3"], ["--csv=r.csv", "--html=r.html"], {
    node: NODE20,
  });
  t.match(run, {
    status: 0,
    last: /^no faults$/,
    stdout: /^Even into a file, it ends with status 3/,
  });
  t.match(run.stderr, /^The command will be run several times/);
  t.equal(csvParse(run.read("r.csv")).length, 8);
  t.equal(
    (await compare(["report", "r.json"], { cwd: run.cwd, script: 'exec "$@"' })).stdout,
    run.stdout,
  );
});

t.test("warnings count under --strict, unless they are ignored", async (t) => {
  const run = await check(["seq", "100000"], ["--strict"]);
  t.match(run, { status: 1, last: /^faults: fails-when-non-blocking$/ });
  const [saved] = run.json("r.json").cases;
  const facts = { strict: true, ignored: ["fails-when-non-blocking"] };
  t.strictSame(conclude({ ...saved, facts }), { status: 0, line: "no faults" });
});

t.test("the last line counts what was not tested", async (t) => {
  t.match(await check(["true"]), { status: 3, last: /^not tested: it printed nothing$/ });
  t.match(await check(["echo", "hi"], ["--fail-on=not-tested"]), {
    status: 3,
    last: /^no faults \(\d of 10 experiments not tested\)$/,
    stdout: /too.*small/s,
  });
  t.match(await check(["no-such-command"]), {
    status: 2,
    stderr: /compare: cannot run no-such-command: No such file/,
  });
});

t.test("a reference run that was cut short does not pass for output that varies", async (t) => {
  const secondRunIs = (cut) =>
    check(["sh", "-c", `echo >>runs; if [ $(wc -l <runs) = 2 ]; then ${cut}; else seq 99999; fi`]);
  t.match(await secondRunIs("seq 99999 | head -c 70000"), {
    last: /^faults: cut-output$/,
    stdout: /stopped in mid-line after 70,000 bytes/,
  });
  // judging.test.js has the rest, from recordings.
  if (!FULL) return;
  t.equal((await secondRunIs("seq 99990")).status, 0, "fewer whole lines may be right");
  const onlyAtFirst = "echo >>runs; if [ $(wc -l <runs) -le 2 ]; then seq 99999; fi";
  t.match(await check(["sh", "-c", onlyAtFirst]), { status: 3, last: /does not print its output/ });
});

t.test("input is replayed, in the user's folder and environment", async (t) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "expected"), "a\nb\nde_DE\n");
  const command = ["sh", "-c", 'cat; echo "$LANGUAGE"'];
  const options = { cwd, script: 'printf "a\\nb\\n" | "$@"', env: { LANGUAGE: "de_DE" } };
  if (FULL) t.match(await check(command, ["--expect=expected"], options), { status: 0 });
  const wrong = await check(command, ["--expect=expected"], {
    ...options,
    env: { LANGUAGE: "fr" },
  });
  t.match(wrong, {
    status: 1,
    last: /^faults: wrong-bytes$/,
    stdout: /byte\s+4:\s+expected\s+"de_DE\\n".*"fr\\n"/s,
  });
});

t.test("env gives the command a variable whose name a shell would drop", async (t) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "expected"), "x\n");
  const command = ["env", "app.mode=x", "printenv", "app.mode"];
  t.match(await check(command, ["--expect=expected"], { cwd }), { status: 0 });
});

t.test("colours that flood a terminal are not taken for a pager", needs("perl"), async (t) => {
  const program = 'print -t STDOUT ? "\\e[32m" x 4000 : "", "$_\\n" for 1 .. 500';
  const run = await check(["perl", "-e", program]);
  t.match(run, { status: 0, stdout: /with a terminal: it was stopped there after/ });
  t.notMatch(run.stdout, "pager");
});

t.test("a command that is slow on a terminal is waited for while it prints", async (t) => {
  const script = "for i in 1 2 3 4 5 6 7; do [ ! -t 1 ] || sleep 0.5; echo $i; done";
  const run = await check(["sh", "-c", script]);
  t.equal(run.status, 0);
  t.notMatch(run.stdout, "with a terminal");
});

t.test("output that only seems to differ is no fault", async (t) => {
  const scripts = [
    "seq 50000; date +%s",
    's=$(date +%s%N); seq 50000; echo "took $((($(date +%s%N) - s) / 300000000)) s"',
  ];
  for (const script of sample(scripts, (_, i) => i === 0)) {
    t.match(await check(["sh", "-c", script]), { status: 0 }, script);
  }
});

t.test(
  "endless commands and their children are bounded, and nothing is left",
  needs("setsid"),
  async (t) => {
    t.match(await check(["sh", "-c", "setsid sleep 600 & exec yes"]), {
      status: 0,
      stdout: /still\s+going/,
    });
    const run = startCompare(["check", "--", "sh", "-c", "setsid sleep 600 & sleep 600"]);
    await until(
      () => run.leftovers().filter((one) => one.startsWith("sleep")).length === 2,
      "the children",
    );
    run.child.kill("SIGINT");
    const { status, stdout } = await run.ended;
    t.strictSame([status, run.leftovers()], [130, []]);
    t.match(stdout, /\nnot tested: it was interrupted\n$/);
  },
);

t.test("a full temporary folder is not the command's fault", needs("unshare"), async (t) => {
  const script = `exec unshare -rm sh -c 'mount -t tmpfs -o size=256k none "$TMPDIR" && exec "$@"' sh "$@"`;
  if ((await shell("unshare -rm true")).status !== 0)
    return t.pass("needs user namespaces", { skip: true });
  t.match(await check(["seq", "100000"], [], { script }), {
    status: 3,
    last: /^not tested: the temporary folder \S+ is full/,
  });
  t.match(await compare(["race", "--add=a=seq 100000"], { script }), {
    status: 2,
    stderr: /temporary folder \S+ is full/,
  });
});

t.test("a command that crashes into a file too is not tested", async (t) => {
  t.match(await check(["sh", "-c", "seq 15000; kill -SEGV $$"]), {
    status: 3,
    last: /^not tested: it crashes into a file too, with signal SIGSEGV/,
  });
});

t.test("a preload reaches Deno through a launcher, and Bun from a path with a space", async (t) => {
  const root = join(scratch(), "a b");
  for (const folder of ["bench", "shared", "node"])
    cpSync(join(ROOT, folder), join(root, folder), { recursive: true });
  cpSync(join(ROOT, "package.json"), join(root, "package.json"));
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  const { preloadFor, withPreload } = await import(join(root, "bench/check/observe/preload.js"));
  const { preloadLine, SET_FOLDER } = await import(
    join(root, "bench/check/report/preload-line.js")
  );
  const module = { esm: "shared/stdout/register.js", cjs: "shared/stdout/cjs/register.cjs" };
  const script = join(root, "is-registered.mjs");
  writeFileSync(script, 'console.log(Symbol.for("yes-ports-stdout@3 outputs") in globalThis);');
  for (const [kind, ...argv] of [
    ["deno", "env", DENO, "run", "--allow-all"],
    ["deno", DENO, "-q", "run"],
    ["deno", DENO],
    ["bun", BUN],
    ["node", NODE26],
  ]) {
    const command = { argv: [...argv, script], env: {} };
    const preload = preloadFor(command, [kind], module);
    const line = `${SET_FOLDER}; ${preloadLine(command.argv, preload)}`;
    t.equal((await shell(line)).stdout, "true\n", line);
    const loaded = withPreload(command, preload);
    const variables = Object.entries(loaded.env).map(([name, value]) => `${name}=${value}`);
    t.equal((await shell('env "$@"', [...variables, ...loaded.argv])).stdout, "true\n");
  }
});

t.test(
  "Deno's partial writes are counted through a task, or reported as not counted",
  async (t) => {
    const cwd = scratch();
    const script = fixture("cases/deno-count-ignored.mjs");
    writeFileSync(
      join(cwd, "deno.json"),
      JSON.stringify({ tasks: { go: `deno run "${script}"` } }),
    );
    const run = await check(["deno", "-q", "task", "go"], [], { cwd });
    t.match(run, { last: /^faults: cut-output$/, stdout: /5 of 300,005 bytes/ });
    t.match(await check([DENO, "--version"]), { stdout: /partial\s+writes\s+was\s+not\s+loaded/ });
  },
);

// check-recorded.test.js has the same advice, from a recording.
if (FULL) {
  t.test("a crash in Python, and its cure", needs("python3"), async (t) => {
    const loop = "for i in range(99999): print(i)";
    const run = await check(["python3", "-c", loop]);
    t.match(run, { last: /^faults: crash-on-close$/, stdout: /BrokenPipeError.*signal\.SIGPIPE/s });
    const cured = `import signal\nsignal.signal(signal.SIGPIPE, signal.SIG_DFL)\ntry:\n  ${loop}\nexcept ConnectionResetError: pass`;
    t.match(await check(["python3", "-c", cured]), { status: 0, last: /^no faults/ });
  });
}

t.test("backpressure --script is this check on each runtime", async (t) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "deno.json"), '{ "imports": { "word": "./word.js" } }');
  writeFileSync(join(cwd, "word.js"), 'export default "y";');
  writeFileSync(join(cwd, "seq-bun.mjs"), 'import word from "word"; console.log(word);');
  const own = await compare(["backpressure", "--script=seq-bun.mjs", "--only=deno", "--quick"], {
    cwd,
  });
  t.match(own, { status: 0, stdout: /== On deno.*no faults/s }, "with its author's configuration");
  cpSync(fixture("cases/json-then-exit.mjs"), join(cwd, "cut.mjs"));
  const args = [
    "backpressure",
    "--script=cut.mjs",
    "--json=r.json",
    FULL ? "--only=node,bun" : "--only=node",
    "--csv=-",
  ];
  const { status, stdout, read } = await compare(args, { cwd, script: 'exec "$@"' });
  t.match(read("r.json"), "register.js");
  for (const folder of [cwd, ROOT])
    t.notMatch(read("r.json"), folder, "a file for sharing names no folder that was not typed");
  const verdicts = csvParse(stdout).filter(
    ({ condition }) => condition === "a late reader of a pipe",
  );
  t.strictSame(
    [status, verdicts.map(({ runtime, verdict }) => `${runtime} ${verdict}`)],
    [0, ["node cut-output", ...(FULL ? ["bun passed"] : [])]],
  );
});
