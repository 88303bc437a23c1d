// Checks the arguments of the methods, and hands what they print to an output.
// biome-ignore-all lint/complexity/noArguments: on Bun, a rest parameter costs as much as a short line.
import { createCallSites, isTemplate, joinParts, joinTemplate } from "./templates.js";

/** @import { Batch } from "./batch.js" */
/** @import { Print } from "./templates.js" */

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
export const isBytes = (value) =>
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
 * Adds the getter afterwards. In an object literal, it would make V8 look `line` up in a dictionary at every call.
 * @type {<T>(methods: T, file: { isTerminal(): boolean }) => T & { readonly isTerminal: boolean }}
 */
export const withIsTerminal = (methods, { isTerminal: get }) =>
  Object.defineProperty(Object(methods), "isTerminal", {
    get,
    enumerable: true,
    configurable: true,
  });

/**
 * Returns the methods of stderr.
 * @param {(data: string | Uint8Array) => void} print
 */
export const directMethods = (print) => ({
  line: (/** @type {unknown[]} */ ...args) => print(`${textOfLine(...args)}\n`),
  write: (/** @type {unknown[]} */ ...args) => print(dataOfWrite(...args)),
  flush: flushMethod(() => {}),
});

/**
 * Returns the methods of stdout. `line` and `write` hold only their commonest cases, so that a runtime
 * can inline them. They share no function, because it would then be optimised for neither.
 * @param {Batch} batch
 * @param {{ start(): boolean, runBatch(action: Function): unknown }} holding
 * @param {(data: string | Uint8Array) => void} print
 */
export function batchedMethods(batch, { start, runBatch }, print) {
  const { held, addLine, addText, addNumberLine, addBytes } = batch;
  const { recent: recentLine, find: findLineSite, join: joinLine } = createCallSites(batch, "\n");
  const { recent: recentWrite, find: findWriteSite, join: joinText } = createCallSites(batch, "");
  const isHolding = () => held.limit > 0 || start();

  /** @param {string} text */
  const printLine = (text) => (isHolding() ? addLine(text) : print(`${text}\n`));

  /** @param {string | Uint8Array} data */
  function printData(data) {
    if (!isHolding()) print(data);
    else if (typeof data === "string") addText(data);
    else addBytes(data);
  }

  /** @type {(first?: unknown, ...values: unknown[]) => void} */
  function anyLine(first, ...values) {
    const count = arguments.length;
    if (count === 1 && typeof first === "number" && isHolding()) return addNumberLine(first);
    const site = findLineSite(first, count);
    if (!site) printLine(textOfLine(...arguments));
    else if (!isHolding()) print(joinParts(site.parts, ...values));
    else if (site.print) site.print(...values);
    else joinLine(site, ...values);
  }

  /** @type {typeof anyLine} */
  function anyWrite(first, ...values) {
    const count = arguments.length;
    if (count === 1 && first instanceof Uint8Array) return printData(first);
    const site = findWriteSite(first, count);
    if (!site) printData(dataOfWrite(...arguments));
    else if (!isHolding()) print(joinParts(site.parts, ...values));
    else if (site.print) site.print(...values);
    else joinText(site, ...values);
  }

  return {
    /** @type {(...args: any[]) => void} */
    line(first, a, b, c, d) {
      const count = arguments.length;
      if (count === 1 && typeof first === "string") return printLine(first);
      const site = recentLine.site.next;
      if (first !== site.key || count !== site.quickCount || held.limit === 0)
        return anyLine.apply(undefined, /** @type {any} */ (arguments));
      if (site !== recentLine.site) recentLine.site = site;
      /** @type {Print} */ (site.print)(a, b, c, d);
    },

    /** @type {(...args: any[]) => void} */
    write(first, a, b, c, d) {
      const count = arguments.length;
      if (count === 1 && typeof first === "string") return printData(first);
      const site = recentWrite.site.next;
      if (first !== site.key || count !== site.quickCount || held.limit === 0)
        return anyWrite.apply(undefined, /** @type {any} */ (arguments));
      if (site !== recentWrite.site) recentWrite.site = site;
      /** @type {Print} */ (site.print)(a, b, c, d);
    },

    flush: flushMethod(batch.flush),
    batch: (/** @type {unknown[]} */ ...args) => runBatch(checkedFunction("batch", args)),
  };
}
