// Every way that a program can end, or its output fail.
// Needs Linux: /dev/full, /proc and FFI
import t from "tap";
import { program, RUNTIMES } from "../support/library.js";
import { openSockets, reading } from "../support/piped.js";
import { scratch } from "../support/project.js";
import { launch, shell, until } from "../support/shell.js";

const THREE = "for (const n of [1, 2, 3]) stdout.line(n);";
const ENDLESS = "for (;;) stdout.line('abcdef');";

for (const { name, argv } of RUNTIMES) {
  const run = (code, script = '"$@" | cat') =>
    shell(`${script}; exit \${PIPESTATUS[0]}`, [...argv, program(code)]);
  const onExit = (code) => `process.on("exit", () => { ${code} });`;

  t.test(`${name}: all is flushed`, async (t) => {
    for (const [code, status] of [
      [THREE, 0],
      [`${THREE} process.exit(3)`, 3],
      [`${THREE} throw new Error("boom")`, 1],
      [`setTimeout(() => { ${THREE} throw new Error("boom") })`, 1],
      [`${THREE} Promise.reject(new Error("boom"))`, 1],
      [`${THREE} await 0; setImmediate(() => process.exit(0))`, 0],
      [onExit(THREE), 0],
      [`${onExit(THREE)} process.exit(0)`, 0],
      [`stdout.line(1); ${onExit("stdout.line(2); stdout.line(3)")}`, 0],
      [`process.on("uncaughtException", () => { ${THREE} process.exit(4) }); throw 1`, 4],
      ...(name === "deno"
        ? [
            [`${THREE} Deno.exit(3)`, 3],
            [`addEventListener("unload", () => { ${THREE} })`, 0],
            [`addEventListener("error", () => { ${THREE} }); setTimeout(() => { throw 1 })`, 1],
          ]
        : []),
    ]) {
      const result = await run(code);
      t.same([result.status, result.stdout], [status, "1\n2\n3\n"], code);
    }
    const mixed = `${THREE} stderr.line(4); stdout.write("5"); stderr.write("6"); stdout.write("7"); throw 1`;
    t.match(
      await run(mixed, '"$@" 2>&1 | cat'),
      { stdout: /^1\n2\n3\n4\n567/ },
      "stderr keeps its order",
    );

    const idle = launch('exec "$@"', [...argv, program(`${THREE} setTimeout(() => {}, 50_000)`)]);
    await t.resolves(until(() => idle.stdout === "1\n2\n3\n", "a flush while idle"));
    idle.stop();
  });

  t.test(`${name}: the reader leaves`, async (t) => {
    const head = '"$@" | head -1';
    const said = onExit('stdout.line(0); stderr.line("bye")');
    t.same(await run(said + ENDLESS, head), { status: 141, stdout: "abcdef\n", stderr: "bye\n" });
    const paced = "setInterval(() => stdout.line(1), 1)";
    t.same(
      await run(paced, head),
      { status: 141, stdout: "1\n", stderr: "" },
      "noticed by the timer",
    );
    const last = `import { readFileSync } from "node:fs"; stdout.line(1); readFileSync(0); stdout.line(2); process.exit(0)`;
    const closing = `cd ${scratch()}; mkfifo gone; "$@" <gone | { exec 3>gone; head -1; exec <&-; exec 3>&-; }`;
    t.same(
      await run(last, closing),
      { status: 141, stdout: "1\n", stderr: "" },
      "noticed at the exit",
    );
    const hooked = `let open = true;
      onBrokenPipe((error, output) => { open = false; stderr.line(error.code + (output === stdout)); });
      while (open) stdout.line(1);
      ${THREE}`;
    t.same(
      await run(hooked, head),
      { status: 0, stdout: "1\n", stderr: "EPIPEtrue\n" },
      "the hook",
    );

    const ends = openSockets();
    const writer = reading(t, [...argv, program(ENDLESS)], "abcdef", { ends, args: [] });
    await writer.untilFull();
    t.same(await writer.leave(), { status: 141, stderr: "" }, "a socket with unread bytes");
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
    t.match(await run(onExit(THREE), full), { status: 1, stderr: /^stdout: .*space left.*\n$/ });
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
