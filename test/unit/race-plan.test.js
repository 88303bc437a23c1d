// Who takes part in a race, and under what name.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { simulate } from "../support/fake-executor.js";
import { scratch } from "../support/project.js";

const folder = scratch();
const [a, b] = ["a.js", "b.js"].map((name) => join(folder, name));
for (const script of [a, b]) writeFileSync(script, "");

const startRace = () => () => ({
  check: async () => ({ lines: 1 }),
  sample: async () => ({ seconds: 1, bytes: 2, writerCpu: 1 }),
});
const race = async (...args) => (await simulate(["race", ...args], { startRace })).results;
const namesOf = ({ cases }) => cases.map(({ name }) => name);

t.test("a command is named by its text, and numbered if that is taken", async (t) => {
  const run = await race("--add=ls=ls -l", "X=1 seq 9", "X=1 seq 9", "ls");
  t.strictSame(namesOf(run), ["X=1 seq 9", "X=1 seq 9 #2", "ls #2", "ls"]);
  t.strictSame([run.baseline, run.cases[1].command], ["X=1 seq 9", "X=1 seq 9"]);
});

t.test("the rows of one script keep their released names", async (t) => {
  const run = await race(`--script=${a}`, `--script=${a}`);
  t.strictSame(
    run.cases.map(({ name, group }) => [name, group]),
    ["node", "deno", "bun"].map((name) => [name, ""]),
  );
  t.equal(run.settings.script, a);
});

t.test("several scripts race by name, and only they get the arguments", async (t) => {
  const run = await race("true", `--script=${a}`, `--script=${b}`, "--only=bun,true", "--", "x y");
  t.strictSame(namesOf(run), ["true", `${a} on bun`, `${b} on bun`]);
  t.strictSame(
    run.cases.map(({ command }) => command.endsWith(" 'x y'")),
    [false, true, true],
  );
  t.match(run.settings, { scripts: `${a}, ${b}`, arguments: "'x y'" });
});
