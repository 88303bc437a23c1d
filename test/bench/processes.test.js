// Needs Linux: /proc
import t from "tap";
import { Session } from "../../bench/probe/session.js";
import { cleanUp } from "../../bench/process/cleanup.js";
import { system } from "../../bench/process/system/index.js";
import { launch, PATIENCE_SECONDS, until } from "../support/shell.js";

t.test("an orphan is not listed under the pid that its parent had", async (t) => {
  const script = `sh -c 'sleep 600 & echo $$ $!; read _' <&0; read _`;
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

t.test("a program whose exit has not been reported yet is not seen as asleep", async (t) => {
  t.teardown(cleanUp);
  const { end, history } = await Session.record(
    { argv: ["sleep", "0.1"], destination: "pipe" },
    async (session) => {
      // The exit cannot be reported while this loop keeps the event loop from turning.
      while (session.child.memory() !== undefined || system.isRunning(session.child.pids()));
      await session.stall(0);
      t.strictSame([session.history.length, session.end], [1, undefined]);
      t.equal(session.now.running, true);
      await session.stall(PATIENCE_SECONDS);
    },
  );
  t.strictSame([end.status, history.at(-1).running], [0, false]);
});
