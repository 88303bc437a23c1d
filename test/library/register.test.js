// Needs Linux: /dev/full and FFI
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { collect } from "../support/collect.js";
import { command, LIBRARY, program, REGISTER, RUNTIMES } from "../support/library.js";
import { needs } from "../support/needs.js";
import { openPipe } from "../support/piped.js";
import { ROOT, scratch } from "../support/project.js";
import { oneOf } from "../support/sampling.js";
import { shell } from "../support/shell.js";

const cwd = scratch();
const CONSOLE = join(ROOT, "test/fixtures/library/console.mjs");
const PRETTIER = join(ROOT, "node_modules/prettier/bin/prettier.cjs");
writeFileSync(
  join(cwd, "big.json"),
  JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, text: "x".repeat(90) }))),
);

for (const [turn, { name, argv, preload }] of RUNTIMES.entries()) {
  const plain = [...argv, ...(name === "deno" ? ["--allow-all"] : [])];
  const registered = command({ name, argv, preload }, [], REGISTER).flat();
  const run = (code, script, words = registered) =>
    shell(`${script}; exit \${PIPESTATUS[0]}`, [...words, program(code, "")], { cwd });

  t.test(`${name}: the very bytes that a file would get`, async (t) => {
    for (const env of [{ NO_COLOR: undefined }, { NO_COLOR: undefined, FORCE_COLOR: "1" }]) {
      await shell('"$@" >out 2>err', [...plain, CONSOLE], { cwd, env });
      const [stdout, stderr] = ["out", "err"].map((file) => readFileSync(join(cwd, file)));
      t.match(`${stdout}`, /pipeline\nexiting\n$/);
      const ends = openPipe();
      ends.write.setNonBlocking();
      const got = await collect([...registered, CONSOLE], ends, { env });
      t.strictSame(
        [got.status, got.bytes.toString("latin1"), got.stderr],
        [0, stdout.toString("latin1"), `${stderr}`],
      );
    }
  });

  t.test(`${name}: the library's guarantees`, async (t) => {
    const ends = openPipe();
    const ordered = program(
      `for (let i = 0; i < 30_000; i++) [stdout.line, console.log, (n) => process.stdout.write(n + "\\n")][i % 3](i);
      stdout.line("held"); console.table([]); process.exit(0)`,
      `import "${REGISTER}"; import { stdout } from "${LIBRARY}";`,
    );
    const { bytes, nonBlocking } = await collect([...argv, ordered], ends);
    t.ok(
      `${bytes}`.startsWith(`${Array.from({ length: 30_000 }, (_, i) => i).join("\n")}\nheld\n`),
      "in order, with no permission",
    );
    t.notOk(nonBlocking, "the flags are left alone");

    for (const call of oneOf(
      ['console.log("y", { a: 1 })', 'console.log("%s", "y")', 'process.stdout.write("y\\n")'],
      turn,
    )) {
      const endless = `process.on("exit", () => console.error("bye")); for (;;) ${call}`;
      t.match(
        await run(endless, '"$@" | head -c1'),
        { status: 141, stdout: "y", stderr: /^bye\n$/ },
        call,
      );
      t.match(await run(endless, '"$@" >/dev/full'), { status: 1, stderr: /space left/ });
      t.match(await run(`${call}; process.exit(0)`, '"$@" >/dev/full'), {
        status: 1,
        stderr: /space left/,
      });
    }
  });

  t.test(`${name}: a terminal keeps its own stream`, needs("script"), async (t) => {
    const onTerminal = 'script -qec "$(printf "%q " "$@")" /dev/null';
    t.match(
      await run("console.log(process.stdout.isTTY, typeof process.stdout.cursorTo)", onTerminal),
      { stdout: /^true function/ },
    );
  });

  t.test(`${name}: a listener hears of a full disk, and decides`, async (t) => {
    const full = '"$@" >/dev/full';
    const listen = (then) =>
      `process.stdout.on("error", (error) => { console.error(error.code); ${then} });`;
    const second = 'new (process.getBuiltinModule("node:console").Console)(process.stdout).log';
    for (const print of ["console.log", "process.stdout.write", second]) {
      t.match(
        await run(`${listen("")} ${print}("y")`, full),
        { status: 0, stderr: /^ENOSPC\n$/ },
        print,
      );
    }
    for (const print of oneOf(["console.log", "process.stdout.write"], turn)) {
      t.match(
        await run(`${listen("process.exit(7)")} for (;;) ${print}("y")`, full),
        { status: 7, stderr: /^ENOSPC\n$/ },
        "in a loop that never yields too",
      );
    }
    const piped = `process.getBuiltinModule("node:stream").pipeline(["y"], process.stdout, (error) => console.error(error.code))`;
    t.match(await run(piped, full), { status: 0, stderr: /^ENOSPC\n$/ }, "and so does pipeline");
  });
}

// A real tool, on top of what each runtime has shown above.
for (const runtime of oneOf(RUNTIMES, 1)) {
  t.test(`${runtime.name}: prettier under head`, async (t) => {
    const result = await shell(
      `"$@" big.json | head -1; exit \${PIPESTATUS[0]}`,
      command(runtime, PRETTIER, REGISTER),
      { cwd },
    );
    t.strictSame(result, { status: 141, stdout: "[\n", stderr: "" });
  });
}
