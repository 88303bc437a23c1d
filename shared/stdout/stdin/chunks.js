// Takes the bytes as they arrive.
import { NEWLINE } from "./line-ends.js";
import { READ_BYTES } from "./read-ahead.js";

/** @import { Bytes } from "../stdin.d.ts" */
/** @import { LineEnds } from "./line-ends.js" */
/** @import { ReadAhead } from "./read-ahead.js" */

/** A byte can count up to this many, so the four counts in a word are added up this often. */
const WORDS_PER_SUM = 255;

/**
 * Counts the newlines, so that a later error can name its line. It tests four bytes at a time, because
 * a loop over single bytes would take several times as long as reading them.
 * @param {Uint8Array} bytes They must start at the start of their ArrayBuffer.
 */
function countNewlines(bytes) {
  const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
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
  for (let at = 4 * words.length; at < bytes.length; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}

export class Chunks {
  #ahead;
  /**
   * The line that was refused as too long, until all of it has been taken. `searched` and `length`
   * count from the shared position, and `length` is known once the line's end has been found.
   * @type {{ ends: LineEnds, searched: number, length?: number } | undefined}
   */
  #longLine;

  /** @param {ReadAhead} ahead */
  constructor(ahead) {
    this.#ahead = ahead;
  }

  /**
   * Makes a chunk end where the line at the shared position ends, so that a caller can read that line
   * in chunks and take nothing of the next.
   * @param {LineEnds} ends
   */
  stopAtEndOfLine(ends) {
    this.#ahead.handTo(this);
    this.#longLine = { ends, searched: 0 };
  }

  release() {
    this.#longLine = undefined;
  }

  /** @returns {Bytes | undefined} Nothing if no byte has arrived. */
  take() {
    const ahead = this.#ahead;
    if (!ahead.handTo(this)) return undefined;
    const isInLongLine = this.#longLine !== undefined;
    const chunk = ahead.take(this.#claimLength());
    if (chunk.length === 0) return undefined;
    ahead.advance(0, isInLongLine ? Number(!this.#longLine) : countNewlines(chunk));
    return Buffer.from(chunk.buffer);
  }

  /** Returns the most bytes that the next chunk may have, and counts them as taken from a long line. */
  #claimLength() {
    const ahead = this.#ahead;
    const line = this.#longLine;
    if (!line) return READ_BYTES;
    if (line.length === undefined) {
      const end = line.ends.first(ahead, ahead.start + line.searched);
      const arrived = ahead.end - ahead.start;
      if (end >= 0) line.length = end - ahead.start;
      else if (ahead.hasEnded) line.length = arrived;
      else line.searched = line.ends.searched(arrived);
    }
    // Enough is always left behind for the last chunk to have the whole ending.
    const { longest } = line.ends;
    if (line.length !== undefined && line.length <= READ_BYTES + longest) {
      this.release();
      return line.length;
    }
    const length = Math.max(0, Math.min(READ_BYTES, (line.length ?? line.searched) - longest));
    line.searched -= length;
    if (line.length !== undefined) line.length -= length;
    return length;
  }
}
