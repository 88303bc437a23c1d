// Needs Linux: /proc, and pipes of 64 KiB
// These tests hold the answers on the teacher's page to the real runtimes. The table of exercises is
// checked in exercise.test.js.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import t from "tap";
import { compare } from "../support/compare.js";
import { STUDENTS_PAGE, sessionsIn, TEACHERS_PAGE, tableIn, textOf } from "../support/course.js";
import { commandsIn } from "../support/manual.js";
import { needs } from "../support/needs.js";
import { descendantsOf, untilAtRest } from "../support/processes.js";
import { BUN, DENO, ENV, NODE20, NODE26, ROOT, scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { launch, shell, until } from "../support/shell.js";

const lesson = (file) => join(ROOT, "lessons", file);

const NODES = FULL ? [NODE20, NODE26] : [NODE20];
const COMMANDS = { node: NODES.map((node) => [node]), deno: [[DENO, "-A"]], bun: [[BUN]] };
const EVERY_RUNTIME = Object.entries(COMMANDS).flatMap(([runtime, all]) =>
  all.map((argv) => ({ runtime, argv })),
);

/** This stands in for `sleep` in a late reader. It says when bytes have come, and waits for the test. */
const GATE = `exec 3<&0 </dev/null
sleep() { until read -t 0; do command sleep 0.02; done; echo >&2; read -r _ <&3; }`;

/**
 * Runs a script whose readers each `sleep` once, and makes each as late as can matter.
 * @param endsUnread For each reader, whether its writer ends with no help from it. Any other writer
 *   is read once it can get no further.
 */
async function withLateReaders(script, argv, endsUnread, options) {
  const run = launch(`${GATE}\n${script}`, argv, { stdio: "pipe", ...options });
  const { pid, stdin } = run.child;
  for (const [i, ends] of endsUnread.entries()) {
    await until(() => run.stderr.length > i, "the first bytes");
    if (ends) await until(() => descendantsOf(pid).length === 1, "the writer's end");
    else await untilAtRest(pid);
    stdin.write("\n");
  }
  return run.ended;
}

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

for (const { command, output } of sessionsIn(TEACHERS_PAGE)) {
  t.test(command, async (t) => {
    const answers = command.includes("sleep") ? output.trim().split("\n") : [];
    const endsUnread = answers.map((answer) => answer.includes("65536"));
    for (const node of NODES) {
      const how = { cwd: ROOT, env: { PATH: [dirname(node), ENV.PATH].join(delimiter) } };
      const { stdout } = await withLateReaders(command, [], endsUnread, how);
      t.equal(inTermsOf(output, stdout), output, node);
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
  const script = `strace -f --seccomp-bpf -o trace -e trace=execve,write,writev,pwritev2 "$@" call.mjs |
    { sleep; cat >/dev/null; }`;
  await withLateReaders(script, argv, [false], { cwd });
  const trace = readFileSync(join(cwd, "trace"), "utf8");
  const [mainThread] = /^\d+/.exec(trace);
  const writes = [...trace.matchAll(/^(\d+) .*YYYY/gm)];
  if (writes[0][1] !== mainThread) return "thread";
  // A write that sleeps takes all the bytes in one call. A queue needs more calls for the rest.
  return writes.length === 1 ? "blocks" : "queues";
}

for (const { row, runtime, answer } of tableIn(TEACHERS_PAGE, "Call")) {
  t.test(`${row} on ${runtime}: ${answer}`, needs("strace"), async (t) => {
    for (const argv of COMMANDS[runtime]) t.equal(await traceWrite(argv, CALLS[row]), answer);
  });
}

// backpressure.test.js watches lessons 3 and 4 in every run.
for (const number of FULL ? ["3", "4", "6", "7", "10"] : ["7", "10"]) {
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
    // The child starts once its parent has logged.
    const cwd = scratch();
    const gate = `(await import("node:fs")).readSync(0, Buffer.alloc(1));`;
    const source = `${gate}\nawait import(${JSON.stringify(lesson("16-non-blocking-pipe.js"))});`;
    writeFileSync(join(cwd, "child.mjs"), source);
    const script = `rm -f go; mkfifo go
      "$@" <>go 2>said | { read -r _; echo >go; sleep; wc -c; }; cat said`;
    async function run(fails, ...args) {
      const words = [...argv, lesson("parent.js"), "child.mjs", ...args];
      return (await withLateReaders(script, words, [fails], { cwd })).stdout;
    }
    if (runtime !== "node") return t.equal(await run(false), "400000\n");
    t.match(await run(true), /^\d{1,5}\n.*Error: EAGAIN/s);
    t.equal(await run(false, "cured"), "400000\n");
  });

  t.test(`lesson 17 holds a line back on ${runtime}, unless it is cured`, async (t) => {
    const [held, prompt] = ["", "cured"].map((word) =>
      launch('exec "$@"', [...argv, lesson("17-prompt-filter.js"), word], { stdio: "pipe" }),
    );
    for (const { child } of [held, prompt]) child.stdin.write("a\n");
    await until(() => prompt.stdout === "A\n", "the line");
    await untilAtRest(held.child.pid);
    t.equal(held.stdout, "");
    for (const { child } of [held, prompt]) child.stdin.end();
    t.equal((await held.ended).stdout, "A\n");
  });
}

for (const file of ["13-zero-copy.ts", "21-wide-slots.ts"]) {
  t.test(
    `${file} prints exact bytes, for a reader that is late and takes odd amounts`,
    async (t) => {
      // This is more than a pipe of wide slots holds, so some calls find it nearly full.
      const bytes = 20_000_001;
      const script = `"$@" | { sleep; dd bs=4099 2>/dev/null | head -c ${bytes} | md5sum; }`;
      const { stdout } = await withLateReaders(script, [BUN, lesson(file)], [false]);
      t.equal(stdout, `${createHash("md5").update(Buffer.alloc(bytes, "y\n")).digest("hex")}  -\n`);
    },
  );
}

for (const { runtime, argv } of FULL ? EVERY_RUNTIME : []) {
  t.test(`the cured lesson 20 really holds its writer back on ${runtime}`, async (t) => {
    // head is cut short, and fails, only if the runtime does not read ahead without limit.
    const script = `yes | head -c 8M | "$@" cured; echo "head: \${PIPESTATUS[1]}"`;
    const { stdout } = await shell(script, [...argv, lesson("20-slow-reader.js")]);
    t.match(stdout, /^kept up, with 0 MiB waiting\nhead: [1-9]/);
  });
}
