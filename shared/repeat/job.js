// These types describe what the engines need from a port and from the command.

/** @typedef {import("../stdout/write-all.js").Write} Write */
/** @typedef {import("../sys/destination.js").Destination} Destination */

/**
 * The runtime's own stdout primitive.
 * @typedef {object} Native
 * @property {string} name
 * @property {boolean} threaded True if each write is handed to another thread.
 * @property {(block: Uint8Array) => Promise<never>} writeForever Repeats the block, and rejects
 *   when a write fails.
 */

/**
 * @typedef {object} Stdout
 * @property {Destination} destination
 * @property {string} writeName
 * @property {Write} write
 * @property {(lineBytes: number) => Native} openNative This may change or reopen the descriptor, so
 *   only the native engine calls it.
 */

/**
 * What writing needs from a port.
 * @typedef {object} Output
 * @property {Stdout} stdout
 * @property {() => number} now Reads a monotonic clock, in milliseconds.
 * @property {() => number} cores Counts the cores that this process may run on.
 * @property {() => Promise<import("../sys/libc.js").Libc>} loadLibc Rejects with the reason if
 *   there is no FFI.
 */

/**
 * Why an engine runs.
 * @typedef {{ kind: "asked" | "awaiting-fast-reader" | "fast-reader" }
 *   | { kind: "no-zero-copy", error: unknown }
 *   | { kind: "unsupported-destination" }} Reason
 */

/**
 * An engine reports each decision as data, and the command puts it into words for --explain.
 * @typedef {{ kind: "engine", engine: string, via: string, reason: Reason }
 *   | { kind: "block", bytes: number, rule: import("./block.js").Rule }
 *   | { kind: "source", bytes: number, wide: boolean }} Decision
 */

/**
 * @typedef {object} Task
 * @property {Uint8Array} line
 * @property {((decision: Decision) => void) | undefined} [explain]
 * @property {((error: unknown) => void) | undefined} [onFallback] This is called when an engine
 *   that was asked for by name fails in mid-stream, and plain writes take over.
 * @property {((time: number) => boolean) | undefined} [collectGarbage] The engines never yield, so
 *   they call this now and then. It returns true if it paused the thread to collect.
 */

/** @typedef {Output & Task} Job */

export {};
