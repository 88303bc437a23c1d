// What a port hands to main(), besides its Output: all that owning the process takes. Types only.

/**
 * @typedef {object} Host
 * @property {string} runtime Name and version.
 * @property {boolean} isWindows Arguments are text there, and there is no SIGPIPE.
 * @property {string[]} args As the runtime decoded them.
 * @property {{ leadingDashes?: true, finalCarriageReturn?: true }} [drops] What the runtime takes
 *   out of `args`: a first argument of `--`, or a CR at the end of any argument.
 * @property {() => Uint8Array} readCommandLine /proc/self/cmdline; throws with the reason.
 * @property {(name: string) => string | undefined} env
 * @property {(text: string) => Uint8Array} encode UTF-8.
 * @property {(signal: string, number: number) => void} restoreSignal Gives the signal its default
 *   action. The number is Linux's.
 * @property {(signal: string, number: number) => void} ignoreSignal
 * @property {() => Promise<void> | void} settleSignals Lets a fatal signal, if one was raised, act.
 * @property {import("../repeat/job.js").Task["collectGarbage"]} [collectGarbage]
 * @property {import("../stdout/write-all.js").Write} writeStderr
 * @property {(status: number) => never} exit
 */

export {};
