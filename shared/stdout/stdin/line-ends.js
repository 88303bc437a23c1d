// Finds where lines end in bytes that have not been decoded. The position that all calls share is a
// byte's offset, so every rule for ending a line must be able to give one.

/** @import { ReadAhead } from "./read-ahead.js" */

/**
 * All offsets are into `ahead.bytes`.
 * @typedef {object} LineEnds
 * @property {(ahead: ReadAhead, from: number) => number} first Returns the offset just after the
 *   first ending at or after `from`, or -1 if none has arrived.
 * @property {(ahead: ReadAhead, to: number) => number} [last] Returns the offset just after the last
 *   ending before `to`, or -1. Without it, lines must be taken one at a time.
 * @property {(arrived: number) => number} searched After `first` has found no ending in this many
 *   bytes, returns how many of them need not be searched again.
 * @property {(ahead: ReadAhead, end: number) => number} lengthBefore Returns the bytes in the ending
 *   that was found just before `end`.
 * @property {number} longest No ending has more bytes than this.
 */

export const NEWLINE = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** @param {string} encoding @returns {number} The bytes in its smallest character. */
const unitOf = (encoding) => (encoding.startsWith("utf-16") ? 2 : 1);

/**
 * @param {string} text Unless the encoding is UTF-8 or UTF-16, it must be ASCII.
 * @param {string} encoding
 */
export function encode(text, encoding) {
  const bytes = Buffer.from(text, unitOf(encoding) === 1 ? "utf8" : "utf16le");
  return new Uint8Array(encoding === "utf-16be" ? bytes.swap16() : bytes);
}

/**
 * A line ends at `\n`, `\r\n` or a lone `\r`. Only in UTF-16 can those bytes be part of another character.
 * @param {string} encoding
 * @param {boolean} waitsAfterReturn Whether a `\r` counts only when the next character is known.
 * @returns {LineEnds}
 */
function usualEnds(encoding, waitsAfterReturn) {
  const unit = unitOf(encoding);
  const low = encoding === "utf-16be" ? 1 : 0;

  /** @param {Uint8Array} bytes @param {number} at @param {number} code */
  const isAt = (bytes, at, code) =>
    bytes[at + low] === code && (unit === 1 || bytes[at + 1 - low] === 0);

  /** @param {ReadAhead} ahead @param {number} at @returns {number} The end of an ending that is at `at`, or -1. */
  function endOfEndingAt({ bytes, end, hasEnded }, at) {
    const next = at + unit;
    if (isAt(bytes, at, NEWLINE)) return next;
    if (!isAt(bytes, at, CARRIAGE_RETURN)) return -1;
    if (next + unit <= end) return isAt(bytes, next, NEWLINE) ? next + unit : next;
    return waitsAfterReturn && !hasEnded ? -1 : next;
  }

  /** @param {ReadAhead} ahead @param {number} from @param {number} count Of characters. @param {number} step */
  function scan(ahead, from, count, step) {
    const { bytes } = ahead;
    for (let at = from + low, left = count; left > 0; at += step, left--) {
      if (/** @type {number} */ (bytes[at]) > CARRIAGE_RETURN) continue;
      if (/** @type {number} */ (bytes[at]) < NEWLINE) continue;
      const end = endOfEndingAt(ahead, at - low);
      if (end >= 0) return end;
    }
    return -1;
  }

  return {
    first: (ahead, from) => scan(ahead, from, Math.floor((ahead.end - from) / unit), unit),
    last(ahead, to) {
      const count = Math.floor((to - ahead.start) / unit);
      return scan(ahead, ahead.start + (count - 1) * unit, count, -unit);
    },
    searched: (arrived) => Math.max(0, arrived - (arrived % unit) - (waitsAfterReturn ? unit : 0)),
    lengthBefore: ({ bytes }, end) =>
      isAt(bytes, end - unit, NEWLINE) && isAt(bytes, end - 2 * unit, CARRIAGE_RETURN)
        ? 2 * unit
        : unit,
    longest: 2 * unit,
  };
}

/**
 * A line ends after these bytes.
 * @param {Uint8Array} separator
 * @param {number} [unit] A match counts only at a multiple of this many bytes.
 * @returns {LineEnds}
 */
