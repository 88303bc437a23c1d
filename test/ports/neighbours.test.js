// Many ports at once, as an unprivileged user, whose pipes share one budget.
// Needs Linux: pipe budgets and /proc
// Runs alone in a full run: it starts 60 ports at once
import { chmodSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { BUN, copyOf, DENO, NODE26 } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

/** The kernel's default for fs.pipe-user-pages-soft. This machine's may be higher. */
const USUAL_BUDGET = 16_384 * 4096;

/**
 * Only root can run the ports as a user of their own. Anyone else would spend their own budget, and
 * so shrink the pipes of all their other programs.
 */
const IS_ROOT = process.getuid() === 0;
/** Two runs of this file at once must not share a user. */
const id = 50_000 + (process.pid % 10_000);
const user = IS_ROOT ? { uid: id, gid: id } : {};

// The checkout may be somewhere that another user cannot enter.
const cwd = copyOf(
  "node",
  "deno",
  "bun",
  "shared",
  "bench/base",
  "bench/process",
  "test/support",
  "test/fixtures/crowd.js",
  "test/fixtures/counting-clock.js",
  "node_modules/simple-statistics",
);
for (const [name, path] of Object.entries({ node: NODE26, deno: DENO, bun: BUN })) {
  const script = IS_ROOT ? 'ln "$1" "$2" || cp "$1" "$2"' : 'ln -s "$1" "$2"';
  await must(script, [realpathSync(path), join(cwd, `${name}.exe`)]);
}
chmodSync(cwd, 0o777);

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

const budget = 4096 * Number(readFileSync("/proc/sys/fs/pipe-user-pages-soft", "utf8"));
const skip =
  (!IS_ROOT && "needs root, to spend the pipe budget of another user") ||
  // A budget of 0 has no limit, and crowd.js spends at most 400 MiB.
  ((budget === 0 || budget >= 400 * 2 ** 20) && "this machine's pipe budget is too large to spend");
t.test("over the budget, all give exact bytes", { skip }, async (t) => {
  // The usual budget is enough for 51 ports.
  const [count, asking] = FULL ? [60, 57] : [6, 3];
  const { exact, zeroCopy, refused, stderr } = await crowd(`${count}`, FULL ? "mixed" : "spent");
  t.equal(exact, count, stderr);
  t.ok(refused > 0, "the budget was used up");
  t.ok(zeroCopy >= asking, "all that asked for zero-copy have it");
  t.equal(zeroCopy + refused, count, "only the pipe budget keeps the others from it");
});
