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
const AWAIT_LINE = `const awaitLine = async (input) => { for await (const line of input.lines()) return line; };`;

const late = reader(`${AWAIT_LINE}
  const input = openInput("fifo");
  setTimeout(() => stdout.line("timer"), 100);
  stdout.line(await awaitLine(input));
  stdout.line(input.line());
  stdout.line(await awaitLine(input));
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
  openInput("file").close();
  openInput("fifo").close();
  const [left, waiting] = [openInput("file"), openInput("file")];
  left.line();
  left.close();
  const loop = drain(waiting.lines());
  waiting.close();
  await loop;
  try { openInput(".").line(); } catch ({ code, message }) { stdout.line(code + " " + message.slice(0, 2)); }
  await drain(stdin.lines());`);

t.jobs = 4;
for (const runtime of RUNTIMES) {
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
      t.equal(openFiles().length, 1);
      closeSync(fd);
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
