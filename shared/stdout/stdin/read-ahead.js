// The input that has been read but not yet taken, and the rules that cut it into lines.
// This file does no I/O.

const MiB = 2 ** 20;

/**
 * The most bytes that one call returns. The limits stop endless input with an error before it uses
 * up the memory. V8 cannot make a string of 512 MiB, and `fs.readFileSync` also stops at 2 GiB.
 */
export const LIMITS = { line: 256 * MiB, text: 500 * MiB, bytes: 2048 * MiB };

/** The size of one read. It is more than a default pipe holds, so one read empties the pipe. */
export const READ_BYTES = 128 * 1024;

/**
 * Lines are decoded in blocks of about this size, and then sliced from the block's string. A slice
 * keeps its whole block in memory, so blocks are as small as the cost of calling the decoder allows.
 */
const BLOCK_BYTES = 4 * 1024;

const NEWLINE = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = "\ufeff";

/** @param {string} what @param {number} limit In bytes. */
function tooLong(what, limit) {
  const message = `stdin: ${what} is longer than the limit of ${limit / MiB} MiB; read it with stdin.chunks()`;
  return Object.assign(new RangeError(message), { code: "ERR_INPUT_TOO_LONG" });
}

/**
 * Each `take` method returns `undefined` if it needs more input, or if nothing is left after the
 * input has ended. `hasEnded` tells the two apart.
 */
export class ReadAhead {
  hasEnded = false;

  #limits;
  /** It keeps byte order marks, because otherwise it would drop one at the start of every block. */
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #isAtStartOfInput = true;

  /** The bytes from `#start` to `#end` have not been decoded or taken. */
  #buffer = new Uint8Array(0);
  #start = 0;
  #end = 0;
  /** The number of bytes after `#start` that are known to hold no newline. */
  #searched = 0;

  /** Whole lines, decoded from the bytes between `#blockStart` and `#start`. */
  #block = "";
  #blockStart = 0;
  /** The index in `#block` of the first line that has not been taken. */
  #nextLine = 0;

  constructor(limits = LIMITS) {
    this.#limits = limits;
  }

  /** Returns the space for the next read to fill. Call it only after a `take` has asked for more. */
  spaceToFill() {
    if (this.#start > 0) {
      this.#buffer.copyWithin(0, this.#start, this.#end);
      this.#end -= this.#start;
      this.#start = 0;
    }
    const needed = this.#end + READ_BYTES;
    if (needed > this.#buffer.length) {
      // Doubling keeps the time linear in the length of a line. It stops at the largest limit.
      const larger = new Uint8Array(Math.min(needed + this.#end, this.#limits.bytes + READ_BYTES));
      larger.set(this.#buffer.subarray(0, this.#end));
      this.#buffer = larger;
    }
    return this.#buffer.subarray(this.#end, needed);
  }

  /** @param {number} count The bytes that the read put there. 0 means that the input has ended. */
  filled(count) {
    this.#end += count;
    this.hasEnded = count === 0;
  }

  /** @returns {string | undefined} */
  takeLine() {
    const block = this.#block;
    const start = this.#nextLine;
    if (start === block.length) return this.#takeLineFromNextBlock();
    const end = block.indexOf("\n", start);
    this.#nextLine = end + 1;
    const hasReturn = end > start && block.charCodeAt(end - 1) === CARRIAGE_RETURN;
    return block.slice(start, hasReturn ? end - 1 : end);
  }

  /** Takes all the bytes that have arrived, as a copy. */
  takeChunk() {
    this.#undecode();
    return this.#start < this.#end ? this.#takeBytesTo(this.#end).slice() : undefined;
  }

  /** Takes the rest of the input, once it has ended. */
  takeAllBytes() {
    return this.#hasRest(this.#limits.bytes) ? this.#takeRest().slice() : undefined;
  }

  /** Takes the rest of the input as text, once it has ended. */
  takeAllText() {
    return this.#hasRest(this.#limits.text) ? this.#decode(() => this.#takeRest()) : undefined;
  }

  #takeLineFromNextBlock() {
    const length = this.#lengthOfNextBlock();
    if (length === 0) {
      // The last line needs no newline.
      return (this.hasEnded && this.#decode(() => this.#takeRest())) || undefined;
    }
    this.#blockStart = this.#start;
    this.#block = this.#decode(() => this.#takeBytesTo(this.#start + length));
    this.#nextLine = 0;
    return this.takeLine();
  }

  /**
   * A block is as many whole lines as fit in `BLOCK_BYTES`, or else one longer line.
   * @returns {number} Its length in bytes, or 0 if no whole line has arrived.
   */
  #lengthOfNextBlock() {
    const start = this.#start;
    if (this.#searched < BLOCK_BYTES) {
      const near = this.#buffer.subarray(start, Math.min(start + BLOCK_BYTES, this.#end));
      const length = near.lastIndexOf(NEWLINE) + 1;
      if (length > 0) return length;
      this.#searched = near.length;
    }
    const unsearched = this.#buffer.subarray(start + this.#searched, this.#end);
    const newline = unsearched.indexOf(NEWLINE);
    this.#searched += newline < 0 ? unsearched.length : newline;
    if (this.#searched > this.#limits.line) throw tooLong("a line", this.#limits.line);
    return newline < 0 ? 0 : this.#searched + 1;
  }

  /**
   * Puts the block's untaken lines back as the bytes that they came from. Invalid UTF-8 changes
   * length when it is decoded, but newlines always survive, so the place is found by counting them.
   */
  #undecode() {
    const block = this.#block;
    if (this.#nextLine < block.length) {
      this.#start = this.#blockStart;
      for (let at = 0; at < this.#nextLine; at = block.indexOf("\n", at) + 1)
        this.#start = this.#buffer.indexOf(NEWLINE, this.#start) + 1;
    }
    this.#block = "";
    this.#nextLine = 0;
  }

  /** @param {number} limit @returns {boolean} Whether all of the input has arrived. */
  #hasRest(limit) {
    this.#undecode();
    if (this.#end - this.#start > limit) throw tooLong("the input", limit);
    return this.hasEnded;
  }

  /** @param {number} end @returns {Uint8Array} A view that the next read overwrites. */
  #takeBytesTo(end) {
    const bytes = this.#buffer.subarray(this.#start, end);
    this.#start = end;
    this.#searched = 0;
    this.#isAtStartOfInput = false;
    return bytes;
  }

  /** Takes what is left after the input has ended, and lets go of the buffer, which may be large. */
  #takeRest() {
    const rest = this.#takeBytesTo(this.#end);
    this.#buffer = new Uint8Array(0);
    this.#start = this.#end = 0;
    return rest;
  }

  /** @param {() => Uint8Array} take Takes the bytes to decode. */
  #decode(take) {
    const mayHaveMark = this.#isAtStartOfInput;
    const text = this.#decoder.decode(take());
    return mayHaveMark && text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
  }
}
