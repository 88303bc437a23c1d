// Collects what is printed to stdout, so that many calls can share one system call.
//
// Every call is encoded at once into a buffer that the flusher can see. Outside a burst, the call
// then writes it. During a burst, it writes only when a batch is full, and the flusher writes the rest.
import * as encoding from "./encoding.js";
import { freeLock, takeLock } from "./flusher.js";
import { isStackOverflow, writeBatch } from "./write-all.js";

/** @import { Cells } from "./flusher.js" */
/** @import { Platform } from "./outputs.js" */
/** @import { Write } from "./write-all.js" */

// V8 checks an imported binding at every use, and treats these copies as constants.
const { prepareDigits, putShortText, putSmallInteger } = encoding;
const { buffer } = encoding.memory;

/** A call may fill the buffer to this offset. The rest is for the bytes that a `put` overwrites. */
const ROOM = buffer.length - 16;
/** One UTF-16 code unit takes at most this many bytes of UTF-8. */
const MOST_BYTES_PER_UNIT = 3;
const NEWLINE = 0x0a;

/**
 * @param {Cells} cells
 * @param {Pick<Platform, "encoderInto" | "longestShortText" | "mostLongValues">} platform
 * @param {object} host
 * @param {Write} host.write
 * @param {() => number} host.batchBytes
 * @param {(action: () => void) => void} host.attempt Runs a write, and handles its failure.
 * @param {(action: () => void) => void} host.writeAtOnce Does the same for a call outside a burst.
 */
export function createBatch(cells, platform, { write, batchBytes, attempt, writeAtOnce }) {
  const { end, sent, aged, limit, calls, lock } = cells;
  const { longestShortText, mostLongValues } = platform;
  const putLongText = platform.encoderInto(buffer);

  /**
   * Writes batches until fewer than `least` bytes are held, and moves those to the front.
   *
   * Any call can overflow the stack, and the program may catch that error and go on. So nothing leaves
   * the buffer until it has been written, and the lock is then freed without a call.
   * @param {number} least
   */
  function writeHeld(least) {
    const size = batchBytes();
    takeLock(lock, 1);
    try {
      while (end[0] - sent[0] >= least) writeBatch(write, buffer, sent, end[0], size);
      if (sent[0] < end[0]) buffer.copyWithin(0, sent[0], end[0]);
      end[0] -= sent[0];
      sent[0] = aged[0] = 0;
      freeLock(lock);
    } catch (error) {
      // After a real failure the rest is dropped, so that the flusher cannot write beyond a gap.
      if (!isStackOverflow(error)) end[0] = sent[0] = aged[0] = 0;
      throw error;
    } finally {
      if (lock[0] === 1) lock[0] = 0;
    }
  }

  const writeEverything = () => writeHeld(1);
  const writeFullBatches = () => writeHeld(batchBytes());
  const writeDue = () => (limit[0] > 0 ? attempt(writeFullBatches) : writeAtOnce(writeEverything));

  function flush() {
    if (end[0] > 0) attempt(writeEverything);
  }

  /** @param {number} at The offset after the bytes that a call has put. */
  const finishCall = (at) => {
    end[0] = at;
    calls[0]++;
    if (at >= limit[0]) writeDue();
  };

  /** @type {(at: number, text: string) => number} */
  const putText = (at, text) => {
    if (text.length <= longestShortText) return putShortText(at, text);
    return putLongText(at, text);
  };

  /** @param {Uint8Array} bytes They do not fit the buffer, so they are written from where they are. */
  function addLarge(bytes) {
    attempt(() => {
      writeEverything();
      for (const done = { 0: 0 }; done[0] < bytes.length; )
        writeBatch(write, bytes, done, bytes.length, batchBytes());
    });
  }

  /** @param {string} text */
  const addLargeText = (text) => addLarge(new TextEncoder().encode(text));

  /** @param {string} text */
  const addText = (text) => {
    if (end[0] + MOST_BYTES_PER_UNIT * text.length > ROOM) addLargeText(text);
    else finishCall(putText(end[0], text));
  };

  /** @param {string} text */
  const addLine = (text) => {
    if (end[0] + MOST_BYTES_PER_UNIT * text.length > ROOM) return addLargeText(`${text}\n`);
    const at = putText(end[0], text);
    buffer[at] = NEWLINE;
    finishCall(at + 1);
  };

  /** @param {number} n */
  const addNumberLine = (n) => {
    if ((n | 0) !== n || n < 0 || end[0] > ROOM) return addLine(`${n}`);
    prepareDigits();
    const at = putSmallInteger(end[0], n | 0);
    buffer[at] = NEWLINE;
    finishCall(at + 1);
  };

  /** @param {Uint8Array} bytes */
  const addBytes = (bytes) => {
    const at = end[0] + bytes.length;
    if (at > ROOM) return addLarge(bytes);
    buffer.set(bytes, end[0]);
    finishCall(at);
  };

  return {
    end,
    ROOM,
    mostLongValues,
    putText,
    finishCall,
    addText,
    addLine,
    addNumberLine,
    addBytes,
    flush,
  };
}

/** @typedef {ReturnType<typeof createBatch>} Batch */
