// The library takes no thread and no descriptor, so it runs wherever console.log does.
// Needs Linux: /proc
import t from "tap";
import { program, RUNTIMES } from "../support/library.js";
import { shell } from "../support/shell.js";

const PRINT = "for (let i = 0; i < 5000; i++) stdout.line(i);";

t.jobs = 2;
for (const { name, argv } of RUNTIMES) {
  t.test(`${name}: printing leaves nothing open that a restart would leak`, async (t) => {
    const code = `import { readdirSync } from "node:fs";
      const count = () => readdirSync("/proc/self/fd").length;
      await new Promise((done) => setTimeout(done));
      const before = count();
      ${PRINT} await stdout.batch(async () => { ${PRINT} await new Promise((done) => setTimeout(done)); });
      stderr.line(count() - before);`;
    const command = [...argv, ...(name === "deno" ? ["--allow-all"] : []), program(code)];
    t.match(await shell('"$@" | wc -l', command), { stdout: /^10000\n$/, stderr: /^0\n$/ });
  });
}
