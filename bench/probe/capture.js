import { createHash } from "node:crypto";
import { countLines } from "../base/bytes.js";

/** Output is compared byte for byte up to here, and by length and hash beyond. */
export const KEPT_BYTES = 16 * 2 ** 20;

/**
 * @typedef {object} Output
 * @property {number} bytes
 * @property {number} lines
 * @property {string} hash
 * @property {Buffer} start The first KEPT_BYTES.
 */

/** Takes in output of any length, in bounded memory. */
export function startCapture() {
  const hash = createHash("sha1");
  /** @type {Buffer[]} */
  const kept = [];
  let bytes = 0;
  let lines = 0;
  return {
    /** @param {Buffer} chunk */
    add(chunk) {
      if (bytes < KEPT_BYTES) kept.push(Buffer.from(chunk.subarray(0, KEPT_BYTES - bytes)));
      hash.update(chunk);
      bytes += chunk.length;
      lines += countLines(chunk);
    },
    /** @returns {Output} */
    result: () => ({ bytes, lines, hash: hash.copy().digest("hex"), start: Buffer.concat(kept) }),
  };
}

/** @param {Output} a @param {Output} b @returns {boolean} True if they are the same as far as both go. */
export function agree(a, b) {
  const length = Math.min(a.start.length, b.start.length);
  return a.start.subarray(0, length).equals(b.start.subarray(0, length));
}
