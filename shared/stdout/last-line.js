// Lets stdout copy the bytes of the line that was read last, instead of encoding that line again.
//
// Most filters print lines that they have just read. On Deno, encoding such a line takes longer than
// all the rest of a filter's work.
import { copyText } from "./encoding.js";

/**
 * Text is decoded in blocks of whole lines, of up to this size unless they are one long line. In a
 * smaller block, the call of the decoder would cost more than the lines do.
 */
export const BLOCK_BYTES = 4 * 1024;

/** The bytes of the newest block, with room for a read of eight bytes at its end. */
const bytes = new Uint8Array(BLOCK_BYTES + 8);
const view = new DataView(bytes.buffer);

/** `line` starts at the index `start` in the block. `index` and `offset` are one place, in its text and its bytes. */
const last = { block: 0, line: "", start: 0, index: 0, offset: 0 };
/** Keeping each line costs a tenth of the time to read it, so a program that prints little keeps none. */
const demand = { hasAsked: false };

/**
 * @param {Uint8Array} utf8 Exactly the UTF-8 of a block's text.
 * @returns {number} The block's number for `noteLine`, or -1 if it is not kept. It is kept only if it
 *   fits, and if stdout has asked for a line since the last block that was.
 */
export function noteBlock(utf8) {
  if (!demand.hasAsked || utf8.length > BLOCK_BYTES) return -1;
  demand.hasAsked = false;
  last.line = "";
  last.index = last.offset = 0;
  bytes.set(utf8);
  return ++last.block;
}

/**
 * @param {string} line
 * @param {number} block Several inputs may be read in turn, and only the newest block is kept.
 * @param {number} start The index of the line in the block's text.
 */
export function noteLine(line, block, start) {
  if (block === last.block) {
    last.line = line;
    last.start = start;
  }
  return line;
}

/**
 * Returns the offset that lies this many UTF-16 code units after another.
 * @param {number} from
 * @param {number} units
 */
function offsetAfter(from, units) {
  let offset = from;
  for (let left = units; left > 0; ) {
    const first = /** @type {number} */ (bytes[offset]);
    if (left >= 4 && (view.getInt32(offset, true) & 0x80808080) === 0) {
      offset += 4;
      left -= 4;
    } else {
      offset += first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
      left -= first < 0xf0 ? 1 : 2;
    }
  }
  return offset;
}

/** @param {string} text */
export function isLastLine(text) {
  demand.hasAsked = true;
  return text === last.line;
}

/**
 * Puts that line into stdout's buffer, and returns the offset after it.
 * @param {number} at
 */
export function putLastLine(at) {
  const { line, start, index, offset } = last;
  // The place has passed the line if it is being printed a second time.
  const from = start < index ? offsetAfter(0, start) : offsetAfter(offset, start - index);
  const to = offsetAfter(from, line.length);
  last.index = start + line.length;
  last.offset = to;
  return copyText(at, view, from, to - from);
}
