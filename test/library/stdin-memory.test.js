// The memory that reading takes. `head -c` ends every input, so that a reader which queued it could
// not take all of the host's memory.
// Needs Linux: GNU's head
// Runs alone in a full run: each runtime in turn holds 2 GiB of input
import t from "tap";
import { RUNTIMES } from "../support/library.js";
import { FULL, onePerRuntime } from "../support/sampling.js";
import { shell } from "../support/shell.js";
import { reader } from "../support/stdin.js";

/** The resident memory, in MiB. Deno needs a permission for most other ways to ask. */
const RSS = "(globalThis.Deno ?? process).memoryUsage().rss / 2 ** 20";

for (const { name, argv } of onePerRuntime(RUNTIMES, 1)) {
  t.test(`${name}: endless input is not queued`, async (t) => {
    const slow = reader(`let n = 0;
      for await (const line of stdin.lines()) {
        if (++n === 1) await new Promise((done) => setTimeout(done, 300));
        if (n === 300_000) break;
      }
      for (const line of stdin.lines()) if (++n === 450_000) break;
      for (const line of stdin.byteLines()) if (++n === 900_000) break;
      stdout.line(${RSS});`);
    const { stdout } = await shell('yes "$(printf %0999d 0)" | head -c 1000000000 | "$@"', [
      ...argv,
      slow,
    ]);
    t.ok(Number.parseFloat(stdout) < 250, `${stdout.trim()} MiB after reading 900 MB`);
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
