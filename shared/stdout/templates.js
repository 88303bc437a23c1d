// Prints tagged templates, such as stdout.line`${id},${name}`.
//
// A call site that is used often gets a function of its own. That function weighs the values, and
// takes the faster of two ways into the batch: it puts integers and short words straight into the
// buffer, or it joins everything into a string, as parentheses would.
import * as encoding from "./encoding.js";

/** @import { Batch } from "./batch.js" */

/**
 * Compiling does not pay for a site with fewer calls than this. With many more, V8 would start to
 * optimise the slow way that is taken until then.
 */
const CALLS_BEFORE_COMPILING = 40;
/**
 * Weighing adds up to a quarter to the cost of a call that is then joined. So each time that happens,
 * a site joins twice as many calls before it weighs again, up to this many. A higher limit would
 * delay its return to the buffer when its values become short.
 */
const MOST_CALLS_UNWEIGHED = 1024;

// Putting text costs time for each character, and joining costs time for each piece. So a call is
// put only if its text values fit a budget of characters, which these constants add up.

/** The characters that can be put in the time that it takes to join one piece to the string. */
const CHARACTERS_PER_PIECE = 3;
/** The characters that can be put in the time that it takes to turn an integer into a string. */
const CHARACTERS_PER_INTEGER = 5;
/** V8 may keep a longer string as a tree of pieces, which it must flatten before it can be put. */
const LONGEST_FLAT_TEXT = 12;
/** The characters that can be put in the time that it takes to flatten a string. */
const CHARACTERS_PER_FLATTENING = 24;
/** A fixed part is put eight bytes at a time, so this many of its bytes cost as much as a character. */
const FIXED_BYTES_PER_CHARACTER = 8;
/** A fixed part that is not ASCII makes the joined string slow to encode. That adds this much. */
const CHARACTERS_FOR_NON_ASCII = 36;
/** A template with more values is always joined. This keeps a call within the buffer's spare room. */
const MOST_VALUES_TO_PUT = 64;

/**
 * @param {unknown} value
 * @returns {value is TemplateStringsArray}
 */
export const isTemplate = (value) => Array.isArray(value) && "raw" in value;

/**
 * Returns the text that the template would have without a tag.
 * @param {TemplateStringsArray} parts
 * @param {unknown[]} args The arguments of the tag: the parts, and then the values.
 */
export function joinTemplate(parts, args) {
  if (args.length !== parts.length)
    throw new TypeError(
      `expected ${parts.length - 1} values for a template, not ${args.length - 1}`,
    );
  let text = "";
  for (let i = 0; i < parts.length; i++) {
    if (parts[i] === undefined) throw new SyntaxError(`invalid escape in \`${parts.raw[i]}\``);
    text += i > 0 ? `${args[i]}${parts[i]}` : parts[i];
  }
  return text;
}

/** @param {string} text */
function utf8Of(text) {
  const bytes = new Uint8Array(3 * text.length + 8);
  return { bytes, length: encoding.encodeInto(text, bytes).written };
}

/**
 * Returns code that puts a fixed part. Eight bytes are stored as one float. The float is exact,
 * because the bytes of NaN and of -0 are not valid UTF-8.
 * @param {string} part
 */
function codeToPutPart(part) {
  const { bytes, length } = utf8Of(part);
  const words = new DataView(bytes.buffer);
  let code = "";
  for (let i = 0; i < length; i += 8) {
    const type = length - i > 4 ? "Float64" : "Int32";
    code += `view.set${type}(at + ${i}, ${words[`get${type}`](i, true)}, true);`;
  }
  return `${code} at += ${length};`;
}

/**
 * Returns what it costs to put a text, counted in characters.
 * @param {string} text
 */
const costOfText = ({ length }) =>
  length > LONGEST_FLAT_TEXT ? length + CHARACTERS_PER_FLATTENING : length;

/**
 * Returns code that leaves a value as a string or as an integer that can be put, and takes its cost
 * from the budget. It runs before the batch is touched, because an object's `toString` may print.
 * @param {string} value The name of the variable.
 */
