// The batch collects what is printed to stdout, so that many calls share one system call.
//
// It has two parts: bytes in the buffer, and after them a string that is still to be encoded.
// Integers and short words are quickest to put straight into the buffer. Longer text is quickest to
// join to the string, because the runtime then encodes thousands of characters in one call.
import * as encoding from "./encoding.js";

// V8 checks an imported binding at every use, and treats these copies as constants.
const { encodeInto, endsInHighSurrogate, prepareDigits, putShortText, putSmallInteger, REFUSED } =
  encoding;
const { buffer } = encoding.memory;

/** The size of a write. It is half a default pipe, so the reader works while the next is made. */
const BATCH_BYTES = 32 * 1024;
/** The string is encoded at this length. A longer one is no faster, and a shorter one costs calls. */
const BATCH_CHARACTERS = 16 * 1024;
/**
 * To go back from the string to the buffer, the string must be encoded, which costs as much as a few
 * lines. So the batch goes back only after this many calls in a row would have preferred the buffer.
 */
const CALLS_BEFORE_SWITCHING = 32;
/** Going back does not pay if fewer bytes than this are put before the next text comes. */
const BYTES_TO_REPAY_SWITCH = 256;
/** After a switch that did not pay, the next one waits for this many calls. */
const CALLS_AFTER_WASTED_SWITCH = 512;
/** `write` puts a text of up to this length, such as a separator, straight into the buffer. */
const TINY_TEXT = 4;
/** A lone integer is so quick to print that this many count as one call between clock checks. */
const INTEGERS_PER_CALL = 8;

const NEWLINE = 0x0a;

/**
 * Any call can overflow the stack, and the program may catch that error and go on. So nothing leaves
 * the batch until it has been written.
 * @param {(bytes: Uint8Array) => number} send Writes some of the bytes, and returns how many.
 * @param {() => number} callsToHold Returns how many calls the batch may hold before it must ask
 *   again. At 0, the batch writes all that it has.
 */
