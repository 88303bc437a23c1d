// Compares and counts the bytes of a program's output.
import { count } from "./numbers.js";

/**
 * Describes where two outputs first differ, and what each of them has there.
 * @param {Buffer} expected
 * @param {Buffer} got
 * @param {number} offset Where the two buffers start in the whole output.
 */
export function describeDifference(expected, got, offset) {
  const mismatch = got.findIndex((byte, i) => byte !== expected[i]);
  const at = mismatch < 0 ? got.length : mismatch;
  /** @param {Buffer} bytes */
  function excerpt(bytes) {
    const part = bytes.subarray(at, at + 16);
    if (part.length === 0) return "the end";
    return JSON.stringify(part.toString("latin1")).replace(
      /[\x7f-\xff]/g,
      (byte) => `\\x${byte.charCodeAt(0).toString(16)}`,
    );
  }
  return `byte ${count(offset + at)}: expected ${excerpt(expected)}, got ${excerpt(got)}`;
}

/** @param {Uint8Array} chunk */
export function countLines(chunk) {
  let lines = 0;
  for (let i = 0; i < chunk.length; i++) if (chunk[i] === 0x0a) lines++;
  return lines;
}
