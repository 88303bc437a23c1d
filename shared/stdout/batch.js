// Collects what is printed inside `stdout.batch`, so that many calls can share one system call.
//
// Integers, short text and bytes are put straight into a buffer. Longer text is joined into one
// string, and so is all the text after it, because one call of the runtime's encoder for a whole batch
// costs far less than one for each line.
import * as encoding from "./encoding.js";
import { isStackOverflow, writeBatch } from "./write-all.js";

/** @import { Outlet } from "./outlet.js" */

// V8 checks an imported binding at every use, and treats these copies as constants.
const { endsInHighSurrogate, prepareDigits, putLongText, putShortText, putSmallInteger } = encoding;
const { buffer } = encoding.memory;

/** A call may fill the buffer to this offset. The rest is for the bytes that a `put` overwrites. */
const ROOM = buffer.length - 16;
/** One UTF-16 code unit takes at most this many bytes of UTF-8. */
const MOST_BYTES_PER_UNIT = 3;
/** V8 keeps a string of up to this length in one piece, so a loop over it is quicker than joining it. */
const SHORT_TEXT = 12;
const NEWLINE = 0x0a;

/**
 * @param {Pick<Outlet, "send" | "writeBytes" | "batchBytes">} outlet
 * @param {(data: string | Uint8Array) => void} printNow Writes all that is held, and then the data.
 */
export function createBatch({ send, writeBytes, batchBytes }, printNow) {
  /**
   * What is held is the buffer from `sent` to `end`, followed by `text`. A call that brings it to
   * `limit` must write.
   */
  const held = { sent: 0, end: 0, text: "", limit: 0 };

  function encodeText() {
    const { end, text } = held;
    held.end = text.length <= SHORT_TEXT ? putShortText(end, text) : putLongText(end, text);
    held.text = "";
  }

  /**
   * Writes batches until fewer than `least` bytes are held, and moves those to the front. Any call can
   * overflow the stack, and the program may catch that error and go on. So nothing leaves the buffer
   * until it has been written.
   * @param {number} least
   */
  function writeHeld(least) {
    encodeText();
    try {
      while (held.end - held.sent >= least)
        writeBatch(writeBytes, buffer, held, held.end, batchBytes());
    } catch (error) {
      if (!isStackOverflow(error)) held.sent = held.end = 0;
      throw error;
    }
    buffer.copyWithin(0, held.sent, held.end);
    held.end -= held.sent;
    held.sent = 0;
  }

  const writeFullBatches = () => send(writeHeld, held.limit || 1);

  /** @param {number} at The offset after the bytes that a call has put. */
  const finishCall = (at) => {
    held.end = at;
    if (at >= held.limit) writeFullBatches();
  };

  /** @param {string} text It must not end in half a character, which could pair up with the next text. */
  const join = (text) => {
    const length = held.text.length + text.length;
    if (held.end + MOST_BYTES_PER_UNIT * length > ROOM) return printNow(text);
    held.text += text;
    if (held.end + length >= held.limit) writeFullBatches();
  };

  /** @param {number} length @returns {boolean} True if a text of this length is to be put. */
  const isPut = (length) => length <= SHORT_TEXT && held.text === "" && held.end < ROOM / 2;

  /** @param {string} text */
  const addText = (text) => {
    if (isPut(text.length)) finishCall(putShortText(held.end, text));
    else join(endsInHighSurrogate(text) ? `${text.slice(0, -1)}\ufffd` : text);
  };

  /** @param {number} at */
  const finishLine = (at) => {
    buffer[at] = NEWLINE;
    finishCall(at + 1);
  };

  /** @param {string} text */
  const addLine = (text) => {
    if (isPut(text.length)) finishLine(putShortText(held.end, text));
    else join(`${text}\n`);
  };

  /** @param {number} n */
  const addNumberLine = (n) => {
    if ((n | 0) !== n || n < 0 || !isPut(0)) return addLine(`${n}`);
    prepareDigits();
    finishLine(putSmallInteger(held.end, n | 0));
  };

  /** @param {Uint8Array} bytes */
  const addBytes = (bytes) => {
    if (held.text !== "") encodeText();
    const at = held.end + bytes.length;
    if (at > ROOM) return printNow(bytes);
    buffer.set(bytes, held.end);
    finishCall(at);
  };

  function flush() {
    if (held.end > 0 || held.text !== "") send(writeHeld, 1);
  }

  return { held, ROOM, finishCall, join, addText, addLine, addNumberLine, addBytes, flush };
}

/** @typedef {ReturnType<typeof createBatch>} Batch */