const codeToWeighValue = (value) => `
  if (typeof ${value} === "string") budget -= costOfText(${value});
  else if (typeof ${value} === "number" && ((${value} | 0) === ${value} || isPuttableInteger(${value})))
    budget += ${CHARACTERS_PER_INTEGER};
  else budget -= costOfText(${value} = \`\${${value}}\`);`;

/** @param {string} value The name of a variable that has been weighed. */
const codeToPutValue = (value) => `
  if (typeof ${value} === "string") {
    at = putShortText(at, ${value});
    if (at < 0) break put;
  } else if ((${value} | 0) === ${value} && ${value} >= 0) at = putSmallInteger(at, ${value} | 0);
  else at = putInteger(at, ${value});`;

/** @typedef {"V8" | "JavaScriptCore"} Engine Node and Deno run on the first, and Bun on the second. */

/**
 * The quickest code for joining differs between the engines, though either runs on both. V8 makes a
 * call for every piece of a template literal, even for a string. JavaScriptCore makes none, and joins
 * three pieces of a literal for the price of two.
 * @type {Record<Engine, { textOf: (value: string) => string, append: (pieces: string[]) => string }>}
 */
const CODE_FOR_ENGINE = {
  V8: {
    textOf: (value) => `typeof ${value} === "string" ? ${value} : ${literalOf([value])}`,
    append: (pieces) => ["heldText()", ...pieces].join(" + "),
  },
  JavaScriptCore: {
    textOf: (value) => literalOf([value]),
    append: (pieces) =>
      literalOf(["heldText()", literalOf(pieces.slice(0, -1)), ...pieces.slice(-1)]),
  },
};

/** @param {string[]} pieces @returns {string} The code of a template literal that joins them. */
const literalOf = (pieces) => `\`${pieces.map((piece) => `\${${piece}}`).join("")}\``;

/**
 * Returns code that joins a call to the batch's string. The values become text before the string is
 * fetched, because an object's `toString` may print.
 * @param {string[]} parts
 * @param {Engine} engine
 */
function codeToJoin(parts, engine) {
  const { textOf, append } = CODE_FOR_ENGINE[engine];
  const texts = parts.slice(1).map((_, i) => `text${i}`);
  const pieces = parts.flatMap((part, i) => [texts[i - 1] ?? [], part ? `part${i}` : []].flat());
  const lastPart = parts.at(-1);
  const last = pieces.at(-1) ?? '""';
  // Only `joinText` deals with a high surrogate at the end, and it is slow.
  const codeToCheckEnd = `
    if (${last} === "" || endsInHighSurrogate(${last}))
      return joinText(${literalOf(pieces)}, state.prefersBytes);`;
  return `
    ${texts.map((text, i) => `const ${text} = ${textOf(`value${i}`)};`).join("")}
    ${lastPart && !encoding.endsInHighSurrogate(lastPart) ? "" : codeToCheckEnd}
    finishJoining(${append(pieces)}, state.prefersBytes);`;
}

/**
 * Returns the budget of a template before its values are weighed. It is -Infinity if the template
 * must always be joined.
 * @param {string[]} parts
 */
function budgetOf(parts) {
  const values = parts.length - 1;
  // A high surrogate at the end of a part could pair up with the start of the next value.
  if (values > MOST_VALUES_TO_PUT || parts.some(encoding.endsInHighSurrogate)) return -Infinity;
  const fixedText = parts.join("");
  const fixedBytes = utf8Of(fixedText).length;
  const budget =
    CHARACTERS_PER_PIECE * (values + parts.filter(Boolean).length) +
    (fixedBytes > fixedText.length ? CHARACTERS_FOR_NON_ASCII : 0) -
    Math.floor(fixedBytes / FIXED_BYTES_PER_CHARACTER);
  return budget + CHARACTERS_PER_INTEGER * values < 0 ? -Infinity : budget;
}

/** @typedef {(...args: unknown[]) => void} Print Takes the arguments of a tag. */

/** Each site's code holds its own number. An engine would otherwise let sites with equal code share one, slower, function. */
let compiledSites = 0;

/**
 * Makes the function for one call site. None of the program's text goes into its code: the fixed
 * parts are there as variables, and as the numbers that their bytes make.
 * @param {string[]} parts
 * @param {Batch} batch
 * @param {Engine} engine
 * @returns {Print}
 */
