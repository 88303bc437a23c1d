// The course's live parts. Its programs' findings are in support/known-programs.js.
import { join } from "node:path";
import t from "tap";
import { NODE20, ROOT } from "../support/project.js";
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
