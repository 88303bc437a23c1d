// The bytes that have been read but not yet taken, and the position that all calls share.
// This file does no I/O.

const MiB = 2 ** 20;

/**
 * The most bytes that one call returns. The limits stop endless input with an error before it uses
 * up the memory. V8 cannot make a string of 512 MiB, and `fs.readFileSync` also stops at 2 GiB.
 */
export const LIMITS = { line: 256 * MiB, text: 500 * MiB, bytes: 2048 * MiB };

/** The size of one read. It is more than a default pipe holds, so one read empties the pipe. */
export const READ_BYTES = 128 * 1024;
/** A buffer that has grown past this size for a long line is given up after that line. */
const LARGEST_IDLE_BUFFER = 4 * MiB;

export const NO_BYTES = new Uint8Array(0);

/**
 * A taker cuts the bytes into lines or chunks. It may work ahead, and move the position only later.
 * @typedef {object} Taker
 * @property {() => void} release Moves the position to just after what the taker has delivered, and
 *   forgets the work that was done ahead.
 */

export class ReadAhead {
  /** The bytes from `start` to `end` have not been taken. */
  bytes = NO_BYTES;
  start = 0;
  end = 0;
  /** The number of bytes that have been taken. */
  position = 0;
  /** The number of the line at `start`. */
  lineNumber = 1;
  /**
   * After a line that ended in `\r`, this is `\n` in that line's encoding. If it comes next, it is
   * the rest of that line's ending, and no call gets it.
   */
  restOfEnding = NO_BYTES;
  /** The escape sequence that is in force at `start`, after a line of ISO-2022-JP. */
  escape = NO_BYTES;

  #hasSourceEnded = false;
  /** @type {Uint8Array<ArrayBuffer>[]} These pieces come after `end`, and before the next read. The first is at the end. */
  #putBack = [];
  /** @type {Taker | undefined} */
  #taker;

  /** True if nothing will follow `end`. */
  get hasEnded() {
    return this.#hasSourceEnded && this.#putBack.length === 0;
  }

  /**
   * Every taker calls this before it looks at the bytes.
   * @param {Taker} [taker] A caller that never works ahead needs none.
   * @returns {boolean} False if more input must come before the next byte to take is known.
   */
  handTo(taker) {
    if (this.#taker !== taker) this.#taker?.release();
    this.#taker = taker;
    const rest = this.restOfEnding;
    if (rest.length === 0) return true;
    const arrived = this.peek(rest.length);
    if (arrived.every((byte, at) => byte === rest[at])) {
      if (arrived.length === rest.length) this.advance(rest.length, 0, this.escape);
      else if (!this.hasEnded) return false;
    }
    this.restOfEnding = NO_BYTES;
    return true;
  }

  /** @param {number} length @returns {Uint8Array<ArrayBuffer>} A view of up to that many bytes, which the next read may overwrite. */
  peek(length) {
    return this.bytes.subarray(this.start, Math.min(this.start + length, this.end));
  }

  /**
   * Moves the position forward.
   * @param {number} length In bytes.
   * @param {number} lines The number of lines that end in those bytes.
   * @param {Uint8Array<ArrayBuffer>} [escapeInForce]
   */
  advance(length, lines, escapeInForce = NO_BYTES) {
    this.start += length;
    this.position += length;
    this.lineNumber += lines;
    this.escape = escapeInForce;
    if (this.start === this.end && this.hasEnded) this.#moveTo(NO_BYTES);
  }

  /**
   * Takes up to that many bytes, in an ArrayBuffer that the caller may keep. It counts no lines.
   * A full buffer is given away, because Bun would let copies of 2 GiB that was put back pile up.
   * @param {number} length
   */
  take(length) {
    const view = this.peek(length);
    const isWholeBuffer = view.length === this.bytes.length;
    this.advance(view.length, 0, this.escape);
    if (!isWholeBuffer) return view.slice();
    this.#moveTo(NO_BYTES);
    return view;
  }

  /**
   * Moves the position back to before these pieces. No read may be under way.
   * @param {Uint8Array<ArrayBuffer>[]} pieces The last results of `take`, in order.
   */
  putBack(pieces) {
    const all = [...pieces, this.bytes.slice(this.start, this.end)];
    this.start = this.end;
    for (const piece of pieces) this.position -= piece.length;
    for (const piece of all.reverse()) if (piece.length > 0) this.#putBack.push(piece);
  }

  /** Stands in for a read while any piece that was put back is left. @returns {boolean} Whether one was. */
  refill() {
    const piece = this.#putBack.pop();
    if (!piece) return false;
    if (this.start === this.end) this.#moveTo(piece);
    else this.spaceToFill(piece.length).set(piece);
    this.end += piece.length;
    return true;
  }

  /** Returns the space for the next read to fill. Call it only after a taker has asked for more. */
  spaceToFill(size = READ_BYTES) {
    const kept = this.end - this.start;
    const isWasteful = this.bytes.length > LARGEST_IDLE_BUFFER && kept < READ_BYTES;
    // Doubling keeps the time linear in the length of a line.
    if (kept + size > this.bytes.length || isWasteful)
      this.#moveTo(new Uint8Array(2 * kept + size));
    else if (this.start > 0) this.#moveTo(this.bytes);
    return this.bytes.subarray(kept, kept + size);
  }

  /** @param {number} count The bytes that the read put there. 0 means that the input has ended. */
  filled(count) {
    if (count === 0) this.#hasSourceEnded = true;
    else if (!this.#hasSourceEnded) this.end += count;
  }

  /** Ends the input here. A read that is still under way will be ignored. */
  discard() {
    this.handTo();
    this.#hasSourceEnded = true;
    this.#putBack = [];
    this.advance(this.end - this.start, 0);
  }

  /** Moves the untaken bytes to the start of a buffer. @param {Uint8Array<ArrayBuffer>} buffer */
  #moveTo(buffer) {
    if (buffer === this.bytes) buffer.copyWithin(0, this.start, this.end);
    else buffer.set(this.bytes.subarray(this.start, this.end));
    this.bytes = buffer;
    this.end -= this.start;
    this.start = 0;
  }
}
