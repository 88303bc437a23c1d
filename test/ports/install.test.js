// The package as a user gets it: from a folder, from git, and compiled by Bun.
// Needs Linux: FFI and /proc
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { ENGINE_NAMES } from "../../shared/repeat/engines.js";
import { commandsIn } from "../support/manual.js";
import { BROKEN_PIPE, MiB, QUIET_DEATH, reading } from "../support/piped.js";
import { makeBinary } from "../support/ports.js";
import { NODE20, ROOT, scratch } from "../support/project.js";
import { everyNth, FULL, oneOf } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

const work = scratch();
const failure = (cause) => ({ status: 1, stdout: "", stderr: `yes: ${cause}\n` });

// A folder full of settings that are meant for some other program.
const cwd = join(work, "someone's project");
mkdirSync(cwd);
writeFileSync(join(cwd, "noise.js"), 'console.log("noise")');
writeFileSync(join(cwd, "bunfig.toml"), 'preload = ["./noise.js"]');
writeFileSync(join(cwd, ".env"), "POSIXLY_CORRECT=1");
writeFileSync(join(cwd, "deno.json"), "{ broken");
writeFileSync(join(cwd, "package.json"), "{ broken");

async function behavesAsYes(t, yes, options) {
  const writer = reading(t, [yes, "--explain", "--engine=zero-copy"], "abcdef", options);
  await writer.takeUntil(/engine: zero-copy/);
  t.match(writer.stderr(), "engine: zero-copy");
  await writer.leave();
  const first = async (words) =>
    (await shell(`"$1" ${words} | head -1`, [yes], { ...options, encoding: "latin1" })).stdout;
  t.equal(await first("-- --help"), "--help\n");
  t.equal(await first("-- --"), "--\n");
  t.equal(await first("$'\\xff\\xfe' '' 'a b'"), "\xff\xfe  a b\n");
  t.match(await first("a --version"), /^yes \(yes-ports\)/);
  t.match(await shell('"$1" --env-file=x', [yes], options), {
    status: 1,
    stderr: "unrecognized option '--env-file=x'",
  });
  t.strictSame(
    await shell('"$1" >/dev/full', [yes], options),
    failure("standard output: No space left on device"),
  );
  t.strictSame(await reading(t, [yes], "y", options).leave(), QUIET_DEATH);
}

async function seesWhatRuntimesHide(t, yes, turn) {
  t.strictSame(await shell('"$1" --help >&-', [yes]), failure("write error: Bad file descriptor"));
  t.equal((await shell('"$1" <&- 2>&- | head -1', [yes])).stdout, "y\n");
  const limited = await shell('ulimit -f 1; "$1" | head -1', [yes], {
    env: { DENO_DIR: scratch() },
  });
  t.equal(limited.stdout, "y\n", "a file size limit does not touch a pipe");
  const env = { NODE_OPTIONS: "--require ./noise.js", BUN_OPTIONS: "--preload ./noise.js" };
  t.equal((await shell('"$1" | head -1', [yes], { cwd, env })).stdout, "y\n");

  for (const engine of oneOf(ENGINE_NAMES, turn === 1 ? 3 : turn)) {
    const argv = [yes, `--engine=${engine}`];
    t.strictSame(
      await shell('"$@" >&-', argv),
      failure("standard output: Bad file descriptor"),
      `${engine}: closed stdout`,
    );

    const writer = reading(t, argv, "abcdef", { before: "trap '' PIPE HUP INT TERM USR1" });
    await writer.untilFull();
    for (const signal of ["SIGHUP", "SIGINT", "SIGTERM", "SIGUSR1", "SIGPIPE"])
      process.kill(writer.pid, signal);
    t.equal(await writer.take(20 * MiB), 20 * MiB, "ignored signals stay ignored");
    t.strictSame(await writer.leave(), BROKEN_PIPE);

    if (engine === "zero-copy") continue;
    const limited = await shell(`trap '' XFSZ; ulimit -f 2000; "$@" >out`, argv, { cwd: work });
    t.strictSame(limited, failure("standard output: File too large"));
  }

  // One at a time: a runtime's handling of one signal can take over others.
  const signals = ["HUP", "INT", "QUIT", "USR1", "USR2", "PIPE", "ALRM", "TERM", "XCPU"];
  for (const [i, manner] of ["ignore", "block"].entries()) {
    for (const signal of everyNth(signals, 3, turn + i)) {
      const writer = reading(t, ["env", `--${manner}-signal=${signal}`, yes], "abcdef");
      await writer.untilFull();
      process.kill(writer.pid, `SIG${signal}`);
      t.equal(await writer.take(5 * MiB), 5 * MiB, `${manner} ${signal}`);
      t.strictSame(await writer.leave(), signal === "PIPE" ? BROKEN_PIPE : QUIET_DEATH);
    }
  }

  const writer = reading(t, [yes], "y");
  await writer.untilFull();
  t.match(
    await must('cat "/proc/$1/cmdline"', [writer.pid]),
    /^(node|deno|bun)\0/,
    "the launcher execs",
  );
}

