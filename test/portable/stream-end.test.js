// What becomes of later output when `pipeline` or the program has ended process.stdout.
import t from "tap";
import { program, RUNTIMES } from "../support/library.js";
import { leavesAfter, run } from "../support/portable.js";
import { WINDOWS } from "../support/project.js";

const PIPELINES = `import { createReadStream } from "node:fs";
  import { Readable } from "node:stream"; import { pipeline } from "node:stream/promises";
  for (let i = 0; i < 6; i++) {
    await pipeline(createReadStream(new URL("missing", import.meta.url)), process.stdout).catch(() => {});
    await pipeline(Readable.from(["a"]), process.stdout);
    await pipeline(async function* () { yield "b"; }, process.stdout);
  }`;

t.jobs = 2;
for (const { name, argv } of RUNTIMES) {
  const start = (code, options) => run([...argv, program(code)], options);

  t.test(`${name}: output goes on after a pipeline`, async (t) => {
    const code = `${PIPELINES} console.log("c"); process.stdout.write("d"); stdout.line("e");`;
    for (const file of [false, true]) {
      const { status, stdout, stderr } = await start(code, { file });
      t.strictSame([status, stdout, stderr], [0, `${"ab".repeat(6)}c\nde\n`, ""]);
    }
    const late = `${PIPELINES} for await (const _ of process.stdin);
      for (const _ of "123") await pipeline(Readable.from(["a"]), process.stdout).catch(() => stderr.write("caught;"));`;
    t.match(
      await start(late, { reader: leavesAfter(12) }),
      { status: 0, stderr: /^(caught;){3}$/ },
      "each one hears that the reader has left",
    );
    const later = `${PIPELINES} for await (const _ of process.stdin); console.log("c"); stderr.line("went on");`;
    const { status, stderr } = await start(later, { reader: leavesAfter(12) });
    t.strictSame([status, stderr], [141, ""], "and its listeners are gone");
  });

  // Only Node shuts a socket down, and on Windows a child is given a pipe.
  if (!name.startsWith("node") || WINDOWS) continue;
  t.test(`${name}: a write after the program has ended a socket names the cause`, async (t) => {
    const TURN = "await new Promise((done) => process.stdout.on('close', done));";
    for (const write of [
      'stdout.line("late")',
      'console.log("late")',
      `${TURN} stdout.batch(() => stdout.line("late"))`,
      `${TURN} process.stdout.write("late")`,
    ]) {
      t.match(
        await start(`stdout.batch(() => [stdout.write("a"), process.stdout.end("b")]); ${write}`),
        { status: 1, stdout: /^ab$/, stderr: /ended this socket with process\.stdout\.end\(\)/ },
        write,
      );
    }
    const reader = (child) => child.stdout.on("end", () => child.stdin.end());
    t.match(
      await start(`${PIPELINES} process.stdout.end(); process.stdin.resume();`, { reader }),
      { status: 0 },
      "and its reader sees the end while it runs",
    );
  });
}
