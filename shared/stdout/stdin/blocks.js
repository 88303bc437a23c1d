// Cuts the input into blocks of whole lines.
//
// One call of a decoder costs as much as many lines. So whole lines are converted to a string a block
// at a time, and each line is found in that string. The shared position catches up when the block is
// used up, or when another call takes over.
import { lineTooLong } from "./errors.js";

/** @import { LineEnds } from "./line-ends.js" */
/** @import { ReadAhead } from "./read-ahead.js" */

/**
 * What the takers of one input have in common.
 * @typedef {object} Context
 * @property {ReadAhead} ahead
 * @property {import("./source.js").Source} source
 * @property {typeof import("./read-ahead.js").LIMITS} limits
 * @property {(ends: LineEnds) => void} onRefusal Is told how a line ends that was too long to take.
 */

/**
 * The first block is one line, the second has this size, and each later one is twice as large. So a
 * program that keeps changing between calls wastes little work, and the blank line after a header
 * is decoded without the body that follows it.
 */
const SMALLEST_BLOCK_BYTES = 16;

/**
 * A subclass takes lines from `block`, moves `next` and `taken` as it goes, and calls `loadBlock` when
 * the block is used up.
 */
export class Blocks {
  /** Whole lines, converted from the `#length` bytes at the shared position. */
  block = "";
  /** The index in `block` of the first line that has not been taken. */
  next = 0;
  /** The number of lines that have been taken from `block`. */
  taken = 0;

  #ends;
  #largest;
  #length = 0;
  /** The most bytes that the next block may have, unless it is a single line. */
  #size = 0;
  /** The number of bytes at the shared position that are known to hold no ending. */
  #searched = 0;

  /**
   * @param {Context} context
   * @param {LineEnds} ends
   * @param {number} largest The size of a full block. A line that is kept keeps its whole block in
   *   memory, so this is as small as the cost of making a block allows.
   */
  constructor(context, ends, largest) {
    this.context = context;
    this.#ends = ends;
    this.#largest = largest;
  }

  /**
   * Makes the next block.
   * @param {(bytes: Uint8Array, isOneLine: boolean) => string | undefined} convert If it returns
   *   nothing, it is next given the first line alone.
   * @returns {boolean} False if no whole line has arrived.
   */
  loadBlock(convert) {
    const { ahead } = this.context;
    do {
      this.#catchUp();
      const length = ahead.handTo(this) ? this.#lengthOfLines() || this.#lengthOfOneLine() : 0;
      if (length === 0) return false;
      this.#searched = 0;
      const block = convert(ahead.peek(length), this.#size === 0);
      if (block === undefined) {
        this.#size = 0;
      } else {
        this.block = block;
        this.#length = length;
        this.#size = Math.min(2 * this.#size || SMALLEST_BLOCK_BYTES, this.#largest);
      }
      // A block is also empty if it held only a byte order mark or an escape sequence.
    } while (this.block === "");
    return true;
  }

  release() {
    this.#catchUp();
    this.#size = this.#searched = 0;
  }

  /** Moves the shared position past some whole lines. @param {number} length In bytes. */
  pass(length) {
    this.context.ahead.advance(length, this.taken);
  }

  /** Returns the rule by which `chunks` finds the end of a line that is too long. */
  endsForChunks() {
    return this.#ends;
  }

  /** Moves the shared position past the lines that were taken, and drops the block. */
  #catchUp() {
    if (this.#length === 0) return;
    const { ahead } = this.context;
    let end = ahead.start + this.#length;
    if (this.next < this.block.length) {
      // Decoding changes lengths, but it keeps every ending, so the place is found by counting them.
      end = ahead.start;
      for (let line = 0; line < this.taken && end - ahead.start < this.#length; line++)
        end = this.#ends.first(ahead, end);
    }
    this.pass(end < 0 ? this.#length : end - ahead.start);
    this.block = "";
    this.next = this.taken = this.#length = 0;
  }

  /** Returns the length of as many whole lines as fit in a block, which may be none. */
  #lengthOfLines() {
    const { ahead } = this.context;
    if (this.#searched >= this.#size) return 0;
    const end = this.#ends.last?.(ahead, Math.min(ahead.start + this.#size, ahead.end)) ?? -1;
    return end < 0 ? 0 : end - ahead.start;
  }

  /** Returns the length of the next line with its ending, or 0 if it has not all arrived. */
  #lengthOfOneLine() {
    const { ahead } = this.context;
    const end = this.#ends.first(ahead, ahead.start + this.#searched);
    if (end >= 0) {
      this.#refuseIfOverLimit(end - ahead.start - this.#ends.lengthBefore(ahead, end));
      return end - ahead.start;
    }
    const arrived = ahead.end - ahead.start;
    this.#searched = this.#ends.searched(arrived);
    this.#refuseIfOverLimit(ahead.hasEnded ? arrived : this.#searched);
    // The last line needs no ending.
    return ahead.hasEnded ? arrived : 0;
  }

  /** @param {number} length Of the next line, without its ending. */
  #refuseIfOverLimit(length) {
    const { ahead, source, limits, onRefusal } = this.context;
    if (length <= limits.line) return;
    onRefusal(this.endsForChunks());
    throw lineTooLong(source.name, ahead.lineNumber, limits.line);
  }
}
