import { libc } from "./libc.ts";

const SIG_DFL = 0n;
const SIG_IGN = 1n;
/**
 * The port sends itself this harmless signal. Its number is above SIGPIPE's, so Deno's signal
 * thread handles it after a pending SIGPIPE.
 */
const MARKER = "SIGWINCH";
/**
 * This timeout is reached only if the marker is blocked. A shorter one could expire before a
 * starved signal thread has run.
 */
const LAST_RESORT_MS = 5000;

const nothing = () => {};

/**
 * Without FFI, the first listener takes over SIGHUP, SIGINT and SIGTERM, even if they were ignored.
 */
export function ignoreSignal(signal: string, number: number): void {
  if (libc) libc.signal(number, SIG_IGN);
  else Deno.addSignalListener(signal as Deno.Signal, nothing);
}

/** With its last listener gone, Deno acts out a signal's default action on another thread. */
export function restoreSignal(signal: string, number: number): void {
  if (signal !== "SIGPIPE") return;
  if (libc) return void libc.signal(number, SIG_DFL);
  Deno.addSignalListener(signal, nothing);
  Deno.removeSignalListener(signal, nothing);
}

/**
 * Waits for a pending fatal signal to act. Deno's signal thread takes signals in order, so once the
 * marker has arrived, no fatal signal is on its way.
 */
export function settleSignals(): Promise<void> {
  if (libc || Deno.build.os === "windows") return Promise.resolve();
  return new Promise((settled) => {
    Deno.addSignalListener(MARKER, settled);
    Deno.kill(Deno.pid, MARKER);
    setTimeout(settled, LAST_RESORT_MS);
  });
}
