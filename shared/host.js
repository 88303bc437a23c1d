// What a port hands to main(): everything that differs between the runtimes. Types only.

/** @typedef {"pipe" | "file" | "terminal" | "socket" | "device" | "unknown"} Destination */

/**
 * One write(2). It may take fewer bytes than offered, and keeps none of them after it returns.
 * When it throws, a retry with the same bytes must continue the output exactly.
 * @typedef {(bytes: Uint8Array) => number} Write
 */

/**
 * Gives the next block, of whole lines. Ask when the last one has been written: that times it.
 * @typedef {() => Uint8Array} Blocks
 */

/**
 * The runtime's own stdout primitive.
 * @typedef {object} Native
 * @property {string} name
 * @property {boolean} threaded Each write is handed to another thread.
 * @property {(next: Blocks) => Promise<never>} pour Writes blocks until a write fails.
 */

/**
 * @typedef {object} Stdout
 * @property {Destination} destination
 * @property {string} writeName
 * @property {Write} write
 * @property {() => Native} openNative May change or reopen the descriptor, so only `native` asks.
 */

/**
 * @typedef {object} Host
 * @property {string} runtime Name and version.
 * @property {string[]} args As the runtime decoded them.
 * @property {"nothing" | "a leading --" | "a final CR"} drops What the runtime takes out of `args`.
 * @property {() => Uint8Array} readCommandLine /proc/self/cmdline; throws with the reason.
 * @property {(name: string) => string | undefined} env
 * @property {(text: string) => Uint8Array} encode UTF-8.
 * @property {() => number} now Monotonic milliseconds.
 * @property {(signal: string) => void} restoreSignal Gives the signal its default action.
 * @property {(signal: string) => void} ignoreSignal
 * @property {() => Promise<void> | void} settleSignals Lets a fatal signal, if one was raised, act.
 * @property {Stdout} stdout
 * @property {Write} writeStderr
 * @property {() => import("./libc.js").Libc} loadLibc Throws with the reason.
 * @property {(status: number) => never} exit
 */

export {};
