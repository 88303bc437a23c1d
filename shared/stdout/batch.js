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
 * A call can overflow the stack at any point, and the program may catch that. So nothing leaves the
 * batch until it has been written.
 * @param {(bytes: Uint8Array) => number} send Writes some of the bytes, and says how many.
 * @param {() => number} pace How many calls may be held before it is asked again. 0 flushes.
 */
export function createBatch(send, pace) {
  /** @type {InstanceType<typeof TextEncoder> | undefined} Node loads its encoders on first use. */
  let encoder;
  const buffer = new Uint8Array(BUFFER_BYTES);
  const view = new DataView(buffer.buffer);
  let digits = new Uint32Array(0);
  let used = 0;
  let sent = 0;
  /** Comes after the bytes in `buffer`. */
  let text = "";
  let credit = 0;

  function drain() {
    while (sent < used) {
      const count = send(buffer.subarray(sent, used));
      sent += count;
    }
    sent = used = 0;
  }

  function encodeText() {
    while (text !== "") {
      encoder ??= new TextEncoder();
      const { read, written } = encoder.encodeInto(text, used > 0 ? buffer.subarray(used) : buffer);
      used += written;
      text = text.slice(read);
      if (text !== "") drain();
    }
  }

  function flush() {
    encodeText();
    drain();
  }

  function overLimit() {
    if (credit <= 0) credit = pace();
    if (credit === 0) return flush();
    if (text.length > BATCH_CHARACTERS) encodeText();
    if (used > BATCH_BYTES) drain();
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
    if (--credit <= 0 || used > BATCH_BYTES) overLimit();
  }

  /** @param {Uint8Array} bytes */
  function addBytes(bytes) {
    if (text !== "") encodeText();
    if (used + bytes.length > BUFFER_BYTES || bytes.length >= BATCH_BYTES) drain();
    if (bytes.length >= BATCH_BYTES) {
      for (let at = 0; at < bytes.length; ) at += send(bytes.subarray(at));
      return;
    }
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

    /** @param {string | number} value */
    line(value) {
      if (typeof value === "string") text += `${value}\n`;
      else if (typeof value !== "number") throw wrongType(value, "a string or a number");
      else if ((value | 0) === value && value >= 0 && text === "" && used <= BATCH_BYTES)
        return integerLine(value);
      else text += `${value}\n`;
      if (--credit <= 0 || text.length > BATCH_CHARACTERS) overLimit();
    },

    /** @param {string | Uint8Array} data */
    write(data) {
      add(data);
      if (--credit <= 0 || text.length > BATCH_CHARACTERS || used > BATCH_BYTES) overLimit();
    },

    /** Makes the next call ask `pace` again. */
    stopHolding() {
      credit = 0;
    },

    discard() {
      text = "";
      sent = used = credit = 0;
    },
  };
}
