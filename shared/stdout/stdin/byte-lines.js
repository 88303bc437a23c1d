// Takes lines of bytes.
import { Blocks } from "./blocks.js";
import { byteEnds } from "./line-ends.js";

/** @import { Bytes } from "../stdin.d.ts" */
/** @import { Context } from "./blocks.js" */

/** A block of bytes needs an ArrayBuffer, which costs more than a string. So it is larger than one of text. */
const BLOCK_BYTES = 16 * 1024;
/** No byte becomes this character, so no separator is found in it. */
const NO_ENDING = "\u0100";

/**
 * Each line is a view of a copy of its block, which is never written to again. The endings are found
 * in a string with one character for each byte, because strings have the quickest search.
 */
export class ByteLines extends Blocks {
  #separator;
  #copy = Buffer.alloc(0);

  /** @param {Context} context @param {Uint8Array} separator */
  constructor(context, separator) {
    super(context, byteEnds(separator), BLOCK_BYTES);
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
    return bytes.length > BLOCK_BYTES ? NO_ENDING : this.#copy.toString("latin1");
  };
}
