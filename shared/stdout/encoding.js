// Encodes text and integers as UTF-8, straight into the buffer that holds stdout's output.
//
// Each `put` function writes one value at an offset, and returns the offset after it. It does not
// check for room, and it may overwrite a few bytes past its end, so the caller leaves room to spare.
import { quickEncoderInto } from "./platform/encoder.js";

/** The buffer has room for the largest batch, and for a long call on top of that. */
const buffer = new Uint8Array(128 * 1024);
const view = new DataView(buffer.buffer);

/**
 * The buffer and its view, for other modules. They are not exported one by one because V8 does not
 * treat an exported binding as a constant, which would slow down every store in this file.
 */
export const memory = { buffer, view };

/** @type {InstanceType<typeof TextEncoder> | undefined} Node 20 cannot make one if the globals are frozen. */
let encoder;
const MINUS = 0x2d;
/** The high bits of a character's first byte, by the number of bytes that follow it. */
const FIRST_BYTE_MARKS = Uint8Array.of(0, 0xc0, 0xe0, 0xf0);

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
 * Puts an integer from 0 to 2^31 - 1, in groups of four digits. It calls no helper, because Bun
 * inlines only a few levels of calls, and this function is already at the last of them.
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
    view.setInt32(end, /** @type {number} */ (digits[tenThousands % 10_000]), true);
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
  const end = putSmallInteger(start, high);
  view.setInt32(end, /** @type {number} */ (digits[(low / 10_000) | 0]), true);
  view.setInt32(end + 4, /** @type {number} */ (digits[low % 10_000]), true);
  return end + 8;
}

/** @type {(at: number, text: string) => number} */
export function putLongText(at, text) {
  encoder ??= new TextEncoder();
  return at + encoder.encodeInto(text, buffer.subarray(at)).written;
}

/** Up to this length, a loop over the characters is quicker than any call of the runtime's encoder. */
const LOOPED_TEXT = 16;
const putQuickly = quickEncoderInto(buffer);
/** A template's value of more characters than this is joined instead. */
export const LONGEST_PUT = putQuickly ? 256 : LOOPED_TEXT;

/** @type {(at: number, text: string) => number} */
export const putText = putQuickly
  ? (at, text) => (text.length <= LOOPED_TEXT ? putShortText(at, text) : putQuickly(at, text))
  : putShortText;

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
  let end = at;
  for (let i = from; i < text.length; i++) {
    let point = /** @type {number} */ (text.codePointAt(i));
    if (point > 0xffff) i++;
    else if ((point & 0xf800) === 0xd800) point = 0xfffd;
    let following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    buffer[end++] = Number(FIRST_BYTE_MARKS[following]) | (point >> (6 * following));
    while (following-- > 0) buffer[end++] = 0x80 | ((point >> (6 * following)) & 0x3f);
  }
  return end;
}

/**
 * Returns true for a text that ends with the first half of a surrogate pair.
 * @param {unknown} value
 */
export const endsInHighSurrogate = (value) =>
  typeof value === "string" &&
  value !== "" &&
  (value.charCodeAt(value.length - 1) & 0xfc00) === 0xd800;
