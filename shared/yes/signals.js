/** These are the signals that a caller may have set to be ignored, with their Linux numbers. */
const NUMBERS = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGUSR1: 10,
  SIGUSR2: 12,
  SIGPIPE: 13,
  SIGALRM: 14,
  SIGTERM: 15,
  SIGTSTP: 20,
  SIGXCPU: 24,
  SIGXFSZ: 25,
};

/**
 * The runtimes change what these signals do. They ignore SIGPIPE and SIGXFSZ, and Node starts its
 * debugger on SIGUSR1. On SIGINT and SIGTERM, Node puts back the terminal modes that it saw at
 * start-up, which can turn a shell's echo off.
 */
const TAKEN_OVER = ["SIGPIPE", "SIGXFSZ", "SIGUSR1", "SIGINT", "SIGTERM"];

/**
 * Gives signals the actions that a C program would have started with. The runtimes overwrite
 * what they inherit, so the launcher passes on a mask of the signals that were ignored or blocked.
 * A blocked signal is treated as ignored, because yes would never unblock it.
 * @param {import("./host.js").Host} host
 * @returns {string[]} The signals that stay ignored.
 */
export function inheritSignals(host) {
  const mask = Number(host.env("YES_PORTS_SIGIGN") ?? 0);
  const ignored = Object.entries(NUMBERS)
    .filter(([, number]) => mask & (1 << (number - 1)))
    .map(([name]) => name);
  for (const [signal, number] of Object.entries(NUMBERS)) {
    try {
      if (ignored.includes(signal)) host.ignoreSignal(signal, number);
      else if (TAKEN_OVER.includes(signal)) host.restoreSignal(signal, number);
    } catch {
      // This system has no such signal.
    }
  }
  return ignored;
}
