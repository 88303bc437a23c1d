// Needs Linux: strace, and pipes of 64 KiB
// These tests hold the answers on the teacher's page to the real runtimes. The table of exercises is
// checked in exercise.test.js.
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import t from "tap";
import { compare } from "../support/compare.js";
import { STUDENTS_PAGE, sessionsIn, TEACHERS_PAGE, tableIn, textOf } from "../support/course.js";
import { commandsIn } from "../support/manual.js";
import { BUN, DENO, ENV, NODE20, NODE26, ROOT, scratch } from "../support/project.js";
import { FULL, sample } from "../support/sampling.js";
import { launch, shell, until } from "../support/shell.js";

const lesson = (file) => join(ROOT, "lessons", file);

const NODES = FULL ? [NODE20, NODE26] : [NODE20];
const COMMANDS = { node: NODES.map((node) => [node]), deno: [[DENO, "-A"]], bun: [[BUN]] };
const EVERY_RUNTIME = Object.entries(COMMANDS).flatMap(([runtime, all]) =>
  all.map((argv) => ({ runtime, argv })),
);

t.jobs = 3;

t.test("the students' page has every command, and none of the answers", async (t) => {
  const typed = commandsIn(STUDENTS_PAGE);
  const sessions = sessionsIn(TEACHERS_PAGE);
  t.equal(sessions.length, 9);
  for (const { command } of sessions) t.ok(typed.includes(command), command);
  t.strictSame(tableIn(STUDENTS_PAGE, "Call"), []);
  t.notMatch(textOf(STUDENTS_PAGE), /^(node|deno|bun): |exitCode|EPIPE|EAGAIN|lessons\/solutions/m);
  t.strictSame(tableIn("docs/backpressure.md", "Call"), tableIn(TEACHERS_PAGE, "Call"));
});

/** Rewrites each count that obeys an "at most" in the answer, so that the two can be compared. */
function inTermsOf(answer, printed) {
  return printed.replace(/^(\w+): (\d+)$/gm, (line, runtime, count) => {
    const [bound, most] = new RegExp(`^${runtime}: <at most (\\d+)>$`, "m").exec(answer) ?? [];
    return Number(count) <= Number(most) ? bound : line;
  });
}

// Lesson 18 prints a million lines, so only a full run takes the time for it.
for (const { command, output } of sample(
  sessionsIn(TEACHERS_PAGE),
  ({ command }) => !command.includes("18-"),
)) {
  t.test(command, async (t) => {
    for (const node of NODES) {
      const how = { cwd: ROOT, env: { PATH: [dirname(node), ENV.PATH].join(delimiter) } };
      const run = async (line) => inTermsOf(output, (await shell(line, [], how)).stdout);
      let printed = await run(command);
      // On a busy machine a second is not late enough. The teacher's page gives the same advice.
      if (printed !== output) printed = await run(command.replace("sleep 1", "sleep 8"));
      t.equal(printed, output, node);
    }
  });
}

/** The code for each row of the table of calls, and how many bytes it writes. */
const CALLS = {
  "`console.log`": ["console.log(bytes.toString())", 400_000],
  "`process.stdout.write`": ["process.stdout.write(bytes)", 400_000],
  "`Deno.stdout.write`": ["await Deno.stdout.write(bytes)", 400_000],
  "`Bun.write`, under 256 KiB": ["await Bun.write(Bun.stdout, bytes)", 256 * 1024 - 1],
  "`Bun.write`, 256 KiB or more": ["await Bun.write(Bun.stdout, bytes)", 256 * 1024],
  "`fs.writeSync`": ['(await import("node:fs")).writeSync(1, bytes)', 400_000],
};

/** Finds from the system calls which thread makes a write, and whether it sleeps on a full pipe. */
async function traceWrite(argv, [code, size]) {
  const cwd = scratch();
  writeFileSync(join(cwd, "call.mjs"), `const bytes = Buffer.alloc(${size}, "Y");\n${code};\n`);
  // The reader starts only after the write has begun, and has had time to fill the pipe.
  const script = `: >trace
    strace -f --seccomp-bpf -o trace -e trace=execve,write,writev,pwritev2 "$@" call.mjs |
      { until grep -q YYYY trace; do sleep 0.1; done; sleep 0.5; cat >/dev/null; }`;
  await shell(script, argv, { cwd });
  const trace = readFileSync(join(cwd, "trace"), "utf8");
  const [mainThread] = /^\d+/.exec(trace);
  const writes = [...trace.matchAll(/^(\d+) .*YYYY/gm)];
  if (writes[0][1] !== mainThread) return "thread";
  // A write that sleeps takes all the bytes in one call. A queue needs more calls for the rest.
  return writes.length === 1 ? "blocks" : "queues";
}

