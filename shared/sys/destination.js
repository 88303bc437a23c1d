/** @typedef {"pipe" | "file" | "terminal" | "socket" | "device" | "unknown"} Destination */

/** @type {Record<number, Destination>} By the S_IFMT bits of a mode. */
const BY_FILE_TYPE = { 1: "pipe", 2: "device", 6: "device", 8: "file", 12: "socket" };

/**
 * @param {number} mode From stat(2); 0 if it is not to be had.
 * @param {() => boolean} isTerminal Asked only when it could be true: it can cost start-up time.
 * @returns {Destination}
 */
export function destinationOf(mode, isTerminal) {
  const kind = BY_FILE_TYPE[mode >> 12] ?? "unknown";
  return (kind === "device" || kind === "unknown") && isTerminal() ? "terminal" : kind;
}
