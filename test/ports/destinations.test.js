// The conformance suite for everything that is not a pipe.
// Needs Linux: FFI, /dev/full and pseudo-terminals
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { checker, textOf } from "../support/lines.js";
import { reading, SOCKET_ENDINGS } from "../support/piped.js";
import { FFI_PORTS, WRITERS } from "../support/ports.js";
import { untilAtRest } from "../support/processes.js";
import { scratch } from "../support/project.js";
import { onePerRuntime } from "../support/sampling.js";
import { launch, shell } from "../support/shell.js";

const text = textOf(3001);
// The file size limit would apply to Deno's cache too.
const env = { DENO_DIR: "/dev/null" };
const failure = (cause) => ({ status: 1, stdout: "", stderr: `yes: standard output: ${cause}\n` });

async function socketPair(address) {
  const server = createServer({ pauseOnConnect: true }).listen(address);
  await once(server, "listening");
  const bound = server.address();
  const theirs = connect(bound.port ? { port: bound.port, host: "127.0.0.1" } : bound);
  const [[ours]] = await Promise.all([once(server, "connection"), once(theirs, "connect")]);
  server.close();
  return { ours, theirs };
}

t.jobs = 2;
for (const { name, port, engine, argv } of onePerRuntime(WRITERS, 3, ({ name }) =>
  /^(bun, auto|deno without FFI, sync|node with koffi, zero-copy)$/.test(name),
)) {
  const cwd = scratch();
  const file = join(cwd, "out");

  t.test(name, async (t) => {
    if (port.name !== "deno without FFI") {
      writeFileSync(file, "old\n");
      t.strictSame(
        await shell('exec "$@" 1<out', argv, { cwd }),
        failure("Bad file descriptor"),
        "a read-only file",
      );
      const readEnd = await shell('exec "$@" 1< <(sleep 600 2>&-)', argv);
      t.strictSame(readEnd, failure("Bad file descriptor"), "the read end of a pipe");
    }
    t.strictSame(
      await shell('exec "$@" >/dev/full', argv),
      failure("No space left on device"),
      "/dev/full",
    );
    if (engine === "zero-copy") return;

    writeFileSync(file, "old\n");
    const appended = await shell('ulimit -f 3000; exec "$@" >>out', [...argv, text], { cwd, env });
    t.strictSame(
      appended,
      { status: "SIGXFSZ", stdout: "", stderr: "" },
      "dies at the file size limit",
    );
    t.equal(readFileSync(file).toString("utf8", 0, 4), "old\n", "appends");
    t.equal(
      checker(text)(readFileSync(file).subarray(4)),
      3000 * 1024 - 4,
      "up to the last byte allowed",
    );

    await shell('ulimit -f 100; exec "$@" >out', [...argv, text], { cwd, env });
    t.equal(checker(text)(readFileSync(file)), 100 * 1024, "a limit inside the first block");

    const terminal = reading(t, argv, "abcdef", { ends: await CHANNELS.terminal() });
    t.equal(await terminal.take(300_000), 300_000, "a terminal");
    const hungUp = await terminal.leave();
    t.strictSame(
      hungUp,
      { status: 1, stderr: failure("Input/output error").stderr },
      "and its closing",
    );

    for (const [kind, address, fd] of [
      ["a Unix socket", join(cwd, "socket"), 1],
      ["a non-blocking TCP socket", { port: 0, host: "127.0.0.1" }, 3],
    ]) {
      const { ours, theirs } = await socketPair(address);
      const stdio = fd === 1 ? ["ignore", theirs, "pipe"] : ["ignore", "ignore", "pipe", theirs];
      const run = launch(`exec "$@" >&${fd}`, [...argv, "abcdef"], { stdio });
      theirs.destroy();
      const check = checker("abcdef");
      let total = 0;
      for await (const chunk of ours) {
        if (total === 0) await untilAtRest(run.child.pid);
        total = check(chunk);
        if (total > 2e7) break;
      }
      t.ok(total > 2e7, kind);
      const { status, stderr } = await run.ended;
      t.match(`${status} ${stderr}`, SOCKET_ENDINGS, "and its end");
    }
  });
}

t.test("zero-copy, asked for by name, refuses a file and leaves it alone", async (t) => {
  const cwd = scratch();
  for (const { argv } of onePerRuntime(FFI_PORTS, 0)) {
    const { status, stdout, stderr } = await shell(
      'echo old >out; "$@" --engine=zero-copy >>out; s=$?; cat out; exit $s',
      argv,
      { cwd },
    );
    t.strictSame([status, stdout], [1, "old\n"]);
    t.equal(
      stderr,
      "yes: cannot use the zero-copy engine: stdout is a file, and zero-copy needs a pipe or a socket\n",
    );
  }
});
