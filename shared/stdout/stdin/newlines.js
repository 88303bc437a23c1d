// Counts the newlines in bytes that are taken as they are, so that a later error can name its line.
import { NEWLINE } from "./line-ends.js";

/** A byte can count up to this many, so the four counts in a word are added up this often. */
const WORDS_PER_SUM = 255;
/** Making a view of words costs as much as looking at about this many bytes. */
const FEWEST_BYTES_FOR_WORDS = 64;

/** @param {Uint8Array} bytes @param {number} from @param {number} to */
function countInBytes(bytes, from, to) {
  let count = 0;
  for (let at = from; at < to; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}

/** @param {Int32Array} words */
function countInWords(words) {
  let count = 0;
  for (let at = 0; at < words.length; ) {
    let counts = 0;
    for (const end = Math.min(at + WORDS_PER_SUM, words.length); at < end; at++) {
      // Each newline becomes a zero byte, and then each zero byte becomes 1 and all others 0.
      const word = /** @type {number} */ (words[at]) ^ 0x0a0a0a0a;
      counts = (counts + ((~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7) & 0x01010101)) | 0;
    }
    count += (counts & 255) + ((counts >> 8) & 255) + ((counts >> 16) & 255) + (counts >>> 24);
  }
  return count;
}

/**
 * It tests four bytes at a time, because a loop over single bytes would take several times as long as
 * reading them.
 * @param {Uint8Array} bytes They must start at the start of their ArrayBuffer.
 */
export function countNewlines(bytes, from = 0, to = bytes.length) {
  if (to - from < FEWEST_BYTES_FOR_WORDS) return countInBytes(bytes, from, to);
  const first = from + (-from & 3);
  const last = to - (to & 3);
  return (
    countInBytes(bytes, from, first) +
    countInWords(new Int32Array(bytes.buffer, first, (last - first) / 4)) +
    countInBytes(bytes, last, to)
  );
}
