// Takes the bytes as they arrive.
import { countNewlines } from "./newlines.js";
import { READ_BYTES } from "./read-ahead.js";

/** @import { Bytes } from "../stdin.d.ts" */
/** @import { LineEnds } from "./line-ends.js" */
/** @import { ReadAhead } from "./read-ahead.js" */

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
