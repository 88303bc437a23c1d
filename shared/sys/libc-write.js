// This file writes to stdout through libc, for a runtime whose own calls are inexact or slow to
// load.
import { resultOrErrno, systemError } from "./errno.js";
import { SIGNATURES, STDOUT } from "./libc.js";

/**
 * Older C libraries have no statx. Without it a port still writes, but cannot tell what kind of
 * file stdout is.
 */
export const WRITE_SIGNATURES = /** @type {const} */ ({
  write: SIGNATURES.write,
  statx: ["int", "buffer", "int", "int", "buffer"],
});

const AT_EMPTY_PATH = 0x1000;
const STATX_TYPE = 1;
const MODE_OFFSET = 28;

/** @typedef {import("./libc.js").Bound<typeof WRITE_SIGNATURES>} Libc */

/**
 * @param {Partial<Libc> | undefined} libc
 * @returns {number} The mode of stdout as stat(2) gives it, or 0 if it is unknown.
 */
export function stdoutMode(libc) {
  const status = new Uint8Array(256);
  if (libc?.statx?.(STDOUT, new Uint8Array(1), AT_EMPTY_PATH, STATX_TYPE, status) !== 0) return 0;
  return new DataView(status.buffer).getUint16(MODE_OFFSET, true);
}

/** @param {Libc} libc @returns {(bytes: Uint8Array) => number} */
export function libcWrite(libc) {
  // A closure and a BigInt for each write would leave Bun megabytes of garbage a second.
  /** @type {Uint8Array} */
  let offered = new Uint8Array(0);
  let length = 0n;
  const call = () => libc.write(STDOUT, offered, length);
  return (bytes) => {
    if (bytes.length !== offered.length) length = BigInt(bytes.length);
    offered = bytes;
    const count = resultOrErrno(libc, call);
    if (count < 0) throw systemError(-count);
    return count;
  };
}
