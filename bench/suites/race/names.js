// Shortens the names in a race. A script's path may be far too long for a chart or a sentence.
import { basename } from "node:path";
import { fit } from "../../base/text.js";
import { listed, properName } from "../../report/names.js";

/** @import { Case } from "../../measure/case.js" */

/** A sentence counts its subjects if there are more than this. */
const MOST_NAMED = 4;
const LONGEST_IN_SENTENCE = 50;

/** @param {Case[]} cases All the cases of the race. */
export function namesFor(cases) {
  const scripts = [...new Set(cases.flatMap(({ group }) => group || []))];
  const basenamesDiffer = new Set(scripts.map((path) => basename(path))).size === scripts.length;
  /** @param {string} path */
  const shorten = (path) => (basenamesDiffer ? basename(path) : path);

  /** @param {Case} result */
  function inSentence({ name, group, runtime }) {
    if (group) return `${shorten(group)} on ${properName(runtime)}`;
    // Quotes keep a command's own words from running into those of the sentence.
    return name.includes(" ") ? `'${fit(name, LONGEST_IN_SENTENCE)}'` : properName(name);
  }
  return {
    /** Several scripts each get a heading, and their rows are then named for the runtimes. */
    groupOf: (/** @type {Case} */ { group }) =>
      shorten(group) || (scripts.length > 0 ? "Commands" : ""),
    nameOf: (/** @type {Case} */ { name, runtime }) => properName(runtime) || name,
    /** @param {{ case: Case }[]} entries If there are many, they must be the fastest of the race. */
    sayNames(entries) {
      if (entries.length <= MOST_NAMED) return listed(entries.map((one) => inSentence(one.case)));
      const timed = cases.filter(({ samples }) => samples.length > 0).length;
      return entries.length === timed
        ? `the ${timed} programs`
        : `the top ${entries.length} programs`;
    },
  };
}
