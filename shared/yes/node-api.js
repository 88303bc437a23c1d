// Node and Bun offer the same `process` and `fs`. Their ports hand them in, and add what differs.
import { destinationOf } from "../sys/destination.js";

/**
 * @typedef {object} Process
 * @property {string[]} argv
 * @property {string} platform
 * @property {Record<string, string | undefined>} env
 * @property {(event: string, listener: () => void) => unknown} on
 * @property {(event: string, listener: () => void) => unknown} off
 * @property {(status: number) => never} exit
 */

/**
 * @typedef {object} Fs
 * @property {(fd: number, bytes: Uint8Array) => number} writeSync
 * @property {(fd: number) => void} closeSync
 * @property {(fd: number, options: { bigint: true }) => { mode: bigint }} fstatSync
 * @property {(path: string) => Uint8Array} readFileSync
 */

const nothing = () => {};

/**
 * @param {Process} process
 * @param {() => Fs} fs This is called only when needed, because Bun takes 3 ms to load node:fs.
 * @returns {Pick<import("./host.js").Host, "isWindows" | "args" | "readCommandLine" | "env" |
 *   "restoreSignal"
 *   | "ignoreSignal" | "settleSignals" | "writeStderr" | "exit">}
 */
export function processHost(process, fs) {
  return {
    isWindows: process.platform === "win32",
    args: process.argv.slice(2),
    readCommandLine: () => fs().readFileSync("/proc/self/cmdline"),
    env: (name) => process.env[name],
    // Removing the last listener leaves the default action, not the one from before.
    restoreSignal(signal) {
      process.on(signal, nothing);
      process.off(signal, nothing);
    },
    ignoreSignal: (signal) => process.on(signal, nothing),
    // There is nothing to wait for: the kernel delivers a fatal signal before the failed write
    // returns.
    settleSignals: nothing,
    // Touching process.stderr would make a pipe non-blocking for everyone who shares it.
    writeStderr: (bytes) => fs().writeSync(2, bytes),
    exit(status) {
      // Node 20 aborts if it cannot restore a terminal that has gone, but skips a closed
      // descriptor.
      for (const fd of [0, 1, 2]) {
        try {
          fs().closeSync(fd);
        } catch {
          // The exit status is already decided.
        }
      }
      return process.exit(status);
    },
  };
}

/**
 * @param {Fs} fs
 * @param {() => boolean} isTerminal
 * @returns {Omit<import("../repeat/job.js").Stdout, "openNative">}
 */
export function fsStdout(fs, isTerminal) {
  let mode = 0;
  try {
    // After a plain stat of a pipe, Node 20 would not follow the link to a koffi that pnpm installed.
    mode = Number(fs.fstatSync(1, { bigint: true }).mode);
  } catch {
    // The first write will report what is wrong.
  }
  return {
    destination: destinationOf(mode, isTerminal),
    writeName: "fs.writeSync",
    write: (bytes) => fs.writeSync(1, bytes),
  };
}
