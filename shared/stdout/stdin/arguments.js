// Checks the arguments of each call, so that none is silently ignored.
import { isBytes } from "../methods.js";
import { builtIn } from "../platform/built-ins.js";

/**
 * @typedef {object} TextOptions
 * @property {string} encoding
 * @property {boolean} fatal
 * @property {boolean} keepEnds
 * @property {string | undefined} separator Without one, a line ends at `\n`, `\r\n` or `\r`.
 */

/** @type {TextOptions} */
export const DEFAULTS = { encoding: "utf-8", fatal: true, keepEnds: false, separator: undefined };

const LINE_OPTIONS = ["encoding", "fatal", "separator", "keepEnds"];
/** @type {Record<string, string[]>} The options that each call takes. */
const OPTIONS = {
  lines: LINE_OPTIONS,
  line: LINE_OPTIONS,
  text: ["encoding", "fatal"],
  byteLines: ["separator"],
};

/** Unlike `instanceof`, this also knows objects from another realm, such as a Jest test's. */
export const kindOf = (/** @type {unknown} */ value) =>
  Object.prototype.toString.call(value).slice(8, -1);

/** @param {unknown} value */
function show(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return JSON.stringify(value);
  return Object(value) === value ? `a value of type ${kindOf(value)}` : String(value);
}

/** @param {string} label */
function isEncoding(label) {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** Says what to write in place of a string that was passed to a call. @param {string} call @param {string} text */
function adviceFor(call, text) {
  const options = OPTIONS[call] ?? [];
  if (isEncoding(text))
    return `To decode text, write ${options.includes("encoding") ? call : "text"}({ encoding: ${show(text)} }).`;
  if (options.includes("separator") && /^[^\p{L}\p{N}]+$/u.test(text))
    return `To choose what ends a line, write ${call}({ separator: ${show(text)} }).`;
  return `To read a file, write openInput(${show(text)}).${call}().`;
}

/**
 * @param {string} call
 * @param {unknown[]} args
 * @returns {Record<string, unknown>} The options, of which the call takes every one.
 */
export function checkOptions(call, args) {
  const known = OPTIONS[call];
  const wrongAt = args.findIndex(
    (value, at) => value !== undefined && !(known && at === 0 && kindOf(value) === "Object"),
  );
  if (wrongAt >= 0) {
    const wrong = args[wrongAt];
    const takes = known ? `only an object of options (${known.join(", ")})` : "no argument";
    const advice =
      typeof wrong === "string" && call !== "close" ? ` ${adviceFor(call, wrong)}` : "";
    throw new TypeError(`${call}() takes ${takes}, but got ${show(wrong)}.${advice}`);
  }
  const options = Object(args[0]);
  for (const name of Object.keys(options)) {
    if (!known?.includes(name))
      throw new TypeError(`${call}() has no option ${show(name)}. It takes: ${known?.join(", ")}.`);
  }
  return options;
}

/** @param {string} call @param {string} name @param {string} expected @param {unknown} value */
const wrongOption = (call, name, expected, value) =>
  new TypeError(`The option ${name} of ${call}() must be ${expected}, but got ${show(value)}.`);

/** Half of a surrogate pair has no bytes, and U+FFFD could not be told from invalid bytes. */
const isSeparator = (/** @type {unknown} */ value) =>
  typeof value === "string" && /^[^\p{Cs}\ufffd]+$/u.test(value);

/** Making a decoder is slow, and `line` is often called with the same label in a loop. */
let lastKnownLabel = DEFAULTS.encoding;

/** @param {string} call @param {unknown[]} args @returns {TextOptions} */
export function textOptions(call, args) {
  const {
    encoding = DEFAULTS.encoding,
    fatal = DEFAULTS.fatal,
    keepEnds = DEFAULTS.keepEnds,
    separator,
  } = checkOptions(call, args);
  if (typeof encoding !== "string" || (encoding !== lastKnownLabel && !isEncoding(encoding)))
    throw wrongOption(
      call,
      "encoding",
      'a label that TextDecoder knows, such as "utf-16le"',
      encoding,
    );
  lastKnownLabel = encoding;
  if (typeof fatal !== "boolean") throw wrongOption(call, "fatal", "true or false", fatal);
  if (typeof keepEnds !== "boolean") throw wrongOption(call, "keepEnds", "true or false", keepEnds);
  if (separator !== undefined && !isSeparator(separator))
    throw wrongOption(call, "separator", "a string of one or more valid characters", separator);
  return { encoding, fatal, keepEnds, separator: /** @type {string | undefined} */ (separator) };
}

/** @param {unknown[]} args Those of `byteLines`. @returns {Uint8Array} A copy of its separator. */
export function byteSeparator(args) {
  const { separator = "\n" } = checkOptions("byteLines", args);
  if (isSeparator(separator)) return new TextEncoder().encode(String(separator));
  if (isBytes(separator) && separator.length > 0) return new Uint8Array(separator);
  const expected = "one or more valid characters, or bytes in a Uint8Array";
  throw wrongOption("byteLines", "separator", expected, separator);
}

/**
 * A count of `undefined` is refused, so that a length which is missing cannot swallow the whole input.
 * @param {number} limit
 * @param {unknown[]} args Those of `bytes`. They are spread, so that no call has to make an array.
 * @returns {number | undefined} Nothing if the call has no argument.
 */
export function byteCount(limit, ...args) {
  if (args.length === 0) return undefined;
  const count = /** @type {number} */ (args[0]);
  if (Number.isInteger(count) && count >= 0 && count <= limit && args[1] === undefined)
    return count;
  throw wrongCount(limit, count, args[1]);
}

/** @param {number} limit @param {unknown} count @param {unknown} extra */
function wrongCount(limit, count, extra) {
  if (extra !== undefined)
    return new TypeError(`bytes() takes only a count, but also got ${show(extra)}.`);
  const isName = typeof count === "string" && Number.isNaN(Number(count));
  const advice = isName ? ` ${adviceFor("bytes", count)}` : "";
  return new (typeof count === "number" ? RangeError : TypeError)(
    `The count of bytes() must be a whole number from 0 to ${limit}, but got ${show(count)}.${advice}`,
  );
}

/** @param {unknown[]} args Those of `openInput`. @returns {string | object} A file's name, or a stream. */
export function checkOrigin([origin, ...others]) {
  if (others.some((value) => value !== undefined))
    throw new TypeError(
      "openInput() takes only a file's name or a stream. Options go to the call that reads, as in openInput(name).lines({ encoding }).",
    );
  if (typeof origin === "string") return origin;
  if (kindOf(origin) === "URL") return builtIn("node:url").fileURLToPath(String(origin));
  if (typeof Object(origin)[Symbol.asyncIterator] === "function") return Object(origin);
  throw new TypeError(
    `openInput() takes a file's name, a file URL, "-" or an async iterable of bytes, but got ${show(origin)}.`,
  );
}