for (const { row, runtime, answer } of tableIn(TEACHERS_PAGE, "Call")) {
  t.test(`${row} on ${runtime}: ${answer}`, async (t) => {
    for (const argv of COMMANDS[runtime]) t.equal(await traceWrite(argv, CALLS[row]), answer);
  });
}

// backpressure.test.js watches lessons 3 and 4 in every run.
for (const number of FULL ? ["3", "4", "7", "10"] : ["7", "10"]) {
  t.test(`--watch ${number} shows what the teacher's page says`, async (t) => {
    const answers = tableIn(TEACHERS_PAGE, "Lesson").filter(({ row }) => row === number);
    const { stdout } = await compare(["backpressure", `--watch=${number}`, "--quick"]);
    t.equal(
      stdout.trimEnd().split("\n").at(-1),
      `In a stall: ${answers.map(({ runtime, answer }) => `${runtime} ${answer}`).join(", ")}.`,
    );
  });
}

for (const { runtime, argv } of EVERY_RUNTIME) {
  t.test(`lesson 15 crashes on ${runtime}, and ends quietly when it is cured`, async (t) => {
    const underHead = (...args) =>
      shell('set -o pipefail; "$@" | head -1', [...argv, lesson("15-reader-leaves.js"), ...args]);
    t.match(await underHead(), { status: 1, stderr: /EPIPE.*\n\s+at /s });
    t.strictSame(await underHead("cured"), { status: 141, stdout: "y\n", stderr: "" });
  });

  t.test(`lesson 16 fails under its parent only on Node: ${runtime}`, async (t) => {
    // The child starts once its parent has logged. The reader then stays away until the child has
    // failed, or for long enough to have seen it fail.
    const cwd = scratch();
    const gate = `(await import("node:fs")).readSync(0, Buffer.alloc(1));`;
    const source = `${gate}\nawait import(${JSON.stringify(lesson("16-non-blocking-pipe.js"))});`;
    writeFileSync(join(cwd, "child.mjs"), source);
    const run = (patience, ...args) =>
      shell(
        `rm -f go; mkfifo go; : >said
        "$@" <>go 2>said |
          { read -r _; echo >go; for _ in {1..${patience}}; do [ -s said ] || sleep 0.2; done; wc -c; }
        cat said >&2`,
        [...argv, lesson("parent.js"), "child.mjs", ...args],
        { cwd },
      );
    const whole = { status: 0, stdout: "400000\n", stderr: "" };
    if (runtime !== "node") return t.strictSame(await run(5), whole);
    t.match(await run(200), { stdout: /^\d{1,5}\n/, stderr: "Error: EAGAIN" });
    t.strictSame(await run(5, "cured"), whole);
  });

  t.test(`lesson 17 holds a line back on ${runtime}, unless it is cured`, async (t) => {
    const [held, prompt] = ["", "cured"].map((word) =>
      launch('exec "$@"', [...argv, lesson("17-prompt-filter.js"), word], { stdio: "pipe" }),
    );
    for (const { child } of [held, prompt]) child.stdin.write("a\n");
    await until(() => prompt.stdout === "A\n", "the line");
    t.equal(held.stdout, "");
    for (const { child } of [held, prompt]) child.stdin.end();
    t.equal((await held.ended).stdout, "A\n");
  });
}

for (const { runtime, argv } of FULL ? EVERY_RUNTIME : []) {
  t.test(`the cured lesson 20 really holds its writer back on ${runtime}`, async (t) => {
    // head is cut short, and fails, only if the runtime does not read ahead without limit.
    const script = `yes | head -c 8M | "$@" cured; echo "head: \${PIPESTATUS[1]}"`;
    const { stdout } = await shell(script, [...argv, lesson("20-slow-reader.js")]);
    t.match(stdout, /^kept up, with 0 MiB waiting\nhead: [1-9]/);
  });
}
