// Checks the arguments of the methods, and hands what they print to an output.
import { createCallSites, isTemplate, joinTemplate } from "./templates.js";

/** @import { Batch } from "./batch.js" */

/**
 * @param {unknown} value
 * @param {string} wanted
 */
const wrongType = (value, wanted) =>
  new TypeError(`expected ${wanted}, not ${value === null ? "null" : typeof value}`);

/**
 * Returns the one argument of a method that takes only a function.
 * @param {string} method
 * @param {unknown[]} args
 */
export function checkedFunction(method, [first, ...rest]) {
  if (typeof first !== "function") throw wrongType(first, "a function");
  if (rest.length > 0) throw new TypeError(`${method} takes only a function`);
  return first;
}

/**
 * Unlike `instanceof`, this also knows a Uint8Array from another realm, such as Jest's.
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
const isBytes = (value) =>
  value instanceof Uint8Array ||
  (ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === "Uint8Array");

/**
 * Returns the text that `line` prints for these arguments, without its newline.
 * @param {unknown[]} args
 */
function textOfLine(...args) {
  const first = args.length > 0 ? args[0] : "";
  if (isTemplate(first)) return joinTemplate(first, args);
  if (args.length > 1) {
    throw new TypeError(
      `line takes one value, not ${args.length}; to print several, use a template: line\`total: \${count}\``,
    );
  }
  if (typeof first === "string" || typeof first === "number" || typeof first === "bigint")
    return `${first}`;
  throw wrongType(first, "a string, a number or a template");
}

/**
 * Returns the text or bytes that `write` prints for these arguments.
 * @param {unknown[]} args
 */
function dataOfWrite(...args) {
  const first = args[0];
  if (isTemplate(first)) return joinTemplate(first, args);
  if (args.length > 1) {
    throw new TypeError(
      "write takes one value, and no encoding or callback; pass Buffer.from(text, encoding) for another encoding",
    );
  }
  if (typeof first === "string" || isBytes(first)) return first;
  throw wrongType(first, "a string, a Uint8Array or a template");
}

/**
 * Returns a `flush` method. It lets `undefined` pass, as in `promise.then(stdout.flush)`.
 * @param {() => void} flush
 */
const flushMethod =
  (flush) =>
  (/** @type {unknown[]} */ ...args) => {
    if (args.some((value) => value !== undefined))
      throw new TypeError("flush takes no argument; it returns when everything has been written");
    flush();
  };

/**
 * Returns the methods of stderr, which are also those of stdout outside a batch.
 * @param {(data: string | Uint8Array) => void} print
 */
export const directMethods = (print) => ({
  line: (/** @type {unknown[]} */ ...args) => print(`${textOfLine(...args)}\n`),
  write: (/** @type {unknown[]} */ ...args) => print(dataOfWrite(...args)),
  flush: flushMethod(() => {}),
});

/**
 * Returns the methods of stdout. `line` and `write` only ever spread `args`, which lets the runtimes
 * avoid making that array.
 * @param {Batch} batch
 * @param {{ start(): boolean, runBatch(action: Function): unknown }} holding
 * @param {(data: string | Uint8Array) => void} print
 */
export function batchedMethods(batch, { start: startHolding, runBatch }, print) {
  const { held, addLine, addText, addNumberLine, addBytes } = batch;
  const { line: lineAtOnce, write: writeAtOnce } = directMethods(print);
  const { find: findLineSite, join: joinLine } = createCallSites(batch, "\n");
  const { find: findWriteSite, join: joinText } = createCallSites(batch, "");
  return {
    /** @param {unknown[]} args */
    line(...args) {
      if (held.limit === 0 && !startHolding()) return lineAtOnce(...args);
      const first = args[0];
      if (args.length === 1) {
        if (typeof first === "string") return addLine(first);
        if (typeof first === "number") return addNumberLine(first);
      }
      const site = findLineSite(first, args.length);
      if (!site) addLine(textOfLine(...args));
      else if (site.print) site.print(...args);
      else joinLine(site, ...args);
    },

    /** @param {unknown[]} args */
    write(...args) {
      if (held.limit === 0 && !startHolding()) return writeAtOnce(...args);
      const first = args[0];
      if (args.length === 1) {
        if (typeof first === "string") return addText(first);
        if (isBytes(first)) return addBytes(first);
      }
      const site = findWriteSite(first, args.length);
      if (!site) addText(/** @type {string} */ (dataOfWrite(...args)));
      else if (site.print) site.print(...args);
      else joinText(site, ...args);
    },

    flush: flushMethod(batch.flush),
    batch: (/** @type {unknown[]} */ ...args) => runBatch(checkedFunction("batch", args)),
  };
}