function compile(parts, batch, engine) {
  const values = parts.slice(1).map((_, i) => `value${i}`);
  const partNames = parts.map((_, i) => `part${i}`);
  const budget = budgetOf(parts);
  const codeToPut = () => `
    put: if (budget >= 0) {
      let at = startPutting();
      if (at < 0) break put;
      ${parts.map((part, i) => (i > 0 ? codeToPutValue(`value${i - 1}`) : "") + codeToPutPart(part)).join("")}
      state.nextCallsToJoin = 1;
      return finishPutting(at);
    }`;
  // A call is always weighed when the batch has no string. Otherwise a site that is still joining
  // would at once undo another site's return to the buffer.
  const code = `"use strict"; // site ${++compiledSites}
    const [${partNames}] = parts;
    const { view } = encoding.memory;
    const { isPuttableInteger, putInteger, putShortText, putSmallInteger } = encoding;
    const { endsInHighSurrogate } = encoding;
    const { startPutting, finishPutting, heldText, finishJoining, joinText } = batch;
    const state = { callsToJoin: 0, nextCallsToJoin: 1, prefersBytes: false };
    return (_, ${values}) => {
      if (heldText().length === 0 || --state.callsToJoin < 0) {
        let budget = ${budget};
        ${values.map(codeToWeighValue).join("")}
        ${budget === -Infinity ? "" : codeToPut()}
        state.callsToJoin = state.nextCallsToJoin;
        state.nextCallsToJoin = Math.min(2 * state.callsToJoin, ${MOST_CALLS_UNWEIGHED});
        state.prefersBytes = budget >= 0;
      }
      ${codeToJoin(parts, engine)}
    };`;
  encoding.prepareDigits();
  const make = new Function("parts, encoding, batch, costOfText", code);
  return make(parts, encoding, batch, costOfText);
}

/**
 * A compiled call site.
 * @typedef {object} Site
 * @property {unknown} parts The array that the runtime passes for this site, the same at every call.
 * @property {number} argumentCount
 * @property {Print} print
 * @property {Site} next The site that came after this one last time.
 */

/**
 * Keeps track of the call sites of one tag.
 * @param {Batch} batch
 * @param {string} ending What the tag adds to each template: a newline, or nothing.
 * @param {Engine} engine
 * @returns {(parts: unknown, argumentCount: number) => Print | undefined} Finds the function for a
 *   call. It returns nothing if the call has none, and must be checked and joined by the caller.
 */
export function createCallSites(batch, ending, engine) {
  /** @type {WeakMap<object, Site | number>} Each site, or its number of calls until it is compiled. */
  const sites = new WeakMap();
  const start = newSite([], () => {});
  const recent = { site: start };

  /**
   * @param {readonly unknown[]} parts
   * @param {Print} print
   */
  function newSite(parts, print) {
    const site = /** @type {Site} */ ({ parts, argumentCount: parts.length, print, next: {} });
    site.next = site;
    return site;
  }

  /** @param {TemplateStringsArray} parts */
  function tryToCompile(parts) {
    // A part with an invalid escape is undefined.
    if (!parts.every((part) => typeof part === "string")) return undefined;
    try {
      return newSite(parts, compile([...parts.slice(0, -1), parts.at(-1) + ending], batch, engine));
    } catch {
      // The runtime forbids new code.
      return undefined;
    }
  }

  /** @param {unknown} parts */
  function lookUp(parts) {
    const known = sites.get(/** @type {object} */ (parts)) ?? 0;
    if (typeof known !== "number") return known;
    // An array that is not frozen could change after it was compiled.
    if (!isTemplate(parts) || !Object.isFrozen(parts)) return undefined;
    sites.set(parts, (known === CALLS_BEFORE_COMPILING && tryToCompile(parts)) || known + 1);
    return undefined;
  }

  return (parts, argumentCount) => {
    // Loops visit their sites in the same order each time, so the map is seldom needed.
    const previous = recent.site;
    let site = previous.next;
    if (site.parts !== parts) {
      const found = lookUp(parts);
      if (!found) return undefined;
      site = previous.next = found;
    }
    if (site !== previous) recent.site = site;
    return site.argumentCount === argumentCount ? site.print : undefined;
  };
}
