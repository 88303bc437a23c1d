// A port hands main() a Host, which gives access to the process: its arguments, signals and exit.
// This file holds only types.

/**
 * @typedef {object} Host
 * @property {string} runtime The runtime's name and version.
 * @property {boolean} isWindows Windows passes arguments as text instead of bytes, and has no
 *   SIGPIPE.
 * @property {string[]} args The arguments as the runtime decoded them.
 * @property {{ leadingDashes?: true, finalCarriageReturn?: true }} [drops] What the runtime takes
 *   out of `args`: a first argument of `--`, or a CR at the end of any argument.
 * @property {() => Uint8Array} readCommandLine Reads /proc/self/cmdline, or throws the reason why
 *   it cannot.
 * @property {(name: string) => string | undefined} env
 * @property {(text: string) => Uint8Array} encode Encodes text as UTF-8.
 * @property {(signal: string, number: number) => void} restoreSignal Gives the signal its default
 *   action. The number is Linux's.
 * @property {(signal: string, number: number) => void} ignoreSignal
 * @property {() => Promise<void> | void} settleSignals Lets a fatal signal, if one was raised, act.
 * @property {import("../repeat/job.js").Task["collectGarbage"]} [collectGarbage]
 * @property {import("../stdout/write-all.js").Write} writeStderr
 * @property {(status: number) => never} exit
 */

export {};
