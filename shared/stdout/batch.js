// Gathers text, numbers and bytes into large writes.

/** Bytes in a write. Half a default pipe, so that the reader works while the next batch is made. */
const BATCH_BYTES = 32 * 1024;
/** Text is joined first and encoded at this length: longer measures no faster, and shorter costs calls. */
const BATCH_CHARACTERS = 16 * 1024;
/** Room for a full batch, and for the text that tops it up at three bytes a character. */
const BUFFER_BYTES = BATCH_BYTES + 4 * BATCH_CHARACTERS;

const NEWLINE = 0x0a;
const ZERO = 0x30;

/** Each number below 10,000 as four ASCII digits, the first in the lowest byte. */
function digitTable() {
  const table = new Uint32Array(10_000);
  for (let n = 0; n < table.length; n++) {
    const leading = n === 0 ? 0x303030 : /** @type {number} */ (table[(n / 10) | 0]) >>> 8;
    table[n] = leading | ((ZERO + (n % 10)) << 24);
  }
  return table;
}

/** @param {unknown} value @param {string} wanted */
const wrongType = (value, wanted) =>
  new TypeError(`expected ${wanted}, not ${value === null ? "null" : typeof value}`);

/** @param {unknown} value @returns {value is Uint8Array} Also for one from another realm. */
const isBytes = (value) =>
  ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === "Uint8Array";

/**
 * @param {(bytes: Uint8Array) => void} deliver Must be done with the bytes when it returns.
 * @param {() => boolean} mayHold Asked when output starts to wait. False has it flushed at once.
 */
export function createBatch(deliver, mayHold) {
  /** @type {InstanceType<typeof TextEncoder> | undefined} Node loads its encoders on first use. */
  let encoder;
  const buffer = new Uint8Array(BUFFER_BYTES);
  const view = new DataView(buffer.buffer);
  let digits = new Uint32Array(0);
  let used = 0;
  /** Comes after the bytes in `buffer`. */
  let text = "";
  // Both are -1 until `mayHold` has said yes, so that the hot paths need one comparison each.
  let byteLimit = -1;
  let textLimit = -1;

  function drain() {
    const count = used;
    used = 0;
    if (count > 0) deliver(buffer.subarray(0, count));
  }

  function encodeText() {
    let rest = text;
    text = "";
    while (rest.length > 0) {
      encoder ??= new TextEncoder();
      const { read, written } = encoder.encodeInto(rest, used > 0 ? buffer.subarray(used) : buffer);
      used += written;
      rest = rest.slice(read);
      if (rest.length > 0) drain();
    }
  }

  function flush() {
    encodeText();
    drain();
  }

  function overLimit() {
    if (byteLimit < 0) {
      if (!mayHold()) return flush();
      byteLimit = BATCH_BYTES;
      textLimit = BATCH_CHARACTERS;
    }
    if (text.length > textLimit) encodeText();
    if (used > byteLimit) drain();
  }

  /** @param {number} n From 0 to 2^31 - 1. Making a string of it would cost three times as much. */
  function integerLine(n) {
    if (digits.length === 0) digits = digitTable();
    const high = (n / 10_000) | 0;
    const top = (high / 10_000) | 0;
    const first = top || high || n;
    const zeros = first > 99 ? (first > 999 ? 0 : 1) : first > 9 ? 2 : 3;
    let at = used;
    view.setUint32(at, /** @type {number} */ (digits[first]) >>> (8 * zeros), true);
    at += 4 - zeros;
    if (top > 0) {
      view.setUint32(at, /** @type {number} */ (digits[high - top * 10_000]), true);
      at += 4;
    }
    if (high > 0) {
      view.setUint32(at, /** @type {number} */ (digits[n - high * 10_000]), true);
      at += 4;
    }
    buffer[at] = NEWLINE;
    used = at + 1;
    if (used > byteLimit) overLimit();
  }

  /** @param {Uint8Array} bytes */
  function addBytes(bytes) {
    if (text !== "") encodeText();
    if (used + bytes.length > BUFFER_BYTES || bytes.length >= BATCH_BYTES) drain();
    if (bytes.length >= BATCH_BYTES) return deliver(bytes);
    buffer.set(bytes, used);
    used += bytes.length;
  }

  /** @param {string | Uint8Array} data */
  function add(data) {
    if (typeof data === "string") {
      // Half a surrogate pair must not join up with the next call's, by the luck of the batch.
      const cut = (data.charCodeAt(data.length - 1) & 0xfc00) === 0xd800;
      text += cut ? `${data.slice(0, -1)}\ufffd` : data;
    } else if (isBytes(data)) addBytes(data);
    else throw wrongType(data, "a string or a Uint8Array");
  }

  return {
    flush,
    add,

    /** @param {string | number} value */
    line(value) {
      if (typeof value === "string") text += `${value}\n`;
      else if (typeof value !== "number") throw wrongType(value, "a string or a number");
      else if ((value | 0) === value && value >= 0 && text === "") return integerLine(value);
      else text += `${value}\n`;
      if (text.length > textLimit) overLimit();
    },

    /** @param {string | Uint8Array} data */
    write(data) {
      add(data);
      if (text.length > textLimit || used > byteLimit) overLimit();
    },

    /** Makes the next call ask `mayHold` again. */
    stopHolding() {
      byteLimit = textLimit = -1;
    },
  };
}
