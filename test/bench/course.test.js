// Whatever the guide calls correct passes check --strict, and whatever it calls broken does not.
// Needs Linux: the faults were found there
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { check } from "../support/check.js";
import { BUN, DENO, NODE20, NODE26, ROOT, scratch } from "../support/project.js";
import { launch, until } from "../support/shell.js";

const lesson = (file) => join(ROOT, "lessons", file);
const PASSES = { status: 0, last: /^no faults/ };
const input = join(scratch(), "input");
writeFileSync(input, "a line of text\n".repeat(40_000));
t.jobs = 3;

for (const [file, fault, ...flags] of [
  ["14-exit-cuts-output.js", "cut-output"],
  ["15-reader-leaves.js", "crash-on-close", "--timeout=2"],
  ["16-non-blocking-pipe.js", "fails-when-non-blocking"],
  ["17-prompt-filter.js", undefined, `--stdin=${input}`],
]) {
  t.test(file, async (t) => {
    if (fault) t.same((await check([NODE20, lesson(file)], flags)).found, [fault]);
    t.match(await check([NODE20, lesson(file), "cured"], ["--strict", ...flags]), PASSES);
  });
}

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

for (const argv of [[NODE20], [DENO, "run"], [BUN]]) {
  t.test(`the library on ${argv[0]}`, async (t) => {
    t.match(await check([...argv, lesson("18-library.js")], ["--strict"]), {
      status: 0,
      last: /^no faults$/,
    });
  });
}

const FAULTS = ["cut-output", "crash-on-close", "unbounded-memory", "busy-wait"];
for (const [i, file] of readdirSync(lesson("exercises")).entries()) {
  t.test(`exercise ${file}`, async (t) => {
    const given = await check([NODE20, lesson(`exercises/${file}`)], ["--strict"]);
    t.same([given.status, given.found.includes(FAULTS[i])], [1, true], given.stdout);
    t.match(await check([NODE20, lesson(`solutions/${file}`)], ["--strict"]), PASSES);
  });
}

const [, recipe] = /^```js by-hand\n(.*?)^```/ms.exec(
  readFileSync(join(ROOT, "docs/backpressure.md"), "utf8"),
);
for (const runtime of [NODE26, BUN]) {
  t.test(`the guide's recipe on ${runtime}`, async (t) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "count.mjs"), recipe);
    t.match(await check([runtime, "count.mjs"], ["--strict"], { cwd }), {
      status: 0,
      last: /^no faults$/,
    });
  });
}
