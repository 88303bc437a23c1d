// The bounds that the tests put on their own programs, whatever the code under test does.
// Needs Linux: setsid
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { hog } from "../support/hog.js";
import { IMPORT_TAP } from "../support/made-up-suite.js";
import { needs } from "../support/needs.js";
import { run } from "../support/portable.js";
import { scratch } from "../support/project.js";
import { shell } from "../support/shell.js";

const support = (name) => JSON.stringify(new URL(`../support/${name}`, import.meta.url));

t.jobs = 2;
t.test(
  "a descendant that holds too much memory is killed, and fails its file",
  needs("setsid"),
  async (t) => {
    const file = join(scratch(), "greedy.mjs");
    writeFileSync(
      file,
      `${IMPORT_TAP}
    import { guardMemory } from ${support("memory-guard.js")};
    import { shell } from ${support("shell.js")};
    guardMemory(150 * 2 ** 20);
    t.pass((await shell(process.argv[2])).stdout);`,
    );
    t.match(await shell('"$@"', [process.execPath, file, `setsid ${hog(200)}; echo "status $?"`]), {
      status: 1,
      stdout: /^ok 1 - status 137/m,
      stderr: /The tests killed process \d+, which held \d+ MiB/,
    });
  },
);

t.test("a portable test's program cannot fill the disk", async (t) => {
  // A file with a hole is large, and takes no room.
  const code = "fs.ftruncateSync(1, 2 ** 27 + 1); setTimeout(() => {}, 60_000);";
  t.equal((await run([process.execPath, "-e", code], { file: true })).status, "SIGKILL");
});
