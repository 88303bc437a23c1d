// Prints tagged templates, such as stdout.line`${id},${name}`.
//
// A call site that is used often gets a function of its own, which puts each piece straight into the
// buffer. Any other call is joined into a string, as parentheses would join it, and so is a call with
// a long value.
/// <reference lib="es2024.string" />
import * as encoding from "./encoding.js";

/** @import { Batch } from "./batch.js" */

const { LONGEST_PUT } = encoding;

/**
 * The first site is compiled after this many calls, which is before the runtime optimises the loop
 * around it. Each later site needs this many more, so that compiling never costs more than it saves.
 */
const CALLS_BEFORE_COMPILING = 200;
/** `line` and `write` have a parameter for each of this many values. With more, Bun would not inline them. */
const MOST_QUICK_VALUES = 4;
/** Each compiled site takes up to 50 KiB, so each tag compiles only this many. */
const MOST_COMPILED_SITES = 100;
/** One site can keep another in memory, so a program that makes code for ever needs a limit. */
const MOST_KNOWN_SITES = 20_000;
/** A value that is put takes at most this many bytes, and so does an integer. */
const MOST_BYTES_PER_VALUE = 3 * LONGEST_PUT;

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
  const invalid = Object(parts).indexOf(undefined);
  if (invalid >= 0) throw new SyntaxError(`invalid escape in \`${parts.raw[invalid]}\``);
  return joinParts(parts, ...args.slice(1));
}

/**
 * @param {readonly string[]} parts
 * @param {unknown[]} values
 */
export function joinParts(parts, ...values) {
  let text = `${parts[0]}`;
  for (let i = 1; i < parts.length; i++) text = `${text}${values[i - 1]}${parts[i]}`;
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
 * Returns code that leaves a value as a string or as an integer that can be put, and notices a long
 * one. It runs before the buffer is touched, because an object's `toString` may print.
 * @param {string} value The name of the variable.
 */
const codeToPrepare = (value) => `
  if (typeof ${value} !== "number" || !((${value} | 0) === ${value} || isPuttableInteger(${value}))) {
    if (typeof ${value} !== "string") ${value} = \`\${${value}}\`;
    if (${value}.length > ${LONGEST_PUT}) isJoined = true;
  }`;

/** @param {string} value The name of a variable that has been prepared. */
const codeToPutValue = (value) => `
  if (typeof ${value} === "string") at = putText(at, ${value});
  else if ((${value} | 0) === ${value} && ${value} >= 0) at = putSmallInteger(at, ${value} | 0);
  else at = putInteger(at, ${value});`;

/** @typedef {(...values: unknown[]) => void} Print Takes the values of a template. */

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
  const room = batch.ROOM - 3 * parts.join("").length - MOST_BYTES_PER_VALUE * values.length;
  // Two values with no text between them may hold the two halves of one character.
  const touching = values.slice(0, -1).filter((_, i) => parts[i + 1] === "");
  const reasonsToJoin = [
    `isJoined || held.text !== "" || held.end > ${room}`,
    ...touching.map((value) => `endsInHighSurrogate(${value})`),
  ];
  const code = `"use strict"; // site ${++lastSiteNumber}
    const [${parts.map((_, i) => `part${i}`)}] = parts;
    const { memory: { view }, endsInHighSurrogate, isPuttableInteger } = encoding;
    const { putInteger, putText, putSmallInteger } = encoding;
    const { held, finishCall, ${parts.at(-1) ? "join" : "addText"}: add } = batch;
    return (${values}) => {
      let isJoined = false;
      ${values.map(codeToPrepare).join("")}
      if (${reasonsToJoin.join(" || ")}) return add(\`${pieces.map((piece) => `\${${piece}}`).join("")}\`);
      let at = held.end;
      ${parts.map((part, i) => (i > 0 ? codeToPutValue(`value${i - 1}`) : "") + codeToPutPart(part)).join("")}
      finishCall(at);
    };`;
  encoding.prepareDigits();
  return new Function("parts, encoding, batch", code)(parts, encoding, batch);
}

/**
 * A call site whose parts have been checked.
 * @typedef {object} Site
 * @property {unknown} key The array that the runtime passes for this site, the same at every call.
 * @property {number} quickCount The number of arguments, once there is a function that takes few. Else -1.
 * @property {string[]} parts A copy, which is quicker to read than that frozen array. It has the ending.
 * @property {number} calls
 * @property {Print | undefined} print The compiled function, once there is one.
 * @property {Site} next The site that came after this one last time.
 */

/** @type {(key: unknown, parts: string[]) => Site} */
function newSite(key, parts) {
  const site = /** @type {Site} */ ({
    key,
    parts,
    quickCount: -1,
    calls: 0,
    print: undefined,
    next: {},
  });
  site.next = site;
  return site;
}

/**
 * Keeps track of the call sites of one tag.
 * @param {Batch} batch
 * @param {string} ending What the tag adds to each template: a newline, or nothing.
 */
export function createCallSites(batch, ending) {
  /** @type {WeakMap<object, Site>} */
  const sites = new WeakMap();
  const add = ending ? batch.join : batch.addText;
  let [knownSites, compiledSites] = [0, 0];

  /** @param {Site} site */
  function tryToCompile(site) {
    try {
      site.print = compile(site.parts, batch);
      compiledSites++;
      if (site.parts.length <= 1 + MOST_QUICK_VALUES) site.quickCount = site.parts.length;
    } catch {
      // The runtime forbids new code.
      compiledSites = MOST_COMPILED_SITES;
    }
  }

  /** @param {unknown} key */
  function learn(key) {
    // An array that is not frozen could change later. A part with an invalid escape is undefined, and
    // half a surrogate pair in a part could pair up with a value.
    const isSimple =
      isTemplate(key) && Object.isFrozen(key) && key.every((part) => part?.isWellFormed());
    if (!isSimple || knownSites++ >= MOST_KNOWN_SITES) return undefined;
    const site = newSite(key, [...key.slice(0, -1), key.at(-1) + ending]);
    sites.set(key, site);
    return site;
  }

  /** Loops visit their sites in the same order each time, so the `next` of this site is usually right. */
  const recent = { site: newSite([], []) };

  return {
    recent,
    /**
     * Returns nothing if the call must be checked and joined by the caller.
     * @param {unknown} key
     * @param {number} argumentCount
     */
    find(key, argumentCount) {
      const previous = recent.site;
      let site = previous.next;
      if (site.key !== key) {
        const found = sites.get(/** @type {object} */ (key)) ?? learn(key);
        if (!found) return undefined;
        site = previous.next = found;
      }
      if (site !== previous) recent.site = site;
      return site.parts.length === argumentCount ? site : undefined;
    },

    /**
     * Prints a call of a site that has no function yet.
     * @param {Site} site
     * @param {unknown[]} values
     */
    join(site, ...values) {
      const isHot = ++site.calls > CALLS_BEFORE_COMPILING * (compiledSites + 1);
      if (isHot && compiledSites < MOST_COMPILED_SITES) tryToCompile(site);
      add(joinParts(site.parts, ...values));
    },
  };
}
