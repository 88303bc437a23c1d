// The library leaves nothing behind in the process that could harm the program.
// Needs Linux: /proc
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { program, RUNTIMES } from "../support/library.js";
import { scratch } from "../support/project.js";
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

t.test("on Node 20, looking at a pipe does not stop require from following a link", async (t) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "real.cjs"), "module.exports = __filename;");
  symlinkSync("real.cjs", join(cwd, "link.cjs"));
  writeFileSync(join(cwd, "first.cjs"), "");
  const code = `const require = process.getBuiltinModule("node:module").createRequire(process.cwd() + "/");
    require("./first.cjs"); stdout.line("a".repeat(999)); stderr.line(require("./link.cjs"));`;
  const { stderr } = await shell('"$@" | cat', [RUNTIMES[0].argv[0], program(code)], { cwd });
  t.match(stderr, /real\.cjs\n$/);
});
