// A program that is sound without register prints the same bytes, and ends the same, with it.
// PROGRAMS=500 runs it long, from the seed in FIRST_SEED.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { command, program, REGISTER, RUNTIMES } from "../support/library.js";
import { run, stallsThen } from "../support/portable.js";
import { ROOT, scratch } from "../support/project.js";
import { randomProgram } from "../support/random-program.js";
import { FULL, sample } from "../support/sampling.js";

const count = Number(process.env.PROGRAMS ?? (FULL ? 20 : 1));
const first = Number(process.env.FIRST_SEED ?? 0);

t.jobs = 2;
for (const [turn, runtime] of RUNTIMES.entries()) {
  t.test(runtime.name, async (t) => {
    for (let seed = first + turn * count; seed < first + (turn + 1) * count; seed++) {
      const file = program(randomProgram(seed, runtime.argv[0]), "");
      const how = {
        file: seed % 2 === 1,
        env: seed % 5 === 2 ? { NO_COLOR: undefined, FORCE_COLOR: "1" } : {},
      };
      async function outcome(module) {
        const { status, bytes, stderr } = await run(command(runtime, file, module), how);
        const withoutPid = (text) => text.replace(/\(node:\d+\)/g, "");
        return { status, stdout: withoutPid(bytes.toString("latin1")), stderr: withoutPid(stderr) };
      }
      const plain = await outcome();
      t.ok(plain.stdout.length > 20, "it prints");
      t.strictSame(await outcome(REGISTER), plain, `seed ${seed}`);
    }
  });
}

const FOLDER = join(ROOT, "test/fixtures/register");
for (const runtime of RUNTIMES) {
  t.test(`${runtime.name}: programs that a replaced stream or console would break`, async (t) => {
    const files = readdirSync(FOLDER).filter((file) => file !== "half-done.mjs");
    for (const file of sample(
      files,
      (name) => runtime.name === (name.startsWith("bun") ? "bun" : "node 26"),
    )) {
      const [plain, registered] = await Promise.all(
        [undefined, REGISTER].map((module) => run(command(runtime, join(FOLDER, file), module))),
      );
      t.strictSame([registered.status, registered.stdout], [plain.status, plain.stdout], file);
    }
    const overflow = program(
      'const f = () => { console.log("x"); f(); f(); }; try { f(); } catch {} console.log("after");',
      "",
    );
    t.match(
      await run(command(runtime, overflow, REGISTER)),
      { status: 0, stdout: /^(x\n)+after\n$/ },
      "a caught stack overflow",
    );
  });
}

t.test("importing never throws", async (t) => {
  const frozen = [
    program(
      `if (globalThis.Deno) process.stdout; Object.freeze(console); Object.freeze(globalThis.Deno?.stdout ?? globalThis);
    if (globalThis.Deno) Deno[Deno.internal].Console = undefined;
    await import("${REGISTER}"); console.log("ran"); process.stdout.write("too\\n");`,
      "",
    ),
  ];
  const expected = { status: 0, stdout: "ran\ntoo\n" };
  for (const { name, argv } of RUNTIMES) {
    t.match(
      await run([...argv, ...(name === "deno" ? ["--allow-read"] : []), ...frozen]),
      expected,
      name,
    );
    if (!name.startsWith("node")) continue;
    const file = program('console.log("ran"); process.stdout.write("too\\n")', "");
    t.match(await run([...argv, "--frozen-intrinsics", `--import=${REGISTER}`, file]), expected);
  }
});

t.test("Bun: a program that mocks node:fs before it prints still prints", async (t) => {
  const bun = RUNTIMES.find(({ name }) => name === "bun");
  const code = `const fs = require("node:fs"), mock = () => 1; fs.writeSync = mock;
    console.log("a"); process.stdout.write(String(fs.writeSync === mock)); process.exit(0);`;
  t.equal((await run(command(bun, program(code, ""), REGISTER))).stdout, "a\ntrue");
});

t.test("Deno runs under NODE_OPTIONS without permission to read", async (t) => {
  const { argv } = RUNTIMES.find(({ name }) => name === "deno");
  const file = join(scratch(), "program.cjs");
  writeFileSync(file, 'console.log("ran")');
  const preload = JSON.stringify(join(ROOT, "shared/stdout/cjs/register.cjs"));
  const { status, stdout } = await run([...argv, file], {
    env: { NODE_OPTIONS: `--require ${preload}` },
  });
  t.strictSame([status, stdout], [0, "ran\n"]);
});

t.test("Bun: loaded behind a queued write, or before a mock of node:fs", async (t) => {
  const { argv } = RUNTIMES.find(({ name }) => name === "bun");
  const code = `process.stdout.write("a".repeat(900_000)); await import("${REGISTER}");
    process.getBuiltinModule("node:fs").writeSync = () => 1;
    await new Promise((done) => process.stdout.write("b", done)); process.stdout.write("c");`;
  const { stdout } = await run([...argv, program(code, "")], { reader: stallsThen("resume") });
  t.ok(stdout === `${"a".repeat(900_000)}bc`);
});
