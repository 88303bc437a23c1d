// Many ports at once, as an unprivileged user, whose pipes share one budget.
// Needs Linux: pipe budgets and /proc
import { chmodSync, copyFileSync, cpSync, realpathSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { BUN, copyOf, DENO, NODE26, ROOT } from "../support/project.js";
import { shell } from "../support/shell.js";

/** The kernel's default for fs.pipe-user-pages-soft. This machine's may be higher. */
const USUAL_BUDGET = 16_384 * 4096;

// The checkout may be somewhere that another user cannot enter.
const cwd = copyOf("node", "deno", "bun", "shared", "bench", "test");
for (const [name, path] of Object.entries({ node: NODE26, deno: DENO, bun: BUN })) {
  copyFileSync(realpathSync(path), join(cwd, `${name}.exe`));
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
  const { exact, zeroCopy, newPipe, reserved, stderr } = await crowd("40", "auto");
  t.same({ exact, zeroCopy, newPipe }, { exact: 40, zeroCopy: 40, newPipe: 65_536 }, stderr);
  t.ok(reserved < USUAL_BUDGET * 0.9, `they reserve ${reserved} bytes`);
});

t.test("two hundred all give exact bytes", async (t) => {
  const { exact, zeroCopy, refused, stderr } = await crowd("200", "mixed");
  t.equal(exact, 200, stderr);
  t.ok(zeroCopy >= 190, "all that asked for zero-copy have it");
  t.equal(zeroCopy + refused, 200, "only the pipe budget keeps the others from it");
});
