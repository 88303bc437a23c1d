// The programs in docs/backpressure.md, as they stand there.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { compare } from "../support/compare.js";
import { BUN, DENO, NODE20, NODE26, ROOT, scratch } from "../support/project.js";
import { shell } from "../support/shell.js";

const RUNTIMES = { node: [[NODE20], [NODE26]], deno: [[DENO, "run"]], bun: [[BUN]] };
const guide = readFileSync(join(ROOT, "docs/backpressure.md"), "utf8");
const programs = Object.fromEntries(
  [...guide.matchAll(/^```js (\w+)\n(.*?)^```/gms)].map(([, name, code]) => [name, code]),
);
t.same(Object.keys(programs), ["all", ...Object.keys(RUNTIMES)]);
const { stdout: expected } = await shell("seq 1000000 | cksum");

for (const [name, commands] of Object.entries(RUNTIMES)) {
  t.test(name, async (t) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "count.mjs"), programs.all + programs[name]);
    for (const argv of commands) {
      const run = (rest) => shell(`set -o pipefail; "$@" count.mjs ${rest}`, argv, { cwd });
      t.same(
        await run("| { sleep 1; cksum; }"),
        { status: 0, stdout: expected, stderr: "" },
        "a late reader",
      );
      t.same(
        await run(">out && cksum <out"),
        { status: 0, stdout: expected, stderr: "" },
        "a file",
      );
      t.same(
        await run("| head -1"),
        { status: 0, stdout: "1\n", stderr: "" },
        "a reader that leaves",
      );
      t.match(await run(">/dev/full"), { status: 1, stderr: /no space left/i }, "a full disk");
    }
    const { stdout } = await compare(["backpressure", "--script=count.mjs", `--only=${name}`], {
      cwd,
    });
    t.match(stdout, /waits +dies quietly +all delivered.*Nothing wrong was found/s);
  });
}
