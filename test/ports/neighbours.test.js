// Many ports at once, as an unprivileged user, whose pipes share one budget.
// Needs Linux: pipe budgets and /proc
// Runs alone in a full run: it starts 60 ports at once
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

/**
 * Only root can run the ports as a user of their own. Anyone else would spend their own budget, and
 * so shrink the pipes of all their other programs.
 */
const IS_ROOT = process.getuid() === 0;
const user = IS_ROOT ? { uid: 54_321, gid: 54_321 } : {};

async function crowd(...args) {
  // Another user cannot enter our home, so the crowd makes its own.
  const env = { YES_TEST_HOME: undefined, HOME: cwd, TMPDIR: cwd };
  const script = 'ulimit -n "$(ulimit -Hn)"; exec ./node.exe test/fixtures/crowd.js "$@"';
  const { status, stdout, stderr } = await shell(script, args, { cwd, env, seconds: 600, ...user });
  if (status !== 0) throw new Error(stderr);
  return { ...JSON.parse(stdout), stderr };
}

t.test("forty on zero-copy leave new pipes at their default size", async (t) => {
  const count = FULL && IS_ROOT ? 40 : 3;
  const { exact, zeroCopy, newPipe, reserved, stderr } = await crowd(`${count}`, "auto");
  t.strictSame(
    { exact, zeroCopy, newPipe },
    { exact: count, zeroCopy: count, newPipe: 65_536 },
    stderr,
  );
  t.ok((reserved * 40) / count < USUAL_BUDGET * 0.9, `they reserve ${reserved} bytes`);
});

const skip = !IS_ROOT && "needs root, to spend the pipe budget of another user";
t.test("over the budget, all give exact bytes", { skip }, async (t) => {
  // The usual budget is enough for 51 ports.
  const [count, asking] = FULL ? [60, 57] : [6, 3];
  const { exact, zeroCopy, refused, stderr } = await crowd(`${count}`, FULL ? "mixed" : "spent");
  t.equal(exact, count, stderr);
  t.ok(refused > 0, "the budget was used up");
  t.ok(zeroCopy >= asking, "all that asked for zero-copy have it");
  t.equal(zeroCopy + refused, count, "only the pipe budget keeps the others from it");
});
