// Cuts the input into lines of text or of bytes.
//
// One call of a decoder costs as much as many lines. So whole lines are converted to a string a block
// at a time, and each line is found in that string. The shared position catches up when the block is
// used up, or when another call takes over.
import { Decoding, escapeAfter } from "./decoding.js";
import { invalidText, lineTooLong } from "./errors.js";
import { byteEnds, encode, textEnds } from "./line-ends.js";

/** @import { Bytes } from "../stdin.d.ts" */
/** @import { TextOptions } from "./arguments.js" */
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
 * A line that is kept keeps its whole block in memory, so blocks are as small as the cost of making
 * one allows. A block of bytes needs an ArrayBuffer, which costs more than a string.
 */
const TEXT_BLOCK_BYTES = 4 * 1024;
const BYTE_BLOCK_BYTES = 16 * 1024;
/**
 * The first block is one line, the second has this size, and each later one is twice as large. So a
 * program that keeps changing between calls wastes little work.
 */
const SMALLEST_BLOCK_BYTES = 128;

/** The work on blocks, which is the same for text and for bytes. */
class Blocks {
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

  /** @param {Context} context @param {LineEnds} ends @param {number} largest The size of a full block. */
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

export class TextLines extends Blocks {
  #decoding;
  #separator;
  #keepEnds;
  /** The bytes of `\r` and of `\n`. */
  #returnBytes;
  #newlineBytes;
  /** True if the block has a `\r` that ends a line. Other blocks need only one search for each line. */
  #hasReturns = false;
  /** In such a block, these are where the last searches found a `\r` and a `\n`, or the block's length. */
  #returnAt = -1;
  #newlineAt = -1;

  /** @param {Context} context @param {TextOptions} options */
  constructor(context, options) {
    const { encoding, fatal, separator, keepEnds } = options;
    const decoding = new Decoding(encoding, fatal);
    // An invalid run of ISO-2022-JP can swallow a newline, so its lines are decoded one at a time.
    super(
      context,
      textEnds(decoding, separator, keepEnds),
      decoding.hasEscapes ? 0 : TEXT_BLOCK_BYTES,
    );
    this.options = options;
    this.#decoding = decoding;
    this.#separator = separator ?? "\n";
    this.#keepEnds = keepEnds;
    this.#returnBytes = encode("\r", decoding.encoding);
    this.#newlineBytes = encode("\n", decoding.encoding);
  }

  /** @returns {string | undefined} Nothing if no whole line has arrived. */
  take() {
    if (this.next >= this.block.length && !this.loadBlock(this.#decode)) return undefined;
    this.taken++;
    if (this.#hasReturns) return this.#takeBesideReturns();
    const { block, next: start } = this;
    const found = block.indexOf(this.#separator, start);
    const end = found < 0 ? block.length : found;
    this.next = end + this.#separator.length;
    return block.slice(start, this.#keepEnds ? this.next : end);
  }

  #takeBesideReturns() {
    const { block, next: start } = this;
    if (this.#returnAt < start) this.#returnAt = indexOrLength(block, "\r", start);
    if (this.#newlineAt < start) this.#newlineAt = indexOrLength(block, "\n", start);
    const end = Math.min(this.#returnAt, this.#newlineAt);
    this.next = this.#newlineAt === end + 1 ? end + 2 : end + 1;
    return block.slice(start, this.#keepEnds ? this.next : end);
  }

  /** @param {Uint8Array} bytes @param {boolean} isOneLine */
  #decode = (bytes, isOneLine) => {
    const { ahead, source } = this.context;
    const text = this.#decoding.decode(bytes, ahead, this.#keepEnds);
    if (text === undefined) {
      if (isOneLine) throw invalidText(source, ahead.lineNumber, this.#decoding.encoding);
      return undefined;
    }
    this.#hasReturns = this.options.separator === undefined && text.includes("\r");
    this.#returnAt = this.#newlineAt = -1;
    return text;
  };

  /** @param {number} length */
  pass(length) {
    const { ahead } = this.context;
    const lines = ahead.peek(length);
    const size = this.#returnBytes.length;
    const endsInReturn = this.#returnBytes.every((byte, at) => byte === lines[length - size + at]);
    if (endsInReturn && this.options.separator === undefined)
      ahead.restOfEnding = this.#newlineBytes;
    const escapeInForce = this.#decoding.hasEscapes
      ? escapeAfter(lines, ahead.escape, this.#separator)
      : undefined;
    ahead.advance(length, this.taken, escapeInForce);
  }

  /** The last chunk must have the whole of a `\r\n`, so this rule waits after a `\r`. */
  endsForChunks() {
    return textEnds(this.#decoding, this.options.separator, true);
  }
}

/** @param {string} text @param {string} character @param {number} from */
function indexOrLength(text, character, from) {
  const at = text.indexOf(character, from);
  return at < 0 ? text.length : at;
}

/**
 * Each line is a view of a copy of its block, which is never written to again. The endings are found
 * in a string with one character for each byte, because strings have the quickest search.
 */
export class ByteLines extends Blocks {
  #separator;
  #copy = Buffer.alloc(0);

  /** @param {Context} context @param {Uint8Array} separator */
  constructor(context, separator) {
    super(context, byteEnds(separator), BYTE_BLOCK_BYTES);
    this.#separator = Buffer.from(separator).toString("latin1");
  }

  /** @returns {Bytes | undefined} Nothing if no whole line has arrived. */
  take() {
    if (this.next >= this.block.length && !this.loadBlock(this.#convert)) return undefined;
    this.taken++;
    const { block, next: start } = this;
    const found = block.indexOf(this.#separator, start);
    this.next = found < 0 ? this.#copy.length : found + this.#separator.length;
    return this.#copy.subarray(start, this.next);
  }

  /** @param {Uint8Array} bytes */
  #convert = (bytes) => {
    this.#copy = Buffer.from(bytes.slice().buffer);
    // A longer block is a single line. The search then finds nothing, and the whole copy is taken.
    return bytes.length > BYTE_BLOCK_BYTES ? NO_ENDING : this.#copy.toString("latin1");
  };
}

/** No byte becomes this character, so no separator is found in it. */
const NO_ENDING = "\u0100";
