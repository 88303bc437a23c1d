// The ways in which the library's output can fail.
// Needs Linux: /dev/full, /proc and FFI
import t from "tap";
import { program, RUNTIMES } from "../support/library.js";
import { openSockets, reading } from "../support/piped.js";
import { DENO, scratch } from "../support/project.js";
import { shell } from "../support/shell.js";

const BATCH = "openBatch(stdout);";
const THREE = "for (const n of [1, 2, 3]) stdout.line(n);";
const ENDLESS = "for (;;) stdout.line('abcdef');";

for (const { name, argv } of RUNTIMES) {
  const run = (code, script = '"$@" | cat') =>
    shell(`${script}; exit \${PIPESTATUS[0]}`, [...argv, program(code)]);
  const onExit = (code) => `process.on("exit", () => { ${code} });`;

  t.test(`${name}: the reader leaves`, async (t) => {
    const head = '"$@" | head -1';
    const paced = `${BATCH} setInterval(() => stdout.line(1), 1)`;
    t.strictSame(
      await run(paced, head),
      { status: 141, stdout: "1\n", stderr: "" },
      "noticed at the end of a turn",
    );
    const last = `import { readFileSync } from "node:fs"; stdout.line(1); readFileSync(0); ${BATCH} stdout.line(2); process.exit(0)`;
    const closing = `cd ${scratch()}; mkfifo gone; "$@" <gone | { exec 3>gone; head -1; exec <&-; exec 3>&-; }`;
    t.strictSame(
      await run(last, closing),
      { status: 141, stdout: "1\n", stderr: "" },
      "noticed at the exit",
    );
    t.strictSame(
      await run(
        last.replace("process.exit(0)", "setTimeout(() => {}, 1e6)"),
        closing.replace(/cd \S+/, `cd ${scratch()};`),
      ),
      { status: 141, stdout: "1\n", stderr: "" },
      "noticed though the program then stays idle",
    );
    const ends = openSockets();
    const writer = reading(t, [...argv, program(ENDLESS)], "abcdef", { ends, args: [] });
    await writer.untilFull();
    t.strictSame(await writer.leave(), { status: 141, stderr: "" }, "a socket with unread bytes");
  });

  t.test(`${name}: under 2>&1, a listener on stdout decides for stderr too`, async (t) => {
    const code = `process.stdout.on("error", () => {});
      for (let i = 0; i < 99; i++) console.error("x".repeat(9999)); process.exitCode = 5;`;
    t.equal((await run(code, '"$@" 2>&1 | head -1')).status, 5);
    t.equal((await run(code, '"$@" 2>&1 >/dev/null | head -1')).status, 141, "and only then");
  });

  t.test(`${name}: a full disk`, async (t) => {
    const full = '"$@" >/dev/full';
    t.match(await run(ENDLESS, full), { status: 1, stderr: /ENOSPC|No space left/ });
    const caught =
      "for (const n of [1, 2]) try { stdout.line(n) } catch (error) { stderr.line(error.code) } process.exit(0)";
    t.match(await run(caught, full), {
      status: 1,
      stderr: /^ENOSPC\nENOSPC\nstdout: .*space left.*\n$/,
    });
    for (const ending of ["", "process.exit(0)"]) {
      t.match(
        await run(`${BATCH} stdout.line(1); ${ending}`, full),
        { status: 1, stderr: /ENOSPC|No space left/ },
        "no call meets it",
      );
    }
    for (const between of [
      'console.error("own");',
      'console.error("%s", "own");',
      'stderr.line("own");',
    ]) {
      const { status, stderr } = await run(
        `${BATCH} stdout.line(1); ${between} process.exit(3)`,
        full,
      );
      t.match(
        { status, stderr },
        { status: 3, stderr: /^own\nstdout: .*space left.*\n$/ },
        between,
      );
    }
    t.match(
      await run("stdout.batch(() => [stdout.line(1), process.exit(3)])", full),
      { status: 3, stderr: /^stdout: .*space left.*\n$/ },
      "a status of the program's own does not hide it",
    );
    t.strictSame(
      await run(
        'try { console.log("a") } catch (error) { stderr.line(error.code); process.exit(3) }',
        full,
      ),
      { status: 3, stdout: "", stderr: "ENOSPC\n" },
      "the console's first call throws",
    );
    const denied = `try { stdout.line(1) } catch {} ${onExit("process.exitCode = 0")}`;
    for (const ending of ["", "process.exit(0)"])
      t.equal((await run(denied + ending, full)).status, 1, "an exit listener cannot hide it");
    t.match(await run(onExit(THREE), full), { status: 1, stderr: /^stdout: .*space left.*\n$/ });
  });

  t.test(`${name}: a pipe stays open after its stream has been ended`, async (t) => {
    const code = `import { pipeline } from "node:stream/promises";
      await pipeline(["a"], process.stdout); process.stdout.write("b"); console.log("c");
      await new Promise((done) => process.stdout.end(done)); console.log("d"); stdout.line("e");`;
    t.strictSame(await run(code), { status: 0, stdout: "abc\nd\ne\n", stderr: "" });
  });

  t.test(`${name}: a stalled reader costs no CPU`, async (t) => {
    for (const nonBlocking of [false, true]) {
      const writer = reading(t, [...argv, program(ENDLESS)], "abcdef", { nonBlocking, args: [] });
      await writer.take(200_000);
      t.ok((await writer.stalledCpu()) < 0.1);
      await writer.close();
    }
  });
}

t.test("Deno's stdout is still line-buffered, as the library's exact write assumes", async (t) => {
  // Only a line writer stops at the last newline, and then passes a long piece straight on.
  const code = `const bytes = new Uint8Array(5000).fill(120); bytes[9] = 10;
    console.error(Deno.stdout.writeSync(bytes), Deno.stdout.writeSync(bytes.subarray(10)));`;
  const { stderr } = await shell('"$@" | cat', [DENO, "run", program(code, "")]);
  t.equal(stderr, "10 4990\n");
});
