// The scripts in bin/, which pass on what a runtime's start-up would hide.
// Needs Linux: FFI and /proc
import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { ENGINE_NAMES } from "../../shared/repeat/engines.js";
import { failure, foreignProject } from "../support/installed-yes.js";
import { needs } from "../support/needs.js";
import { BROKEN_PIPE, MiB, QUIET_DEATH, reading } from "../support/piped.js";
import { ROOT, scratch } from "../support/project.js";
import { everyNth, oneOf } from "../support/sampling.js";
import { shell } from "../support/shell.js";

const cwd = foreignProject();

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
    await writer.untilBlocked();
    for (const signal of ["SIGHUP", "SIGINT", "SIGTERM", "SIGUSR1", "SIGPIPE"])
      process.kill(writer.pid, signal);
    t.equal(await writer.take(20 * MiB), 20 * MiB, "ignored signals stay ignored");
    t.strictSame(await writer.leave(), BROKEN_PIPE);

    if (engine === "zero-copy") continue;
    const limited = await shell(`trap '' XFSZ; ulimit -f 2000; "$@" >out`, argv, {
      cwd: scratch(),
    });
    t.strictSame(limited, failure("standard output: File too large"));
  }

  const writer = reading(t, [yes], "y");
  await writer.untilBlocked();
  t.match(
    readFileSync(`/proc/${writer.pid}/cmdline`, "utf8"),
    /^(node|deno|bun)\0/,
    "the launcher execs",
  );
}

async function keepsSignalsOff(t, yes, turn) {
  // One at a time: a runtime's handling of one signal can take over others.
  const signals = ["HUP", "INT", "QUIT", "USR1", "USR2", "PIPE", "ALRM", "TERM", "XCPU"];
  for (const [i, manner] of ["ignore", "block"].entries()) {
    for (const signal of everyNth(signals, 3, turn + i)) {
      const writer = reading(t, ["env", `--${manner}-signal=${signal}`, yes], "abcdef");
      await writer.untilBlocked();
      process.kill(writer.pid, `SIG${signal}`);
      t.equal(await writer.take(5 * MiB), 5 * MiB, `${manner} ${signal}`);
      t.strictSame(await writer.leave(), signal === "PIPE" ? BROKEN_PIPE : QUIET_DEATH);
    }
  }
}

t.jobs = 2;
for (const [turn, runtime] of ["node", "deno", "bun"].entries()) {
  const yes = join(ROOT, `bin/yes-${runtime}`);
  t.test(`${runtime}: closed descriptors, limits and settings`, (t) =>
    seesWhatRuntimesHide(t, yes, turn),
  );
  t.test(`${runtime}: ignored and blocked signals`, needs("GNU env"), (t) =>
    keepsSignalsOff(t, yes, turn),
  );

  t.test(`${runtime}: it is not installed`, async (t) => {
    t.match(await shell('PATH=/nowhere "$1"', [yes]), {
      status: 127,
      stderr: new RegExp(`^yes-${runtime}: ${runtime} is not on PATH. Get it`),
    });
  });

  for (const sh of oneOf([["dash"], ["busybox", "sh"]], turn)) {
    t.test(`${runtime}: under ${sh[0]}`, needs(sh[0]), async (t) => {
      t.equal((await shell('"$@" a | head -1', [...sh, yes])).stdout, "a\n");
    });
  }
}