// A repository of the work tree as it is, so that uncommitted changes are tested too.
const repository = join(work, "yes-ports");
await must(
  'mkdir "$1" && git ls-files -coz --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -xC "$1"',
  [repository],
  { cwd: ROOT },
);
// The benchmarks and their dependencies are most of an install's cost, so only a full run commits them.
const manifest = join(repository, "package.json");
const whole = readFileSync(manifest, "utf8");
const { dependencies, optionalDependencies, ...alone } = JSON.parse(whole);
if (!FULL) writeFileSync(manifest, JSON.stringify(alone));
await must(
  'git init -q && git add "$@" && git -c user.name=test -c user.email=test@example.com commit -qm test',
  FULL ? ["."] : ["package.json", "deno.json", "bin", "node", "deno", "bun", "shared"],
  { cwd: repository },
);
writeFileSync(manifest, whole);

const [fromFolder, fromGit] = commandsIn("docs/compatibility.md").filter((line) =>
  line.startsWith("npm install"),
);
t.ok(
  commandsIn("README.md").every(
    (line) =>
      !line.startsWith("npm install -g") ||
      line.split(" #")[0].trim() === fromFolder.split(" #")[0].trim(),
  ),
);

for (const [source, line] of Object.entries({ folder: fromFolder, git: fromGit })) {
  t.test(line, async (t) => {
    const prefix = join(work, `${source} prefix`);
    await must(line, [], {
      cwd: repository,
      env: {
        ...process.env,
        npm_config_prefix: prefix,
        npm_config_prefer_offline: "true",
        npm_config_audit: "false",
      },
    });
    const bin = join(prefix, "bin");
    t.strictSame(readdirSync(bin).sort(), ["yes-bun", "yes-compare", "yes-deno", "yes-node"]);
    const listing = () => must('find "$1" -printf "%p %T@\\n" | sort | cksum', [prefix]);
    const before = await listing();

    for (const [turn, runtime] of ["node", "deno", "bun"].entries()) {
      const yes = join(bin, `yes-${runtime}`);
      await t.test(runtime, async (t) => {
        if (source === "folder" || FULL) await behavesAsYes(t, yes, { cwd });
        if (source === "folder") await seesWhatRuntimesHide(t, yes, turn);
        const missing = await shell('PATH=/nowhere "$1"', [yes]);
        t.match(missing, {
          status: 127,
          stderr: new RegExp(`^yes-${runtime}: ${runtime} is not on PATH. Get it`),
        });

        for (const sh of oneOf(["dash", "busybox sh"], turn)) {
          t.equal((await shell(`${sh} "$1" a | head -1`, [yes])).stdout, "a\n", `under ${sh}`);
        }

        const link = join(scratch(), "yes");
        symlinkSync(yes, link);
        t.equal((await shell('"$1" | head -1', [link])).stdout, "y\n", "linked under another name");
      });
    }

    if (source === "git" && !FULL) return;
    t.match(await shell('"$1" race --add=a=true --rounds=1', [join(bin, "yes-compare")]), {
      status: 0,
    });
    // The two sources hold the same files, so one shows that each benchmark finds its own.
    if (source === "git") return;
    const onlyNode = scratch();
    symlinkSync(NODE20, join(onlyNode, "node"));
    const compare = (path, words) =>
      shell(`PATH=${path} "$1" ${words}`, [join(bin, "yes-compare")], { cwd });
    const bare = await compare(
      onlyNode,
      "--quick --rounds 1 --duration 0.1 --only auto --full --html out.html",
    );
    t.match(bare, {
      status: 0,
      stdout: /node auto +[~*]*\d.*deno auto +skipped: deno is not installed.*bun auto +skipped/s,
    });
    t.match(bare.stdout, /pv is not installed, so a stand-in.*Through a stand-in for pv/s);
    t.match(await compare("$PATH", "ladder --quick --rounds 1 --duration 0.1 --only '07 deno'"), {
      status: 0,
      stdout: /deno +[~*]*\d/,
    });
    // A long line leaves few sizes to sweep.
    const long = FULL ? "" : `--line ${"y".repeat(70_000)}`;
    t.match(await compare("$PATH", `sizes --quick --duration 0.1 --only 'deno sync' ${long}`), {
      status: 0,
      stdout: "picked",
    });
    t.equal(await listing(), before, "nothing was written into the installation");
  });
}

t.test("npm run binary", async (t) => {
  const binary = makeBinary();
  await behavesAsYes(t, binary, { cwd: work });
  for (const engine of ENGINE_NAMES) {
    const writer = reading(t, [binary, `--engine=${engine}`], "abcdef", { nonBlocking: true });
    await writer.untilFull();
    t.equal(await writer.take(20 * MiB), 20 * MiB);
    t.strictSame(await writer.leave(), QUIET_DEATH);
  }
});
