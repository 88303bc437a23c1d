// openInput on named pipes, and the descriptors that it opens.
// Needs Linux: named pipes and /proc
import { execFileSync } from "node:child_process";
import { closeSync, openSync, readdirSync, readlinkSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { RUNTIMES } from "../support/library.js";
import { scratch } from "../support/project.js";
import { launch, shell, until } from "../support/shell.js";
import { reader } from "../support/stdin.js";

/** Starts a program in a folder that has a named pipe, `fifo`, and a file, `file`. Deno may read only `readable`. */
function start(t, { name, argv }, file, readable = "fifo") {
  const cwd = scratch();
  const fifo = join(cwd, "fifo");
  execFileSync("mkfifo", [fifo]);
  writeFileSync(join(cwd, "file"), "a\nb\n");
  const permission = name === "deno" ? [`--allow-read=${readable}`] : [];
  const run = launch('exec "$@"', [...argv, ...permission, file], { cwd, stdio: "pipe" });
  t.teardown(run.stop);
  const { pid } = run.child;
  return {
    run,
    fifo,
    printed: (text) => until(() => run.stdout.endsWith(text) || run.stderr !== "", text),
    /** Lists what the program has open in that folder. */
    openFiles: () =>
      readdirSync(`/proc/${pid}/fd`).filter((fd) => {
        try {
          return readlinkSync(`/proc/${pid}/fd/${fd}`).startsWith(`${cwd}/`);
        } catch {
          return false;
        }
      }),
  };
}

const ok = (stdout, status = 0) => ({ status, stdout, stderr: "" });
t.test("an error has a line only if the input's line is known", async (t) => {
  const file =
    reader(`for (const read of [() => openInput("/none"), () => openInput("/").line(), () => stdin.bytes(9), stdin.line])
    try { read(); } catch ({ path, line }) { stdout.write\`\${path} \${line};\`; }`);
  for (const { name, argv } of RUNTIMES) {
    const command = [...argv, ...(name === "deno" ? ["--allow-read"] : []), file];
    const { stdout } = await shell('printf "\\377" | "$@"', command);
    t.equal(stdout, "/none undefined;/ undefined;stdin undefined;stdin 1;", name);
  }
});

const AWAIT_LINE = `const awaitLine = async (input) => { for await (const line of input.lines()) return line; };`;

const late = reader(`${AWAIT_LINE}
  const input = openInput("fifo");
  setTimeout(() => stdout.line("timer"), 100);
  stdout.line(await awaitLine(input));
  stdout.line(input.line());
  stdout.line(await awaitLine(input));
  stdin.line();
  stdout.line(String(await awaitLine(input)));
  stdin.line();`);

const blockingFirst = reader(`${AWAIT_LINE}
  const input = openInput("fifo");
  stdout.line("opened");
  stdout.line(input.line());
  setTimeout(input.close, 100);
  stdout.line(String(await awaitLine(input)));
  await awaitLine(stdin);`);

const everyEnding = reader(`
  const drain = async (loop) => { for await (const _ of loop); };
  for (const call of ["lines", "byteLines", "chunks"]) {
    for (const _ of openInput("file")[call]());
    await drain(openInput("file")[call]());
  }
  openInput("file").text();
  openInput("file").bytes();
  await openInput("file").promises.text();
  try { openInput("file").bytes(5); } catch {}
  openInput("file")[Symbol.dispose]();
  openInput("fifo").close();
  const [left, waiting] = [openInput("file"), openInput("file")];
  left.line();
  left.close();
  const loop = drain(waiting.lines());
  waiting.close();
  await loop;
  try { openInput(".").line(); } catch ({ code, message }) { stdout.line(code + " " + message.slice(0, 2)); }
  await drain(stdin.lines());`);

/** It reads named pipes as it must on a Mac, and fails if it hands one to the event loop. */
const AS_ON_A_MAC = `data:text/javascript,
  const { Socket } = process.getBuiltinModule("net"), { fstatSync } = process.getBuiltinModule("fs");
  const { resume } = Socket.prototype;
  Socket.prototype.resume = function () {
    if (fstatSync(this._handle.fd).isFIFO()) throw new Error("the loop was asked to watch a pipe");
    return resume.call(this);
  };
  Object.defineProperty(process, "platform", { value: "darwin" });`;
const MAC = { name: "node as on a Mac", argv: [...RUNTIMES[1].argv, "--import", AS_ON_A_MAC] };

t.jobs = 4;
t.test(`${MAC.name}: a stdin that is a named pipe is read to its end, or left`, async (t) => {
  const cwd = scratch();
  const echo = reader("for await (const line of stdin.lines()) stdout.line(line);");
  const ended = await shell('mkfifo fifo; seq 2 >fifo & "$@" <fifo', [...MAC.argv, echo], { cwd });
  t.strictSame(ended, ok("1\n2\n"));
  const impatient = reader("stdin.promises.line(); setTimeout(() => process.exit(3), 50);");
  t.strictSame(await shell('"$@" <>fifo', [...MAC.argv, impatient], { cwd }), ok("", 3));
});

for (const runtime of [...RUNTIMES, MAC]) {
  const { name } = runtime;

  t.test(
    `${name}: timers run until a writer comes, and the pipe is closed at its end`,
    async (t) => {
      const { run, fifo, printed, openFiles } = start(t, runtime, late);
      await printed("timer\n");
      const fd = openSync(fifo, "r+");
      for (const line of ["one\n", "two\n", "three\n"]) {
        writeSync(fd, line);
        await printed(line);
      }
      // The program now waits for its stdin. During a read, Deno would hold a second descriptor.
      t.equal(openFiles().length, 1);
      closeSync(fd);
      run.child.stdin.write("\n");
      await printed("undefined\n");
      await until(() => openFiles().length === 0, "the pipe to be closed");
      run.child.stdin.end();
      t.strictSame(await run.ended, ok("timer\none\ntwo\nthree\nundefined\n"));
    },
  );

  t.test(`${name}: close ends a loop that waits, though the writer stays`, async (t) => {
    const { run, fifo, printed, openFiles } = start(t, runtime, blockingFirst);
    await printed("opened\n");
    const fd = openSync(fifo, "r+");
    t.teardown(() => closeSync(fd));
    writeSync(fd, "one\nhal");
    await printed("undefined\n");
    await until(() => openFiles().length === 0, "the pipe to be closed");
    run.child.stdin.end();
    t.strictSame(await run.ended, ok("opened\none\nundefined\n"));
  });

  t.test(`${name}: a writer that writes nothing gives an empty input`, async (t) => {
    const empty = reader(`for await (const line of openInput("fifo").lines()) stdout.line(line);`);
    const { run, fifo } = start(t, runtime, empty);
    await shell(': >"$1"', [fifo]);
    t.strictSame(await run.ended, ok(""));
  });

  // Deno would need permission to write, to end its own wait for a writer.
  for (const action of ["process.exit(0)", ...(name === "deno" ? [] : ["input.close()"])]) {
    t.test(`${name}: ${action} ends a program whose pipe never gets a writer`, async (t) => {
      const impatient = reader(`const input = openInput("fifo");
        setTimeout(() => ${action}, 200);
        for await (const line of input.lines());`);
      t.strictSame(await start(t, runtime, impatient).run.ended, ok(""));
    });
  }

  if (name !== "deno") {
    t.test(`${name}: so does a close that comes as the wait for a writer begins`, async (t) => {
      const hasty = reader(`for (let i = 0; i < 20; i++) {
        const input = openInput("fifo"), line = input.promises.line();
        input.close();
        await line;
      }`);
      t.strictSame(await start(t, runtime, hasty).run.ended, ok(""));
    });
  }

  t.test(`${name}: no descriptor is left open, however an input ends`, async (t) => {
    const { run, printed, openFiles } = start(t, runtime, everyEnding, ".");
    await printed("\n");
    await until(() => openFiles().length === 0, "the files to be closed");
    run.child.stdin.end();
    t.strictSame(await run.ended, ok("EISDIR .:\n"));
  });

  t.test(`${name}: it reads the pipes of a shell's <(...)`, async (t) => {
    const both = reader(`const [a, b] = process.argv.slice(2).map((name) => openInput(name));
      for await (const line of a.lines()) stdout.line(line + b.line());`);
    // Deno opens /dev/fd only with every permission.
    const argv = [...runtime.argv, ...(name === "deno" ? ["--allow-all"] : []), both];
    t.strictSame(await shell('"$@" <(seq 2) <(seq 3 4)', argv), ok("13\n24\n"));
  });
}
