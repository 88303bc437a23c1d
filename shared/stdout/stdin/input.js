// The calls of an input. Each takes from one ReadAhead, and reads only when that has too little.
import { byteSeparator, checkOptions, DEFAULTS, textOptions } from "./arguments.js";
import { ByteLines } from "./byte-lines.js";
import { Chunks } from "./chunks.js";
import { LIMITS, ReadAhead } from "./read-ahead.js";
import { createReads } from "./reads.js";
import { takeAllBytes, takeAllText } from "./rest.js";
import { TextLines } from "./text-lines.js";

/** @import { Input } from "../stdin.d.ts" */
/** @import { TextOptions } from "./arguments.js" */

/** @param {TextOptions} a @param {TextOptions} b */
const areSame = (a, b) =>
  a.encoding === b.encoding &&
  a.fatal === b.fatal &&
  a.keepEnds === b.keepEnds &&
  a.separator === b.separator;

/**
 * @param {import("./source.js").Source} source
 * @param {() => void} beforeRead Called before each read, because any read may have to wait.
 * @param {typeof LIMITS} [limits]
 * @returns {Input}
 */
export function createInput(source, beforeRead, limits = LIMITS) {
  const ahead = new ReadAhead();
  const reads = createReads(ahead, source, beforeRead);
  const { takeBlocking, iteratorOf } = reads;
  const chunks = new Chunks(ahead);
  /** @type {import("./blocks.js").Context} */
  const context = { ahead, source, limits, onRefusal: (ends) => chunks.stopAtEndOfLine(ends) };

  /** @type {TextLines | undefined} It is kept, so that calls with the same options share its block. */
  let latest;
  /** @param {TextOptions} options */
  function textLines(options) {
    if (!latest || !(latest.options === options || areSame(latest.options, options)))
      latest = new TextLines(context, options);
    return latest;
  }

  // Each call has its own small functions, so that the runtime can compile each for one kind of taker.
  /** @type {Record<Exclude<keyof Input, "isTerminal">, (...args: unknown[]) => unknown>} */
  const methods = {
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
      const lines = textLines(args.length === 0 ? DEFAULTS : textOptions("line", args));
      return lines.take() ?? takeBlocking(lines.take.bind(lines));
    },
    text: (...args) => takeAllText(context, reads, textOptions("text", args)),
    bytes(...args) {
      checkOptions("bytes", args);
      return takeAllBytes(context, reads);
    },
    close(...args) {
      checkOptions("close", args);
      reads.close();
    },
  };
  // A getter in the literal would make V8 look `line` up in a dictionary at every call.
  return /** @type {Input} */ (
    Object.defineProperty(methods, "isTerminal", {
      get: source.isTerminal,
      enumerable: true,
      configurable: true,
    })
  );
}
