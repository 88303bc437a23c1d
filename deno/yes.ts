import { main } from "../shared/yes/main.js";
import { env, loadLibc, readCommandLine } from "./libc.ts";
import { ignoreSignal, restoreSignal, settleSignals } from "./signals.ts";
import { stdout } from "./stdout.ts";

const encoder = new TextEncoder();

await main(
  {
    runtime: `Deno ${Deno.version.deno}`,
    isWindows: Deno.build.os === "windows",
    args: Deno.args,
    drops: { finalCarriageReturn: true },
    readCommandLine,
    env,
    encode: (text) => encoder.encode(text),
    restoreSignal,
    ignoreSignal,
    settleSignals,
    writeStderr: (bytes) => Deno.stderr.writeSync(bytes),
    exit(status) {
      // Deno flushes its line buffer as it exits, and that write must not change the status.
      if (status !== 0 && Deno.build.os !== "windows") ignoreSignal("SIGPIPE", 13);
      return Deno.exit(status);
    },
  },
  {
    stdout,
    cores: () => navigator.hardwareConcurrency,
    loadLibc: async () => loadLibc(),
    now: () => performance.now(),
  },
);
