// An exact write through Rust's LineWriter, which stands between Deno and its stdout. Each call
// there is a write and then a flush of a 1 KiB buffer, so EAGAIN hides how much was taken. This
// offers only pieces for which the answer is certain.
import { waitToRetry } from "./write-all.js";

/** @typedef {import("./write-all.js").Write} Write */

/** The LineWriter's capacity. */
export const LINE_BUFFER = 1024;
const NEWLINE = 0x0a;
const NOTHING = new Uint8Array(0);

/**
 * @param {Write} writeSync Deno.stdout.writeSync.
 * @param {() => number} atomicBytes The most that the descriptor takes whole or not at all. 1 is
 *   always true, and costs two calls a line.
 * @returns {Write}
 */
export function exactWriteThroughLineWriter(writeSync, atomicBytes) {
  /** @param {Uint8Array} piece Short, with no newline: it is in the buffer even if the call throws. */
  function writeBuffered(piece) {
    for (let attempt = 0; ; attempt++) {
      try {
        writeSync(attempt === 0 ? piece : NOTHING);
        return piece.length;
      } catch (error) {
        waitToRetry(error, attempt);
      }
    }
  }

  return (bytes) => {
    const atomic = atomicBytes();
    if (atomic === Infinity) return writeSync(bytes);
    // Whole lines go straight to the descriptor, and leave nothing in the buffer.
    const lines = bytes.lastIndexOf(NEWLINE, atomic - 1) + 1;
    if (lines > 0) return writeSync(bytes.subarray(0, lines));
    const end = bytes.indexOf(NEWLINE);
    const piece = end < 0 ? bytes : bytes.subarray(0, end);
    // A long piece bypasses the buffer, so its count is true.
    return piece.length >= LINE_BUFFER ? writeSync(piece) : writeBuffered(piece);
  };
}
