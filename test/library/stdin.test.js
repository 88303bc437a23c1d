// stdin on every kind of descriptor, and what waiting costs.
// Needs Linux: FFI for pseudo-terminals, /proc and strace
import { writeSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { libc } from "../../bench/process/system/libc.js";
import { system } from "../../bench/process/system/linux.js";
import { program, RUNTIMES } from "../support/library.js";
import { needs } from "../support/needs.js";
import { openPipe, openSockets } from "../support/piped.js";
import { untilAtRest } from "../support/processes.js";
import { scratch } from "../support/project.js";
import { everyNth, oneOf } from "../support/sampling.js";
import { launch, shell, until } from "../support/shell.js";
import { reader, STDIN } from "../support/stdin.js";

const F_SETFL = 4;

/** Each gives the program's end as `read`. A terminal's ends are swapped, as the test types into it. */
const KINDS = {
  pipe: openPipe,
  socket: openSockets,
  tcp: CHANNELS.tcp,
  terminal: () => CHANNELS.terminal().then(({ read, write }) => ({ read: write, write: read })),
};

/** Starts a program on the channel. `printed` waits until its stdout ends with a text. */
function start(t, argv, { read, write }) {
  // As descriptor 3, because libuv would make descriptor 0 blocking.
  const run = launch('exec "$@" <&3 3<&-', argv, { stdio: ["ignore", "pipe", "pipe", read.fd] });
  t.teardown(() => {
    run.stop();
    read.close();
    write.close();
  });
  const isOver = () => run.child.exitCode !== null || run.child.signalCode !== null;
  const printed = (text) => until(() => run.stdout.endsWith(text) || isOver(), text);
  return { run, printed, send: (data) => writeSync(write.fd, data) };
}

/** A compiler or collector may have work left, for longer on a busy host. A spin never rests. */
const comesToRest = (pid, what) =>
  until(async () => {
    const before = system.cpuOf([pid]);
    await delay(100);
    return system.cpuOf([pid]) - before < 0.002 && !system.isRunning([pid]);
  }, `the program to rest ${what}`);

const alternating = reader(`
  process.on("SIGUSR2", () => stdout.line("signal"));
  stdout.line(\`terminal: \${stdin.isTerminal}\`);
  stdout.line(stdin.line());
  for await (const line of stdin.lines()) { stdout.line(line); break; }
  stdout.line(stdin.line());`);

/** It says after each step whether the process is as it was at the start. */
const unchanged = program(
  `const owners = [globalThis, console, process, process.stdout, process.stderr, globalThis.Deno ?? {}];
  const state = () => [
    ...owners.flatMap((owner) => Object.getOwnPropertySymbols(owner).filter((key) => Symbol.keyFor(key))),
    ...[console.log, console.error, process.exit, process.emit, globalThis.Deno?.exit],
    ...[process.stdout, process.stderr].flatMap((stream) => [stream.write, stream._write, stream.listenerCount("error")]),
    ...process.eventNames().map((event) => process.listenerCount(event)),
    ...[0, 1].map((fd) => /flags.*/.exec(readFileSync("/proc/self/fdinfo/" + fd, "utf8"))[0]),
  ];
  const before = state(), log = [];
  const note = (step) => {
    const now = state();
    log.push(step + ": " + (now.length === before.length && now.every((one, at) => one === before[at])));
  };
  const { openInput, stdin } = await import("${STDIN}");
  note("import");
  note(openInput("/dev/fd/3").line() + " " + await openInput(Readable.from([Buffer.from("stream")])).promises.line());
  note(stdin.line());
  console.log(log.join("\\n"));`,
  'import { readFileSync } from "node:fs"; import { Readable } from "node:stream";',
);

const echo = (loop) =>
  reader(`try { ${loop} (const line of stdin.lines()) stdout.line(line); stdout.line("the end"); }
    catch ({ code }) { stdout.line(code); }`);
const ECHOES = ["for", "for await"].map((loop) => [loop, echo(loop)]);

t.jobs = 4;
for (const [turn, { name, argv }] of RUNTIMES.entries()) {
  for (const [i, [kind, open]] of Object.entries(KINDS).entries()) {
    // Deno's own reads spin on every kind of non-blocking descriptor.
    for (const isBlocking of everyNth([false, true], 2, name === "deno" ? 0 : turn + i)) {
      const title = `${name}, a ${isBlocking ? "" : "non-"}blocking ${kind}`;
      t.test(`${title}: it waits at rest, through signals, for input in pieces`, async (t) => {
        const ends = await open();
        if (!isBlocking) ends.read.setNonBlocking();
        else libc.fcntl(ends.read.fd, F_SETFL, 0);
        const { run, printed, send } = start(t, [...argv, alternating], ends);
        await printed(`terminal: ${kind === "terminal"}\n`);
        send(Buffer.from("hé").subarray(0, 2));
        await comesToRest(run.child.pid, "in a blocking call");
        // The handler cannot run until the loop awaits, and the read must carry on meanwhile.
        for (const signal of ["SIGUSR2", "SIGSTOP", "SIGCONT"]) run.child.kill(signal);
        await untilAtRest(run.child.pid);
        send(Buffer.from("hé\r\n").subarray(2));
        await printed("signal\n");
        await comesToRest(run.child.pid, "in for await");
        run.child.kill("SIGUSR2");
        await printed("signal\nsignal\n");
        send("two\n");
        await printed("two\n");
        send("three\n");
        t.strictSame(await run.ended, {
          status: 0,
          stdout: `terminal: ${kind === "terminal"}\nhé\nsignal\nsignal\ntwo\nthree\n`,
          stderr: "",
        });
      });
    }
  }

  for (const [loop, file] of oneOf(ECHOES, turn)) {
    t.test(`${name}, ${loop}: a socket that is reset is an error, not the end`, async (t) => {
      const ends = openSockets();
      const { run, printed, send } = start(t, [...argv, file], ends);
      send("whole\nhal");
      await printed("whole\n");
      // Closing a socket that has unread data resets its peer.
      writeSync(ends.read.fd, "unread");
      ends.write.close();
      t.equal((await run.ended).stdout, "whole\nECONNRESET\n");
    });
  }

  for (const [loop, file] of name === "node 20" ? ECHOES : oneOf(ECHOES, turn)) {
    t.test(`${name}, ${loop}: so is a reset that comes before the first read`, async (t) => {
      const ends = openSockets();
      writeSync(ends.write.fd, "whole\nhal");
      writeSync(ends.read.fd, "unread");
      ends.write.close();
      const { run } = start(t, [...argv, file], ends);
      t.equal((await run.ended).stdout, "whole\nECONNRESET\n");
    });
  }

  for (const [loop, file] of oneOf(ECHOES, turn + 1)) {
    t.test(`${name}, ${loop}: Ctrl-D on a terminal ends the input`, needs("script"), async (t) => {
      const script = 'SHELL=/bin/bash script -qec "$(printf "%q " "$@")" /dev/null';
      const run = launch(script, [...argv, file], { stdio: "pipe" });
      run.child.stdin.write("typed\n");
      // The terminal shows what is typed, so the line appears twice.
      await until(() => run.stdout === "typed\r\ntyped\r\n", "the line");
      run.child.stdin.write("\x04");
      t.match(await run.ended, { status: 0, stdout: /the end\r\n$/ });
    });
  }

  t.test(`${name}: only a read of stdin changes the process`, async (t) => {
    const script = '"$@" 3< <(echo file) < <(echo typed) | cat';
    const permission = name === "deno" ? ["--allow-all"] : [];
    t.strictSame(await shell(script, [...argv, ...permission, unchanged]), {
      status: 0,
      stdout: "import: true\nfile stream: true\ntyped: false\n",
      stderr: "",
    });
  });

  t.test(`${name}: a program that never reads stdin outlives its reader as before`, async (t) => {
    const server = program(
      `console.log("request");
      setImmediate(() => console.error("served all"));`,
      `import "${STDIN}";`,
    );
    const { read, write } = openPipe();
    read.close();
    t.teardown(write.close);
    const stdio = ["ignore", write.fd, "pipe"];
    t.match(await shell('exec "$@"', [...argv, server], { stdio }), {
      status: 0,
      stderr: "served all\n",
    });
  });

  t.test(`${name}: a loop that has been left reads no more`, async (t) => {
    const ends = openPipe();
    const idle = reader(`for await (const line of stdin.lines()) break;
      const timer = setInterval(() => {}, 1e6);
      process.on("SIGUSR2", () => clearInterval(timer));
      stdout.line("left");`);
    const { run, printed, send } = start(t, [...argv, idle], ends);
    send("first\n");
    await printed("left\n");
    send("for the next command\n");
    await untilAtRest(run.child.pid);
    run.child.kill("SIGUSR2");
    await run.ended;
    ends.write.close();
    const next = start(t, ["cat"], ends);
    t.equal((await next.run.ended).stdout, "for the next command\n");
  });
}

t.test("Deno prints no warning about the private call that stops its spinning", async (t) => {
  const { argv } = RUNTIMES.find(({ name }) => name === "deno");
  const env = { NODE_OPTIONS: "--pending-deprecation" };
  t.strictSame(await shell('echo a | "$@"', [...argv, ECHOES[1][1]], { env }), {
    status: 0,
    stdout: "a\nthe end\n",
    stderr: "",
  });
});

for (const [turn, { name, argv }] of RUNTIMES.entries()) {
  for (const [loop, file] of oneOf(ECHOES, turn)) {
    t.test(
      `${name}, ${loop}: a read that fails with EINTR is tried again`,
      needs("strace"),
      async (t) => {
        const script = `mkfifo fifo; seq 3 >fifo &
        strace -f -o trace -P "$PWD/fifo" -e trace=read -e inject=read:error=EINTR:when=1 "$@" <fifo
        grep -m1 -o INJECTED trace`;
        const { stdout } = await shell(script, [...argv, file], { cwd: scratch() });
        t.equal(stdout, "1\n2\n3\nthe end\nINJECTED\n");
      },
    );
  }
}
