// Takes an exact number of bytes, when that is no more than one read gives.
import { truncated } from "./errors.js";
import { countNewlines } from "./newlines.js";

/** @import { Bytes } from "../stdin.d.ts" */
/** @import { Context } from "./blocks.js" */

/**
 * An ArrayBuffer costs as much as many small frames, so they share one of this size. A frame that is
 * kept keeps it in memory, but with a quarter of this size Bun is a tenth slower.
 */
const BLOCK_BYTES = 64 * 1024;
/** It is made during the import, because Deno loads Buffer on first use, and aborts if the stack is full then. */
const NO_COPY = Buffer.alloc(0);

/**
 * Each frame is a view of a copy of the input, which is never written to again. The shared position
 * catches up when the copy is used up, or when another call takes over. The copy outlasts that call,
 * so frames that have a line in front of each share it too.
 */
export class Frames {
  #context;
  #copy = NO_COPY;
  /** Where in the input the copy starts. */
  #copyPosition = 0;
  /** These are offsets into the copy: of the shared position, of the next frame, and of the end of what may be taken. */
  #start = 0;
  #next = 0;
  #end = 0;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {number} count @returns {Bytes | undefined} Nothing if too few bytes have arrived. */
  take(count) {
    if (this.#next + count > this.#end && !this.#load(count)) return undefined;
    const at = this.#next;
    this.#next = at + count;
    return this.#copy.subarray(at, at + count);
  }

  release() {
    const { ahead } = this.#context;
    const length = this.#next - this.#start;
    if (length > 0)
      ahead.advance(length, countNewlines(ahead.bytes, ahead.start, ahead.start + length));
    this.#start = this.#next = this.#end = 0;
  }

  /** @param {number} count @returns {boolean} Whether the copy now has that many bytes at `#next`. */
  #load(count) {
    const { ahead, source } = this.#context;
    this.release();
    if (!ahead.handTo(this)) return false;
    const arrived = ahead.end - ahead.start;
    if (arrived < count) {
      if (arrived > 0 && ahead.hasEnded) throw truncated(source.name, arrived, count);
      return false;
    }
    if (ahead.position + count > this.#copyPosition + this.#copy.length) {
      // A block that had no room for a second such frame would be copied in vain.
      const size = 2 * count > BLOCK_BYTES ? count : BLOCK_BYTES;
      this.#copy = Buffer.from(ahead.peek(size).slice().buffer);
      this.#copyPosition = ahead.position;
    }
    this.#start = this.#next = ahead.position - this.#copyPosition;
    this.#end = Math.min(this.#copy.length, this.#start + arrived);
    return true;
  }
}
