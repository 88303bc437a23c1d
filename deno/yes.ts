import { main } from "../shared/main.js";
import { env, loadLibc, readCommandLine } from "./libc.ts";
import { stdout } from "./stdout.ts";

const nothing = () => {};
const encoder = new TextEncoder();

await main({
  runtime: `Deno ${Deno.version.deno}`,
  args: Deno.args,
  drops: "a final CR",
  readCommandLine,
  env,
  encode: (text) => encoder.encode(text),
  now: () => performance.now(),
  // With its last listener gone, Deno acts out a signal's default action on another thread.
  restoreSignal(signal) {
    if (signal !== "SIGPIPE") return;
    Deno.addSignalListener(signal, nothing);
    Deno.removeSignalListener(signal, nothing);
  },
  signalDelay: 5000,
  // Deno keeps the ignored signals that it inherits.
  ignoreSignal: nothing,
  stdout,
  writeStderr: (bytes) => Deno.stderr.writeSync(bytes),
  loadLibc,
  exit(status) {
    // Deno flushes its line buffer as it exits, and that write must not change the status.
    if (status !== 0) Deno.addSignalListener("SIGPIPE", nothing);
    return Deno.exit(status);
  },
});
