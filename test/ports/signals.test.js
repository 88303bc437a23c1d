// Needs Linux: FFI and /proc

import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { needs } from "../support/needs.js";
import { BROKEN_PIPE, reading } from "../support/piped.js";
import { PORTS, WRITERS } from "../support/ports.js";
import { everyNth, onePerRuntime } from "../support/sampling.js";
import { launch, shell, until } from "../support/shell.js";

/** Takes away the port's last resort, which would end it all the same. */
const NO_TIMERS = "data:text/javascript,globalThis.setTimeout=()=>setInterval(()=>{},1000)";

t.jobs = 2;
for (const { name, engine, argv } of onePerRuntime(
  WRITERS,
  3,
  ({ name }) => name === "deno without FFI, auto",
)) {
  t.test(name, async (t) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGPIPE"]) {
      const writer = reading(t, argv, "abcdef");
      await writer.untilBlocked();
      process.kill(writer.pid, signal);
      t.strictSame(
        await writer.ended,
        { status: signal, stdout: "", stderr: "" },
        `${signal}, while blocked`,
      );
    }
    if (engine === "zero-copy") return;
    const busy = launch('exec "$@" --explain >/dev/null', argv);
    await until(() => busy.stderr.includes("block:"), "the first write");
    busy.child.kill("SIGINT");
    t.equal((await busy.ended).status, "SIGINT", "SIGINT, while never blocked");
  });
}

t.test("Deno does not wait for a SIGPIPE that will never come", needs("GNU env"), async (t) => {
  for (const { name, argv } of everyNth(
    WRITERS.filter(({ name }) => name.startsWith("deno")),
    3,
  )) {
    const writer = reading(
      t,
      ["env", "--block-signal=PIPE", ...argv.toSpliced(2, 0, `--preload=${NO_TIMERS}`)],
      "abcdef",
    );
    await writer.untilBlocked();
    t.strictSame(await writer.leave(), BROKEN_PIPE, name);
  }
});

t.test("a port that is killed leaves the terminal's modes alone", async (t) => {
  for (const { name, argv } of onePerRuntime(PORTS, 1)) {
    for (const signal of ["SIGINT", "SIGTERM"]) {
      // As under an interactive shell, which changes the modes after a background job has started.
      const { read, write } = await CHANNELS.terminal();
      const stty = async (words) =>
        (await shell(`stty ${words}`, [], { stdio: [write.fd, "pipe", "pipe"] })).stdout;
      const port = launch('exec "$@" --explain >/dev/null', argv, {
        stdio: [write.fd, "ignore", "pipe"],
      });
      await until(() => port.stderr.includes("block:"), "the first write");
      await stty("echo");
      port.child.kill(signal);
      await port.ended;
      t.match(await stty("-a"), / echo /, `${name}, ${signal}`);
      read.close();
      write.close();
    }
  }
});
