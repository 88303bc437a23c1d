// What the engines need from a port and from the command. Types only.

/** @typedef {import("../stdout/write-all.js").Write} Write */
/** @typedef {import("../sys/destination.js").Destination} Destination */

/**
 * The runtime's own stdout primitive.
 * @typedef {object} Native
 * @property {string} name
 * @property {boolean} threaded Each write is handed to another thread.
 * @property {(block: Uint8Array) => Promise<never>} writeForever Repeats the block, and rejects when
 *   a write fails.
 */

/**
 * @typedef {object} Stdout
 * @property {Destination} destination
 * @property {string} writeName
 * @property {Write} write
 * @property {(lineBytes: number) => Native} openNative May change or reopen the descriptor, so
 *   only `native` asks.
 */

/**
 * What writing needs from a port.
 * @typedef {object} Output
 * @property {Stdout} stdout
 * @property {() => number} now Monotonic milliseconds.
 * @property {() => number} cores How many this process may run on.
 * @property {() => Promise<import("../sys/libc.js").Libc>} loadLibc Rejects with the reason.
 */

/**
 * Why an engine runs.
 * @typedef {{ kind: "asked" | "awaiting-fast-reader" | "fast-reader" }
 *   | { kind: "no-zero-copy", error: unknown }
 *   | { kind: "unsupported-destination" }} Reason
 */

/**
 * What an engine has decided. The command words it.
 * @typedef {{ kind: "engine", engine: string, via: string, reason: Reason }
 *   | { kind: "block", bytes: number, rule: import("./block.js").Rule }
 *   | { kind: "source", bytes: number, wide: boolean }} Decision
 */

/**
 * @typedef {object} Task
 * @property {Uint8Array} line
 * @property {((decision: Decision) => void) | undefined} [explain]
 * @property {((error: unknown) => void) | undefined} [onFallback] An engine asked for by name has
 *   failed in mid-stream, and plain writes take over.
 * @property {((time: number) => boolean) | undefined} [collectGarbage] The engines never yield, so
 *   they call this now and then. It returns true if it paused the thread to collect.
 */

/** @typedef {Output & Task} Job */

export {};
