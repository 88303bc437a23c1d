// Takes lines of text.
import { Blocks } from "./blocks.js";
import { Decoding, escapeAfter } from "./decoding.js";
import { invalidText } from "./errors.js";
import { encode, textEnds } from "./line-ends.js";

/** @import { TextOptions } from "./arguments.js" */
/** @import { Context } from "./blocks.js" */

/**
 * Text is decoded in blocks of whole lines, of up to this size unless they are one long line. In a
 * smaller block, the call of the decoder would cost more than the lines do.
 */
const BLOCK_BYTES = 4 * 1024;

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
    super(context, textEnds(decoding, separator, keepEnds), decoding.hasEscapes ? 0 : BLOCK_BYTES);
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
      if (isOneLine) throw invalidText(source, ahead.lineNumber, this.#decoding.encoding, bytes);
      return undefined;
    }
    this.#hasReturns = this.options.separator === undefined && text.includes("\r");
    this.#returnAt = this.#newlineAt = -1;
    return text;
  };

  /** @param {number} length */
  pass(length) {
    const { ahead } = this.context;
    const size = this.#returnBytes.length;
    let endsInReturn = length >= size && this.options.separator === undefined;
    for (let at = 0; endsInReturn && at < size; at++)
      endsInReturn = ahead.bytes[ahead.start + length - size + at] === this.#returnBytes[at];
    if (endsInReturn) ahead.restOfEnding = this.#newlineBytes;
    const escapeInForce = this.#decoding.hasEscapes
      ? escapeAfter(ahead.peek(length), ahead.escape, this.#separator)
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
