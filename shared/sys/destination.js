/** @typedef {"pipe" | "file" | "terminal" | "socket" | "device" | "unknown"} Destination */

/**
 * @type {Record<number, Destination>} The keys are the S_IFMT bits of a mode, which give the file's
 *   type.
 */
const BY_FILE_TYPE = { 1: "pipe", 2: "device", 6: "device", 8: "file", 12: "socket" };

/**
 * @param {number} mode The mode that stat(2) gives, or 0 if the runtime cannot get it.
 * @param {() => boolean} isTerminal This is called only for a device or an unknown file, because it
 *   can slow the start.
 * @returns {Destination}
 */
export function destinationOf(mode, isTerminal) {
  const kind = BY_FILE_TYPE[mode >> 12] ?? "unknown";
  return (kind === "device" || kind === "unknown") && isTerminal() ? "terminal" : kind;
}
