// Takes all that is left of the input, as bytes or as text.
import { Decoding } from "./decoding.js";
import { inputTooLong, invalidText } from "./errors.js";
import { READ_BYTES, ReadAhead } from "./read-ahead.js";
import { TextLines } from "./text-lines.js";

/** @import { TextOptions } from "./arguments.js" */
/** @import { Context } from "./blocks.js" */
/** @import { Reads } from "./reads.js" */

/** Input that trickles in is joined into pieces of this size, so that their overhead stays small. */
const SMALLEST_PIECE = READ_BYTES / 4;

/**
 * Reads to the end, and converts the bytes. If either step fails, the position stays where it was.
 * The bytes are collected in pieces, because a buffer that grows needs twice their size or more.
 * @template T
 * @param {Context} context
 * @param {Reads} reads
 * @param {number} limit
 * @param {(bytes: Uint8Array<ArrayBuffer>) => T} convert
 */
function takeRest({ ahead, source }, reads, limit, convert) {
  if (!ahead.hasEnded) reads.refuseIfBusy();
  reads.takeBlocking(() => ahead.handTo() || undefined);
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const pieces = [];
  let length = 0;
  try {
    reads.takeBlocking(() => {
      const arrived = ahead.end - ahead.start;
      if (length + arrived > limit) throw inputTooLong(source.name, limit);
      if (arrived < SMALLEST_PIECE && !ahead.hasEnded) return undefined;
      pieces.push(ahead.take(arrived));
      length += arrived;
      return undefined;
    });
    const bytes = new Uint8Array(length);
    let at = 0;
    for (const piece of pieces) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return convert(bytes);
  } catch (error) {
    ahead.putBack(pieces);
    throw error;
  }
}

/** @param {Context} context @param {Reads} reads */
export const takeAllBytes = (context, reads) =>
  takeRest(context, reads, context.limits.bytes, (bytes) => Buffer.from(bytes.buffer));

/** @param {Context} context @param {Reads} reads @param {TextOptions} options */
export const takeAllText = (context, reads, options) =>
  takeRest(context, reads, context.limits.text, (bytes) => {
    const { ahead, source, limits } = context;
    // This second position is at the start of the bytes, and moving it takes nothing from the input.
    const trial = Object.assign(new ReadAhead(), {
      bytes,
      end: bytes.length,
      position: ahead.position - bytes.length,
      lineNumber: ahead.lineNumber,
      escape: ahead.escape,
    });
    trial.filled(0);
    const decoding = new Decoding(options.encoding, options.fatal);
    const text = decoding.decode(bytes, trial, false);
    if (text !== undefined) return text;
    // Taking the lines throws the error that names the first invalid one.
    const unlimited = { ...limits, line: Infinity };
    const lines = new TextLines({ ...context, ahead: trial, limits: unlimited }, options);
    while (lines.take() !== undefined);
    throw invalidText(source, trial.lineNumber, decoding.encoding, bytes);
  });