export function createBatch(send, callsToHold) {
  // Fields are quicker to read and write than a closure's variables.
  const held = {
    /** The buffer is filled up to this offset. */
    end: 0,
    /** The buffer has been written up to this offset. It is above 0 only during a write. */
    sent: 0,
    /** This text comes after the bytes in the buffer. */
    text: "",
    /** The calls in a row that preferred the buffer, but were joined to the text. */
    callsPreferringBytes: 0,
    callsBeforeSwitching: CALLS_BEFORE_SWITCHING,
    /** The value of `end` just after the last switch from the text to the buffer. */
    endAtSwitch: -BYTES_TO_REPAY_SWITCH,
    /** How much may be added before `callsToHold` is asked again, counted in lone integers. */
    allowance: 0,
  };

  function writeBuffer() {
    while (held.sent < held.end) {
      // `send` may discard the batch, so `held.sent` is read only after it returns.
      const count = send(buffer.subarray(held.sent, held.end));
      held.sent += count;
    }
    held.sent = held.end = 0;
  }

  function encodeText() {
    while (held.text !== "") {
      const room = held.end > 0 ? buffer.subarray(held.end) : buffer;
      const { read, written } = encodeInto(held.text, room);
      held.end += written;
      held.text = held.text.slice(read);
      if (held.text !== "") writeBuffer();
    }
  }

  function writeHeld() {
    encodeText();
    writeBuffer();
  }

  /** Runs when the allowance is used up or the batch is full, and writes what may not be held. */
  function writeIfDue() {
    if (held.allowance <= 0) {
      const calls = callsToHold();
      // An allowance of one call must not stretch to several integers.
      held.allowance = calls > 1 ? INTEGERS_PER_CALL * calls : calls;
    }
    if (held.allowance === 0) return writeHeld();
    if (held.text.length > BATCH_CHARACTERS) encodeText();
    if (held.end > BATCH_BYTES) writeBuffer();
  }

  /**
   * Starts a call that prefers to put its bytes straight into the buffer. The caller finishes with
   * `finishPutting`, or joins its text if it is refused.
   * @returns {number} The offset at which to put them, with over 32 KiB of room after it, or REFUSED.
   */
  const startPutting = () => {
    if (held.text === "" && held.end <= BATCH_BYTES) return held.end;
    return held.callsPreferringBytes < held.callsBeforeSwitching ? REFUSED : switchToBuffer();
  };

  function switchToBuffer() {
    const wasWasted = Math.abs(held.end - held.endAtSwitch) < BYTES_TO_REPAY_SWITCH;
    held.callsBeforeSwitching = wasWasted ? CALLS_AFTER_WASTED_SWITCH : CALLS_BEFORE_SWITCHING;
    encodeText();
    if (held.end > BATCH_BYTES) writeBuffer();
    held.callsPreferringBytes = 0;
    held.endAtSwitch = held.end;
    return held.end;
  }

  /** @param {number} end The offset after the bytes that the call has put. */
  const finishPutting = (end) => {
    held.end = end;
    held.allowance -= INTEGERS_PER_CALL;
    if (held.allowance <= 0 || end > BATCH_BYTES) writeIfDue();
  };

  /**
   * Finishes a call that has joined its text to the string.
   * @param {string} joined The whole string. It must not end in a high surrogate, which would pair up
   *   with the start of the next call's text only because the two calls share a batch.
   * @param {boolean} preferredBytes True if the call would have been quicker to put into the buffer.
   */
  const finishJoining = (joined, preferredBytes) => {
    held.text = joined;
    held.callsPreferringBytes = preferredBytes ? held.callsPreferringBytes + 1 : 0;
    held.allowance -= INTEGERS_PER_CALL;
    if (held.allowance <= 0 || joined.length > BATCH_CHARACTERS) writeIfDue();
  };

  /**
   * @param {string} text
   * @param {boolean} preferredBytes
   */
  const joinLine = (text, preferredBytes) => {
    const line = `${text}\n`;
    finishJoining(held.text + line, preferredBytes);
  };

  /**
   * Joins any text. A high surrogate at its end is replaced, as the encoder would replace it.
   * @param {string} text
   * @param {boolean} preferredBytes
   */
  const joinText = (text, preferredBytes) => {
    const whole = endsInHighSurrogate(text) ? `${text.slice(0, -1)}\ufffd` : text;
    finishJoining(held.text + whole, preferredBytes);
  };

  /** @param {string} text */
  const addText = (text) => {
    const isTiny = text.length <= TINY_TEXT;
    const at = isTiny ? startPutting() : REFUSED;
    const end = at < 0 ? at : putShortText(at, text);
    if (end >= 0) finishPutting(end);
    else joinText(text, isTiny);
  };

  /** @param {number} n */
  const addNumberLine = (n) => {
    const isSmall = (n | 0) === n && n >= 0;
    const at = isSmall ? startPutting() : REFUSED;
    if (at < 0) return joinLine(`${n}`, isSmall);
    prepareDigits();
    const end = putSmallInteger(at, n | 0);
    buffer[end] = NEWLINE;
    held.end = end + 1;
    if (--held.allowance <= 0 || end >= BATCH_BYTES) writeIfDue();
  };

  /** @param {Uint8Array} bytes Few bytes are copied, and many are written at once. */
  function addBytes(bytes) {
    encodeText();
    const isLarge = bytes.length >= BATCH_BYTES;
    if (isLarge || held.end + bytes.length > buffer.length) writeBuffer();
    if (isLarge) {
      for (let at = 0; at < bytes.length; ) at += send(bytes.subarray(at));
      return finishPutting(0);
    }
    buffer.set(bytes, held.end);
    finishPutting(held.end + bytes.length);
  }

  return {
    startPutting,
    finishPutting,
    heldText: () => held.text,
    finishJoining,
    joinLine,
    joinText,
    addText,
    addNumberLine,
    addBytes,

    /** Writes all that is held, and makes the next call ask `callsToHold` again. */
    release() {
      held.allowance = 0;
      writeHeld();
    },

    /** Drops all that is held, after a write has failed. */
    discard() {
      held.text = "";
      held.sent = held.end = held.allowance = 0;
    },
  };
}

/** @typedef {ReturnType<typeof createBatch>} Batch */
