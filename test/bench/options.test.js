// Bad input through the real command. unit/options.test.js has the rest of the cases.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { compare } from "../support/compare.js";
import { needs } from "../support/needs.js";
import { copyOf, ENV } from "../support/project.js";
import { shell } from "../support/shell.js";

t.jobs = 2;
for (const [words, cause, options = {}] of [
  ["sprint", "unknown command 'sprint'"],
  ["--pin=9999", /CPU 9999 is not available|this needs Linux/, needs("taskset")],
  ["--html=no/such/page.html", "cannot write no/such/page.html: No such file or directory"],
  ["report a.json", "cannot read a.json: No such file or directory"],
  ["backpressure --watch=99", "there is no lesson '99'"],
  ["backpressure --script=a.js", "cannot read a.js"],
  ["reads --size=1GiB --count=100000", "--size times --count is 97.7 TiB"],
  ["reads --dir=nowhere", "--dir: cannot write in nowhere"],
]) {
  t.test(words, options, async (t) => {
    const { status, stdout, stderr, cwd } = await compare(words.split(" "));
    t.strictSame([status, stdout, readdirSync(cwd)], [2, "", []], "refused before anything runs");
    t.match(stderr, /^compare: [^\n]+\n$/);
    t.match(stderr, cause);
  });
}

t.test("--help", async (t) => {
  for (const command of ["shootout", "report"]) {
    t.match(await compare([command, "--help"]), { status: 0, stdout: /^Usage: .*--html FILE/s });
  }
});

t.test("a fresh clone answers help without installing", async (t) => {
  const cwd = copyOf(
    "compare.sh",
    "package-lock.json",
    "bin",
    "bench",
    "shared",
    "scripts/lock.sh",
  );
  mkdirSync(join(cwd, "fake"));
  writeFileSync(join(cwd, "fake/npm"), "#!/bin/sh\nexit 9\n", { mode: 0o755 });
  const run = (words) =>
    shell(`./compare.sh ${words}`, [], { cwd, env: { PATH: `${cwd}/fake:${ENV.PATH}` } });
  for (const [words, stdout] of [
    ["-h", /^Usage: \S+ \[COMMAND\]/],
    ["--version", /^compare \(yes-ports\) \d/],
    ["check --help", /^Usage: \S+ check/],
    ["help race", /^Usage: \S+ race/],
  ]) {
    t.match(await run(words), { status: 0, stdout, stderr: /^$/ }, words);
  }
  t.match(await run("check -- prog --help"), { status: 9, stderr: "Installing" });
});

t.test("no export replaces a script or its argument", async (t) => {
  const cwd = copyOf("README.md");
  for (const words of [
    "--script=package.json --script=README.md",
    "--script=README.md -- package.json",
  ]) {
    t.match(await compare(["race", "--json=package.json", ...words.split(" ")], { cwd }), {
      status: 2,
      stderr: "is also the input file",
    });
  }
});
