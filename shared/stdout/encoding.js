// Encodes text and integers as UTF-8, straight into the buffer that holds stdout's output.
//
// Each `put` function writes one value at an offset, and returns the offset after it. It does not
// check for room, and it may overwrite a few bytes past its end, so the caller leaves room to spare.

/** Node can be started without SharedArrayBuffer. No thread can then run, and nothing is held. */
export const Memory = typeof SharedArrayBuffer === "function" ? SharedArrayBuffer : ArrayBuffer;

/** The buffer has room for the largest batch, and for a long call on top of that. */
const buffer = new Uint8Array(new Memory(128 * 1024));
const view = new DataView(buffer.buffer);

/**
 * The buffer and its view, for other modules. They are not exported one by one because V8 does not
 * treat an exported binding as a constant, which would slow down every store in this file.
 */
export const memory = { buffer, view };

const MINUS = 0x2d;

/** Holds each number below 10,000 as four ASCII digits, with the first digit in the lowest byte. */
const digits = new Int32Array(10_000);

/** Must be called before an integer is put. Filling the table is too slow to do at import. */
export function prepareDigits() {
  if (digits[0] === 0) fillDigits();
}

function fillDigits() {
  const ZEROS = 0x30303030;
  for (let n = 1; n < digits.length; n++) {
    const allButLast = n < 10 ? ZEROS : Number(digits[(n / 10) | 0]);
    digits[n] = (allButLast >> 8) | ((0x30 + (n % 10)) << 24);
  }
  // This entry marks the table as filled, so it comes last.
  digits[0] = ZEROS;
}

/**
 * Puts a number below 10,000, with leading zeros.
 * @param {number} at
 * @param {number} n
 */
function putFourDigits(at, n) {
  view.setInt32(at, /** @type {number} */ (digits[n]), true);
  return at + 4;
}

/**
 * Puts an integer from 0 to 2^31 - 1, in groups of four digits. It does not call `putFourDigits`,
 * because Bun inlines only a few levels of calls, and this function is already at the last of them.
 * @param {number} at
 * @param {number} n
 */
export function putSmallInteger(at, n) {
  const tenThousands = (n / 10_000) | 0;
  const hundredMillions = (tenThousands / 10_000) | 0;
  const firstGroup = hundredMillions || tenThousands || n;
  const leadingZeros = firstGroup > 99 ? (firstGroup > 999 ? 0 : 1) : firstGroup > 9 ? 2 : 3;
  view.setInt32(at, /** @type {number} */ (digits[firstGroup]) >> (8 * leadingZeros), true);
  let end = at + 4 - leadingZeros;
  if (hundredMillions > 0) {
    view.setInt32(
      end,
      /** @type {number} */ (digits[tenThousands - hundredMillions * 10_000]),
      true,
    );
    end += 4;
  }
  if (tenThousands > 0) {
    view.setInt32(end, /** @type {number} */ (digits[n - tenThousands * 10_000]), true);
    end += 4;
  }
  return end;
}

/**
 * Returns true if `putInteger` takes the value. From 1e15 up, its division could round wrongly.
 * @param {unknown} value
 */
export const isPuttableInteger = (value) =>
  Number.isInteger(value) && Math.abs(/** @type {number} */ (value)) < 1e15;

/**
 * Puts an integer of either sign and up to 15 digits.
 * @param {number} at
 * @param {number} n
 */
export function putInteger(at, n) {
  buffer[at] = MINUS;
  const start = n < 0 ? at + 1 : at;
  const high = (Math.abs(n) / 1e8) | 0;
  const low = (Math.abs(n) - high * 1e8) | 0;
  if (high === 0) return putSmallInteger(start, low);
  const middle = putFourDigits(putSmallInteger(start, high), (low / 10_000) | 0);
  return putFourDigits(middle, low % 10_000);
}

/**
 * Puts UTF-8 that is already encoded. For a line, this loop is quicker than a call of `set`. It moves
 * eight bytes as one float, which is exact because the bytes of NaN are not valid UTF-8.
 * @param {number} at
 * @param {DataView} source It must reach seven bytes beyond the text.
 * @param {number} from
 * @param {number} length
 */
export function copyText(at, source, from, length) {
  for (let i = 0; i < length; i += 8)
    view.setFloat64(at + i, source.getFloat64(from + i, true), true);
  return at + length;
}

/**
 * Puts text one character at a time, which for a short text is quicker than a call of the runtime's
 * encoder. Half a surrogate pair becomes U+FFFD, as it does in that encoder.
 * @param {number} at
 * @param {string} text
 */
export function putShortText(at, text) {
  const { length } = text;
  for (let i = 0; i < length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x80) return putNonAscii(at + i, text, i);
    buffer[at + i] = unit;
  }
  return at + length;
}

/**
 * Finishes the work of `putShortText`, from the first character that is not ASCII.
 * @param {number} at
 * @param {string} text
 * @param {number} from
 */
function putNonAscii(at, text, from) {
  const { length } = text;
  let end = at;
  for (let i = from; i < length; i++) {
    let point = /** @type {number} */ (text.codePointAt(i));
    if (point < 0x80) {
      buffer[end++] = point;
    } else if (point < 0x800) {
      view.setUint16(end, 0x80c0 | (point >> 6) | ((point & 0x3f) << 8), true);
      end += 2;
    } else if (point < 0x10000) {
      if ((point & 0xf800) === 0xd800) point = 0xfffd;
      view.setInt32(end, 0xe0 | (point >> 12) | (lastTwoBytes(point) << 8), true);
      end += 3;
    } else {
      const firstTwoBytes = 0x80f0 | (point >> 18) | (((point >> 12) & 0x3f) << 8);
      view.setInt32(end, firstTwoBytes | (lastTwoBytes(point) << 16), true);
      end += 4;
      i++;
    }
  }
  return end;
}

/**
 * Returns the last two bytes of a code point's UTF-8, with the earlier one in the lower byte.
 * @param {number} point
 */
const lastTwoBytes = (point) => 0x8080 | ((point >> 6) & 0x3f) | ((point & 0x3f) << 8);
