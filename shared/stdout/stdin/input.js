// The calls of an input. Each takes from one ReadAhead, and reads only when that has too little.
import { withIsTerminal } from "../methods.js";
import { byteCount, byteSeparator, checkOptions, DEFAULTS, textOptions } from "./arguments.js";
import { ByteLines } from "./byte-lines.js";
import { Chunks } from "./chunks.js";
import { Frames } from "./frames.js";
import { gatherAllBytes, gatherAllText, gatherFrame } from "./gathering.js";
import { LIMITS, READ_BYTES, ReadAhead } from "./read-ahead.js";
import { createReads } from "./reads.js";
import { TextLines } from "./text-lines.js";

/** @import { Input } from "../stdin.d.ts" */
/** @import { TextOptions } from "./arguments.js" */

/**
 * The calls of an `Input`, which check their own arguments.
 * @typedef {(...args: unknown[]) => unknown} Call
 * @typedef {Record<"lines" | "byteLines" | "chunks" | "line" | "text" | "bytes" | "close", Call>
 *   & { promises: Record<keyof Input["promises"], Call> }} Calls
 */

/** @param {TextOptions} a @param {TextOptions} b */
const areSame = (a, b) =>
  a.encoding === b.encoding &&
  a.fatal === b.fatal &&
  a.keepEnds === b.keepEnds &&
  a.separator === b.separator;

/** Adds `isTerminal`, and what `using` calls. @param {Calls} calls @param {() => boolean} isTerminal */
export function finishInput(calls, isTerminal) {
  Object.assign(calls, { [Symbol.dispose]: () => calls.close() });
  return /** @type {Input} */ (withIsTerminal(calls, { isTerminal }));
}

/**
 * @param {import("./source.js").Source} source
 * @param {() => void} beforeRead Called before each read, because any read may have to wait.
 * @param {typeof LIMITS} [limits]
 * @returns {Input}
 */
export function createInput(source, beforeRead, limits = LIMITS) {
  const ahead = new ReadAhead();
  const { checkBlocking, takeBlocking, mayTakeNow, takeInTurn, iteratorOf, close } = createReads(
    ahead,
    source,
    beforeRead,
  );
  const chunks = new Chunks(ahead);
  /** @type {import("./blocks.js").Context} */
  const context = { ahead, source, limits, onRefusal: (ends) => chunks.stopAtEndOfLine(ends) };
  const frames = new Frames(context);

  /** @type {TextLines | undefined} It is kept, so that calls with the same options share its block. */
  let latest;
  /** @param {TextOptions} options */
  function textLines(options) {
    if (!latest || !(latest.options === options || areSame(latest.options, options)))
      latest = new TextLines(context, options);
    return latest;
  }

  /** @param {unknown[]} args Those of `line`. */
  const linesFor = (...args) =>
    textLines(args.length === 0 ? DEFAULTS : textOptions("line", [...args]));

  /** The quick way for a small frame that has arrived. @param {number | undefined} count */
  const smallFrame = (count) =>
    count !== undefined && count <= READ_BYTES ? frames.take(count) : undefined;

  /** @param {number | undefined} count Without one, it takes all that is left. */
  function takerOfBytes(count) {
    if (count === undefined) return gatherAllBytes(context);
    return count <= READ_BYTES ? () => frames.take(count) : gatherFrame(context, count);
  }

  // Each call has its own small functions, so that the runtime can compile each for one kind of taker.
  /** @type {Calls} */
  const calls = {
    lines(...args) {
      const lines = textLines(textOptions("lines", args));
      const take = () => lines.take();
      return iteratorOf(take, () => lines.take() ?? takeBlocking(take));
    },
    byteLines(...args) {
      const lines = new ByteLines(context, byteSeparator(args));
      const take = () => lines.take();
      return iteratorOf(take, () => lines.take() ?? takeBlocking(take));
    },
    chunks(...args) {
      checkOptions("chunks", args);
      const take = () => chunks.take();
      return iteratorOf(take, () => takeBlocking(take));
    },
    line(...args) {
      const lines = linesFor(...args);
      checkBlocking();
      return lines.take() ?? takeBlocking(lines.take.bind(lines));
    },
    text(...args) {
      const take = gatherAllText(context, textOptions("text", args));
      checkBlocking();
      return takeBlocking(take);
    },
    bytes(...args) {
      const count = byteCount(limits.bytes, ...args);
      checkBlocking();
      return smallFrame(count) ?? takeBlocking(takerOfBytes(count));
    },
    close(...args) {
      checkOptions("close", args);
      close();
    },
    promises: {
      async line(...args) {
        const lines = linesFor(...args);
        return (mayTakeNow() ? lines.take() : undefined) ?? takeInTurn(lines.take.bind(lines));
      },
      text: async (...args) => takeInTurn(gatherAllText(context, textOptions("text", args))),
      async bytes(...args) {
        const count = byteCount(limits.bytes, ...args);
        return (mayTakeNow() ? smallFrame(count) : undefined) ?? takeInTurn(takerOfBytes(count));
      },
    },
  };
  return finishInput(calls, source.isTerminal);
}