export function byteEnds(separator, unit = 1) {
  const { length } = separator;
  const firstByte = /** @type {number} */ (separator[0]);

  /** @param {Uint8Array} bytes @param {number} from @param {number} to */
  function find(bytes, from, to) {
    if (length === 1) {
      const at = bytes.subarray(from, to).indexOf(firstByte);
      return at < 0 ? -1 : from + at + 1;
    }
    for (let at = from; at + length <= to; at += unit) {
      let matched = 0;
      while (matched < length && bytes[at + matched] === separator[matched]) matched++;
      if (matched === length) return at + length;
    }
    return -1;
  }

  return {
    first: ({ bytes, end }, from) => find(bytes, from, end),
    last({ bytes, start }, to) {
      if (length === 1) {
        const at = bytes.subarray(start, to).lastIndexOf(firstByte);
        return at < 0 ? -1 : start + at + 1;
      }
      // A longer separator can overlap itself, as "\n\n" does, so only a search forwards is right.
      let last = -1;
      for (let end = find(bytes, start, to); end >= 0; end = find(bytes, end, to)) last = end;
      return last;
    },
    searched: (arrived) => Math.max(0, arrived - (arrived % unit) - (length - unit)),
    lengthBefore: () => length,
    longest: length,
  };
}

/** A character has up to four bytes, or two and an escape sequence of three. */
const LONGEST_CHARACTER = 5;

/**
 * A line ends where the decoded text has the separator. The older encodings need this, because no
 * runtime can encode them, and because a byte such as `|` can be the second half of a character.
 * The search keeps its place, so `first` must start at a line's start or where it last stopped.
 * @param {string} separator
 * @param {string} encoding
 * @returns {LineEnds}
 */
function decodedEnds(separator, encoding) {
  let decoder = new TextDecoder(encoding);
  /** @param {Uint8Array} bytes */
  const feed = (bytes) => decoder.decode(bytes, { stream: true });
  /** @param {number} byte */
  const decodeAlone = (byte) => feed(Uint8Array.of(byte)) + decoder.decode();
  const everyByte = Array.from({ length: 256 }, (_, byte) => byte);
  /** If one byte stands for the separator's last character, the text is checked only after that byte. */
  const lastByte = everyByte.find((byte) => decodeAlone(byte) === separator.at(-1));
  let tail = "";

  /** @param {Uint8Array} bytes @param {number} from @param {number} to */
  function decodeNext(bytes, from, to) {
    try {
      return feed(bytes.subarray(from, to));
    } catch {
      // Node throws if one byte gives over two characters, as it can at the end of a long invalid
      // sequence. Only the last two bytes of such a sequence can be part of a valid character.
      decoder = new TextDecoder(encoding);
      return `\ufffd${feed(bytes.subarray(to - 2, to))}`;
    }
  }

  return {
    first(ahead, from) {
      if (from === ahead.start) {
        decoder.decode();
        tail = feed(ahead.escape);
      }
      const bytes = ahead.bytes.subarray(0, ahead.end);
      for (let at = from; at < bytes.length; ) {
        const end =
          lastByte === undefined ? at + 1 : bytes.indexOf(lastByte, at) + 1 || bytes.length;
        tail = (tail + decodeNext(bytes, at, end)).slice(-separator.length);
        if (tail === separator) return end;
        at = end;
      }
      return -1;
    },
    searched: (arrived) => arrived,
    lengthBefore: () => separator.length,
    longest: LONGEST_CHARACTER * separator.length,
  };
}

/** The last control character that every encoding writes as one byte, and never uses in another character. */
const LAST_PLAIN_CONTROL = "\r";

/**
 * Returns the rule for lines of text.
 * @param {import("./decoding.js").Decoding} decoding
 * @param {string | undefined} separator
 * @param {boolean} keepEnds
 * @returns {LineEnds}
 */
export function textEnds({ encoding, hasEscapes }, separator, keepEnds) {
  if (separator === undefined) return usualEnds(encoding, keepEnds);
  const isPlain = !hasEscapes && [...separator].every((one) => one <= LAST_PLAIN_CONTROL);
  return isPlain || encoding.startsWith("utf-")
    ? byteEnds(encode(separator, encoding), unitOf(encoding))
    : decodedEnds(separator, encoding);
}
