/** Harmless, and numbered above SIGPIPE, so Deno's signal thread comes to it later. */
const MARKER = "SIGWINCH";
/** Reached only if the marker is blocked. Shorter, and a starved signal thread could miss it. */
const LAST_RESORT_MS = 5000;

const nothing = () => {};

/** Deno's first listener takes over SIGHUP, SIGINT and SIGTERM, even those inherited as ignored. */
export function ignoreSignal(signal: string): void {
  Deno.addSignalListener(signal as Deno.Signal, nothing);
}

/** With its last listener gone, Deno acts out a signal's default action on another thread. */
export function restoreSignal(signal: string): void {
  if (signal !== "SIGPIPE") return;
  Deno.addSignalListener(signal, nothing);
  Deno.removeSignalListener(signal, nothing);
}

/** That thread takes signals in order: once a marker is through, no fatal one is on its way. */
export function settleSignals(): Promise<void> {
  return new Promise((settled) => {
    setTimeout(settled, LAST_RESORT_MS);
    Deno.addSignalListener(MARKER, settled);
    Deno.kill(Deno.pid, MARKER);
  });
}
