// The course's live parts. Its programs' findings are in support/known-programs.js.
import { join } from "node:path";
import t from "tap";
import { NODE20, ROOT, scratch } from "../support/project.js";
import { launch, until } from "../support/shell.js";

const lesson = (file) => join(ROOT, "lessons", file);

t.test("the cured filter passes a line on while its input is still open", async (t) => {
  const [held, prompt] = ["", "cured"].map((word) =>
    launch('exec "$@"', [NODE20, lesson("17-prompt-filter.js"), word], { stdio: "pipe" }),
  );
  for (const { child } of [held, prompt]) child.stdin.write("a\n");
  await until(() => prompt.stdout === "A\n", "the line");
  t.equal(held.stdout, "");
  for (const { child } of [held, prompt]) child.stdin.end();
  t.equal((await held.ended).stdout, "A\n");
});

t.test("a Node parent brings out lesson 16's fault", async (t) => {
  // The child starts once its parent has logged, and the reader stays away until the child has failed.
  const gate = `--import=data:text/javascript,import{readSync}from"node:fs";readSync(0,Buffer.alloc(1))`;
  const script = `mkfifo go; : >said
    "$@" <>go 2>said | { read -r _; echo >go; until [ -s said ]; do sleep 0.05; done; wc -c; }
    cat said >&2`;
  const argv = [NODE20, lesson("parent.js"), gate, lesson("16-non-blocking-pipe.js")];
  const { stdout, stderr } = await launch(script, argv, { cwd: scratch() }).ended;
  t.match(stderr, "Error: EAGAIN");
  t.ok(Number(stdout) < 400_000);
});
