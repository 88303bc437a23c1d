// The memory that reading takes. Every input has an end, so that a reader which queued it could
// not take all of the host's memory.
// Needs Linux: GNU's head
// Runs alone in a full run: each runtime in turn holds 2 GiB of input
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { command, RUNTIMES } from "../support/library.js";
import { scratch } from "../support/project.js";
import { FULL, onePerRuntime } from "../support/sampling.js";
import { shell } from "../support/shell.js";
import { reader } from "../support/stdin.js";

/** The resident memory, in MiB. Deno needs a permission for most other ways to ask. */
const RSS = "(globalThis.Deno ?? process).memoryUsage().rss / 2 ** 20";

const MEGABYTE = join(scratch(), "megabyte");
writeFileSync(MEGABYTE, Buffer.alloc(1e6, `${"0".repeat(1999)}\n`));

/** Each way of reading takes 120 MB. The program waits first, so that a reader which queued would. */
const everyWay = reader(`
  import { spawn } from "node:child_process";
  const stream = openInput(spawn("cat", process.argv.slice(2), { stdio: ["ignore", "pipe", "ignore"] }).stdout);
  await Promise.all([stdin.promises.line(), stream.promises.line()]);
  await new Promise((done) => setTimeout(done, 300));
  let n = 0;
  const isDone = () => ++n % 60_000 === 0;
  for await (const line of stdin.lines()) if (isDone()) break;
  for (const line of stdin.lines()) if (isDone()) break;
  for (const line of stdin.byteLines()) if (isDone()) break;
  while (stdin.bytes(2000).length && !isDone());
  for await (const line of stream.lines()) if (isDone()) break;
  stdout.line(\`\${n} \${${RSS}}\`);
  stream.close();`);

for (const runtime of onePerRuntime(RUNTIMES, 1)) {
  t.test(`${runtime.name}: input is neither queued nor kept`, async (t) => {
    const files = Array(500).fill(MEGABYTE);
    const argv = [...command(runtime, everyWay), ...files];
    const { stdout } = await shell(`cat "\${@: -${files.length}}" | "$@"`, argv);
    const [count, mebibytes] = stdout.split(" ").map(Number);
    t.equal(count, 300_000);
    t.ok(mebibytes < 150, `${mebibytes} MiB after reading 600 MB`);
  });
}

t.test("a program that keeps one line in a thousand keeps little of the rest", async (t) => {
  const keeping = reader(`const kept = [];
    let n = 0;
    for (const line of stdin.lines()) if (++n % 1000 === 0) kept.push(line);
    gc();
    stdout.line(\`\${kept.length} \${process.memoryUsage().heapUsed}\`);`);
  const argv = [...RUNTIMES[1].argv, "--expose-gc", keeping];
  const { stdout } = await shell('yes "$(printf %099d 0)" | head -c 100000000 | "$@"', argv);
  const [kept, bytes] = stdout.split(" ").map(Number);
  t.equal(kept, 1000);
  t.ok(bytes < 15e6, `${bytes} bytes of heap for 100 MB of input`);
});

t.test("input over the real limits", { skip: !FULL && "only in a full run" }, async (t) => {
  const line = reader(`try { stdin.line(); } catch ({ message }) { stdout.line(message); }
    let length = 0;
    for (const chunk of stdin.chunks()) { length += chunk.length; if (chunk.at(-1) === 10) break; }
    stdout.line(length + " " + stdin.line());`);
  const bytes = reader(`try { stdin.bytes(); } catch ({ code }) { stdout.line(code); }
    stdout.line(${RSS});
    let length = 0;
    for (const chunk of stdin.chunks()) length += chunk.length;
    stdout.line(length);`);
  for (const { name, argv } of RUNTIMES) {
    t.match(
      await shell('{ head -c 600000000 /dev/zero; printf "\\nnext\\n"; } | "$@"', [...argv, line]),
      {
        status: 0,
        stdout: /^stdin: line 1 is longer than the limit of 256 MiB.*\n600000001 next\n$/,
      },
      `${name} refuses a long line, and its advice loses nothing`,
    );
    const { stdout } = await shell('head -c 2147483649 /dev/zero | "$@"', [...argv, bytes]);
    const [code, mebibytes, length] = stdout.split("\n");
    t.strictSame([code, length], ["ERR_INPUT_TOO_LONG", "2147483649"], `${name} loses nothing`);
    t.ok(mebibytes < 1.25 * 2048, `${name} refuses 2 GiB and a byte, holding ${mebibytes} MiB`);
  }
});
