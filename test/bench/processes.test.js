// Needs Linux: /proc
import t from "tap";
import { system } from "../../bench/process/system/index.js";
import { launch, until } from "../support/shell.js";

t.test("an orphan is not listed under the pid that its parent had", async (t) => {
  const script = `sh -c 'sleep 60 & echo $$ $!; read _' <&0; read _`;
  const run = launch(script, [], { stdio: "pipe" });
  t.teardown(run.stop);
  await until(() => run.stdout.endsWith("\n"), "the pids");
  const [parent, orphan] = run.stdout.split(" ").map(Number);
  const listed = (wanted) => system.processes().find(({ pid }) => pid === wanted);
  await until(() => listed(orphan)?.settled, "the orphan to start");
  t.equal(listed(orphan).parent, parent);
  run.child.stdin.write("\n");
  await until(() => !listed(parent), "the parent to end");
  t.not(listed(orphan).parent, parent);
});
