// Turns bytes into text with the runtime's TextDecoder.
import { NO_BYTES } from "./read-ahead.js";

/** Node's decoder for encodings other than UTF-8 reports an input of 256 MiB as invalid, so it gets pieces. */
const LARGEST_PIECE = 2 ** 24;
const STREAM = { stream: true };
const BYTE_ORDER_MARK = "\ufeff";

const ESCAPE = 0x1b;
/** The escape sequences of ISO-2022-JP, without their first byte. Each selects a set of characters. */
const ESCAPES = ["(B", "(J", "(I", "$@", "$B"];
/** This one selects a variant of ASCII that has `¥` in place of `\`. */
const JAPANESE_ROMAN = "(J";

/** Decodes runs of whole characters. No run depends on the one before, so any can be tried again. */
export class Decoding {
  #decoder;
  #lenientUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

  /** @param {string} label @param {boolean} fatal */
  constructor(label, fatal) {
    // It keeps byte order marks, because otherwise it would drop one at the start of every run.
    this.#decoder = new TextDecoder(label, { fatal, ignoreBOM: true });
    /** The encoding's standard name. */
    this.encoding = this.#decoder.encoding;
    /** True for the one encoding in which a byte's meaning depends on earlier lines. */
    this.hasEscapes = this.encoding === "iso-2022-jp";
  }

  /**
   * @param {Uint8Array} bytes
   * @param {import("./read-ahead.js").ReadAhead} ahead Its position is at the first of the bytes.
   * @param {boolean} keepMark Whether to keep a byte order mark at the start of the input.
   * @returns {string | undefined} Nothing if the bytes are invalid.
   */
  decode(bytes, ahead, keepMark) {
    let text;
    try {
      text =
        this.encoding === "utf-8"
          ? this.#decodeUtf8(bytes)
          : this.#decodeAsStream(bytes, ahead.escape);
    } catch (error) {
      if (Object(error).name !== "TypeError") throw error;
      // A decoder that has failed in a stream may still hold part of a character.
      const { encoding, fatal, ignoreBOM } = this.#decoder;
      this.#decoder = new TextDecoder(encoding, { fatal, ignoreBOM });
      return undefined;
    }
    const dropsMark = ahead.position === 0 && !keepMark && text.startsWith(BYTE_ORDER_MARK);
    return dropsMark ? text.slice(1) : text;
  }

  /**
   * A fatal decoder is five times slower on Deno. Every invalid byte leaves a U+FFFD, so only text
   * with that character needs one.
   * @param {Uint8Array} bytes
   */
  #decodeUtf8(bytes) {
    const text = this.#lenientUtf8.decode(bytes);
    return this.#decoder.fatal && text.includes("\ufffd") ? this.#decoder.decode(bytes) : text;
  }

  /**
   * Without `stream`, some versions of Node decode Windows-1252 as Latin-1, and lose `€`.
   * @param {Uint8Array} bytes
   * @param {Uint8Array} escapeInForce
   */
  #decodeAsStream(bytes, escapeInForce) {
    const decoder = this.#decoder;
    // Two escape sequences in a row would be invalid.
    if (this.hasEscapes && bytes[0] !== ESCAPE) decoder.decode(escapeInForce, STREAM);
    let text = "";
    for (let at = 0; at < bytes.length; at += LARGEST_PIECE)
      text += decoder.decode(bytes.subarray(at, at + LARGEST_PIECE), STREAM);
    return text + decoder.decode();
  }
}

/**
 * Returns the escape sequence that is in force after a line of ISO-2022-JP.
 * @param {Uint8Array} line
 * @param {Uint8Array<ArrayBuffer>} before The one that was in force before it.
 * @param {string} ending The characters that end the line.
 */
export function escapeAfter(line, before, ending) {
  for (let at = line.length - 3; at >= 0; at--) {
    if (line[at] !== ESCAPE) continue;
    const name = String.fromCharCode(...line.subarray(at + 1, at + 3));
    if (!ESCAPES.includes(name)) continue;
    // A newline among Japanese characters is invalid, but Node's decoder takes it as a return to ASCII.
    return name !== JAPANESE_ROMAN && /[\r\n]$/.test(ending) ? NO_BYTES : line.slice(at, at + 3);
  }
  return before;
}
