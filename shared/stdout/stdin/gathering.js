// Takes more than one read gives: a large count of bytes, or all that is left as bytes or as text.
import { Decoding } from "./decoding.js";
import { inputTooLong, invalidText, truncated } from "./errors.js";
import { countNewlines } from "./newlines.js";
import { READ_BYTES, ReadAhead } from "./read-ahead.js";
import { TextLines } from "./text-lines.js";

/** @import { TextOptions } from "./arguments.js" */
/** @import { Context } from "./blocks.js" */

/** Input that trickles in is joined into pieces of this size, so that their overhead stays small. */
const SMALLEST_PIECE = READ_BYTES / 4;

/**
 * Returns a `take` that collects bytes until it has `most` or the input ends, and then converts them.
 * They are collected in pieces, because a buffer that grows needs twice their size or more. If a read
 * or the conversion fails, the pieces are put back as the next call takes over.
 * @template T
 * @param {ReadAhead} ahead
 * @param {number} most
 * @param {(length: number, join: () => Uint8Array<ArrayBuffer>) => T} convert
 * @returns {() => T | undefined}
 */
function gather(ahead, most, convert) {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const pieces = [];
  let length = 0;
  const taker = {
    release() {
      if (pieces.length > 0) ahead.putBack(pieces.splice(0));
      length = 0;
    },
  };

  function join() {
    const bytes = new Uint8Array(length);
    let at = 0;
    for (const piece of pieces) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  return () => {
    if (!ahead.handTo(taker)) return undefined;
    const arrived = Math.min(ahead.end - ahead.start, most - length);
    const isLast = length + arrived === most || ahead.hasEnded;
    if (arrived < SMALLEST_PIECE && !isLast) return undefined;
    pieces.push(ahead.take(arrived));
    length += arrived;
    if (!isLast) return undefined;
    const value = convert(length, join);
    pieces.length = 0;
    return value;
  };
}

/** @param {Context} context @param {number} count */
export const gatherFrame = ({ ahead, source }, count) =>
  gather(ahead, count, (length, join) => {
    if (length === 0) return undefined;
    if (length < count) throw truncated(source.name, length, count);
    const bytes = join();
    ahead.advance(0, countNewlines(bytes));
    return Buffer.from(bytes.buffer);
  });

/**
 * @template T
 * @param {Context} context
 * @param {number} limit
 * @param {(bytes: Uint8Array<ArrayBuffer>) => T} convert
 */
const gatherRest = ({ ahead, source }, limit, convert) =>
  gather(ahead, limit + 1, (length, join) => {
    if (length > limit) throw inputTooLong(source.name, limit);
    return convert(join());
  });

/** @param {Context} context */
export const gatherAllBytes = (context) =>
  gatherRest(context, context.limits.bytes, (bytes) => Buffer.from(bytes.buffer));

/** @param {Context} context @param {TextOptions} options */
export const gatherAllText = (context, options) =>
  gatherRest(context, context.limits.text, (bytes) => {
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
