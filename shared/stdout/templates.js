// Prints tagged templates, such as stdout.line`${id},${name}`.
//
// A call site that is used often gets a function of its own, which puts each piece straight into the
// buffer. Any other call is joined into a string, as parentheses would join it.
/// <reference lib="es2024.string" />
import * as encoding from "./encoding.js";

/** @import { Batch } from "./batch.js" */

/** Compiling a site and warming up its code take about as long as this many calls save. */
const CALLS_BEFORE_COMPILING = 5000;
/** Each compiled site takes up to 50 KiB, so each tag compiles only this many. */
const MOST_COMPILED_SITES = 100;
/** A sign and 15 digits are the most that an integer puts. */
const MOST_BYTES_PER_INTEGER = 16;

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

/**
 * Returns code that puts a fixed part. Eight bytes are stored as one float. The float is exact,
 * because the bytes of NaN and of -0 are not valid UTF-8.
 * @param {string} part
 */
function codeToPutPart(part) {
  const words = new DataView(new ArrayBuffer(3 * part.length + 8));
  const { written } = new TextEncoder().encodeInto(part, new Uint8Array(words.buffer));
  let code = "";
  for (let i = 0; i < written; i += 8) {
    const type = written - i > 4 ? "Float64" : "Int32";
    code += `view.set${type}(at + ${i}, ${words[`get${type}`](i, true)}, true);`;
  }
  return `${code} at += ${written};`;
}

/**
 * Returns code that leaves a value as a string or as an integer that can be put, and counts its
 * characters. It runs before the buffer is touched, because an object's `toString` may print.
 * @param {string} value The name of the variable.
 */
const codeToPrepare = (value) => `
  if (typeof ${value} === "string") characters += ${value}.length;
  else if (typeof ${value} !== "number" || !((${value} | 0) === ${value} || isPuttableInteger(${value})))
    characters += (${value} = \`\${${value}}\`).length;`;

/** @param {string} value The name of a variable that has been prepared. */
const codeToPutValue = (value) => `
  if (typeof ${value} === "string") at = putText(at, ${value});
  else if ((${value} | 0) === ${value} && ${value} >= 0) at = putSmallInteger(at, ${value} | 0);
  else at = putInteger(at, ${value});`;

/**
 * Returns true for a text that ends with the first half of a surrogate pair.
 * @param {unknown} value
 */
const endsInHighSurrogate = (value) =>
  typeof value === "string" &&
  value !== "" &&
  (value.charCodeAt(value.length - 1) & 0xfc00) === 0xd800;

/** @typedef {(...args: unknown[]) => void} Print Takes the arguments of a tag. */

/** Each site's code holds its own number. An engine would otherwise let sites with equal code share one, slower, function. */
let lastSiteNumber = 0;

/**
 * Makes the function for one call site. None of the program's text goes into its code: the fixed
 * parts are there as variables, and as the numbers that their bytes make.
 * @param {string[]} parts
 * @param {Batch} batch
 * @returns {Print}
 */
function compile(parts, batch) {
  const values = parts.slice(1).map((_, i) => `value${i}`);
  const pieces = parts.flatMap((part, i) => [values[i - 1] ?? [], part ? `part${i}` : []].flat());
  const room = batch.ROOM - 3 * parts.join("").length - MOST_BYTES_PER_INTEGER * values.length;
  // Two values with no text between them may hold the two halves of one character.
  const touching = values.slice(0, -1).filter((_, i) => parts[i + 1] === "");
  const reasonsToJoin = [
    `end[0] + 3 * characters > ${room}`,
    ...touching.map((value) => `endsInHighSurrogate(${value})`),
  ];
  const code = `"use strict"; // site ${++lastSiteNumber}
    const [${parts.map((_, i) => `part${i}`)}] = parts;
    const { memory: { view }, isPuttableInteger, putInteger, putSmallInteger } = encoding;
    const { end, putText, finishCall, addText } = batch;
    return (_, ${values}) => {
      let characters = 0;
      ${values.map(codeToPrepare).join("")}
      if (${reasonsToJoin.join(" || ")}) return addText(\`${pieces.map((piece) => `\${${piece}}`).join("")}\`);
      let at = end[0];
      ${parts.map((part, i) => (i > 0 ? codeToPutValue(`value${i - 1}`) : "") + codeToPutPart(part)).join("")}
      finishCall(at);
    };`;
  encoding.prepareDigits();
  const make = new Function("parts, encoding, batch, endsInHighSurrogate", code);
  return make(parts, encoding, batch, endsInHighSurrogate);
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
 * @returns {(parts: unknown, argumentCount: number) => Print | undefined} Finds the function for a
 *   call. It returns nothing if the call has none, and must be checked and joined by the caller.
 */
export function createCallSites(batch, ending) {
  /** @type {WeakMap<object, Site | number>} Each site, or its number of calls until it is compiled. */
  const sites = new WeakMap();
  const start = newSite([], () => {});
  const recent = { site: start };
  let compiledSites = 0;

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
    // An array that is not frozen could change after it was compiled. A part with an invalid escape
    // is undefined, and half a surrogate pair in a part could pair up with a value.
    const isSimple = Object.isFrozen(parts) && parts.every((part) => part?.isWellFormed());
    if (!isSimple || compiledSites++ >= MOST_COMPILED_SITES) return undefined;
    try {
      return newSite(parts, compile([...parts.slice(0, -1), parts.at(-1) + ending], batch));
    } catch {
      // The runtime forbids new code.
      return undefined;
    }
  }

  /** @param {unknown} parts */
  function lookUp(parts) {
    const known = sites.get(/** @type {object} */ (parts)) ?? 0;
    if (typeof known !== "number") return known;
    if (!isTemplate(parts)) return undefined;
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
