// The library's bytes, on any system.
import { fileURLToPath } from "node:url";
import t from "tap";
import { bytesOf } from "../fixtures/library/script.mjs";
import { program, RUNTIMES } from "../support/library.js";
import { run, stallsThen } from "../support/portable.js";
import { onePerRuntime } from "../support/sampling.js";

const SCRIPT = new URL("../fixtures/library/script.mjs", import.meta.url).href;
const TEMPLATES = fileURLToPath(new URL("../fixtures/library/templates.mjs", import.meta.url));

t.jobs = 2;
for (const [seed, { name, argv }] of RUNTIMES.entries()) {
  t.test(name, async (t) => {
    const playing = program(
      `import { play } from "${SCRIPT}"; ${seed % 2 ? "openBatch(stdout);" : ""} play(stdout, ${seed}, 3000); process.exit(3);`,
    );
    const expected = bytesOf(seed, 3000);
    for (const [what, how] of Object.entries({
      "a late reader": { reader: stallsThen("resume") },
      "a file": { file: true },
    })) {
      const { status, bytes } = await run([...argv, playing], how);
      t.strictSame([status, bytes.equals(expected)], [3, true], what);
    }
    const startsDeep = program(`let printed = 0;
      (function descend() { try { descend(); } catch {} if (printed < 3) { stdout.line("deep"); printed++; } })();
      stdout.line(typeof process.getBuiltinModule("node:fs").readFileSync);`);
    t.match(
      await run([...argv, startsDeep]),
      { status: 0, stdout: /^(deep\n)+function\n$/ },
      "its first line comes from the edge of the stack",
    );
    const withJob = program(
      `setTimeout(() => { queueMicrotask(() => stdout.line(2)); stdout.line(1); });`,
    );
    t.equal((await run([...argv, withJob])).stdout, "1\n2\n", "no promise job runs inside a call");
    const endless = program(
      `onBrokenPipe(({ code }) => { stderr.line(code); process.exit(5); }); for (;;) stdout.line("y".repeat(99));`,
    );
    t.match(
      await run([...argv, endless], { reader: stallsThen("destroy") }),
      { status: 5, stderr: /^(EPIPE|ECONNRESET)\n$/ },
      "it leaves a writer that is blocked",
    );
  });
}

for (const [seed, { name, argv }] of onePerRuntime(RUNTIMES, 1).entries()) {
  t.test(`${name}: a template gives the bytes of the same call with parentheses`, async (t) => {
    const [tag, call] = await Promise.all(
      ["tag", "call"].map((way) => run([...argv, TEMPLATES, way, `${seed}`], { file: true })),
    );
    t.strictSame(
      [tag.status, tag.bytes.length > 1e6, tag.bytes.equals(call.bytes)],
      [0, true, true],
    );
  });
}

t.test("templates work where new code is forbidden", async (t) => {
  const playing = program(`import { play, warmSites } from "${SCRIPT}";
    stdout.batch(() => { warmSites(stdout); play(stdout, 1, 3000); });`);
  const { bytes } = await run([
    process.execPath,
    "--disallow-code-generation-from-strings",
    playing,
  ]);
  const expected = bytesOf(1, 3000);
  t.ok(bytes.subarray(-expected.length).equals(expected));
});

t.test("the import does not throw on a Node that has a small stack", async (t) => {
  const file = program('console.log("small");');
  t.match(await run([...RUNTIMES[1].argv, "--stack-size=120", file]), {
    status: 0,
    stdout: /^small\n$/,
  });
});
