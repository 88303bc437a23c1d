// Many ports at once, as an unprivileged user, whose pipes share one budget.
// Needs Linux: pipe budgets and /proc
import { chmodSync, cpSync, realpathSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { BUN, copyOf, DENO, NODE26, ROOT } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

/** The kernel's default for fs.pipe-user-pages-soft. This machine's may be higher. */
const USUAL_BUDGET = 16_384 * 4096;

// The checkout may be somewhere that another user cannot enter.
const cwd = copyOf("node", "deno", "bun", "shared", "bench", "test");
for (const [name, path] of Object.entries({ node: NODE26, deno: DENO, bun: BUN })) {
  await must('ln "$1" "$2" || cp "$1" "$2"', [realpathSync(path), join(cwd, `${name}.exe`)]);
}
cpSync(join(ROOT, "node_modules/simple-statistics"), join(cwd, "node_modules/simple-statistics"), {
  recursive: true,
});
chmodSync(cwd, 0o777);
const user = process.getuid() === 0 ? { uid: 54_321, gid: 54_321 } : {};

async function crowd(...args) {
  const env = { HOME: cwd, TMPDIR: cwd, DENO_DIR: join(cwd, "cache") };
  const script = 'ulimit -n "$(ulimit -Hn)"; exec ./node.exe test/fixtures/crowd.js "$@"';
  const { status, stdout, stderr } = await shell(script, args, { cwd, env, seconds: 600, ...user });
  if (status !== 0) throw new Error(stderr);
  return { ...JSON.parse(stdout), stderr };
}

t.test("forty on zero-copy leave new pipes at their default size", async (t) => {
  const count = FULL ? 40 : 3;
  const { exact, zeroCopy, newPipe, reserved, stderr } = await crowd(`${count}`, "auto");
  t.strictSame(
    { exact, zeroCopy, newPipe },
    { exact: count, zeroCopy: count, newPipe: 65_536 },
    stderr,
  );
  t.ok((reserved * 40) / count < USUAL_BUDGET * 0.9, `they reserve ${reserved} bytes`);
});

t.test("over the budget, all give exact bytes", async (t) => {
  const [count, asking] = FULL ? [200, 190] : [6, 3];
  const { exact, zeroCopy, refused, stderr } = await crowd(`${count}`, FULL ? "mixed" : "spent");
  t.equal(exact, count, stderr);
  t.ok(zeroCopy >= asking, "all that asked for zero-copy have it");
  t.equal(zeroCopy + refused, count, "only the pipe budget keeps the others from it");
});
