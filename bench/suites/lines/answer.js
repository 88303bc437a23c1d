// Decides which questions `lines` asks of its samples, and how the methods are named.
import { perSecond } from "../../base/numbers.js";
import { marginsOf, standingOf } from "../../report/claims.js";
import { runtimesOf } from "../../report/names.js";
import { say } from "../../report/sentences.js";
import { BY_HAND } from "./ways.js";

/** @import { Claim } from "../../report/claims.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Statement, Wording } from "../../report/sentences.js" */
/** @import { Raced } from "../race/schema.js" */

/** The answer speaks for the library through the first of these methods that was run. */
const LIBRARY = new Map([
  ["yes-ports/stdout template", "the library's template"],
  ["yes-ports/stdout", "the library"],
  ["yes-ports/stdout at once", "the library with no batch"],
  ["yes-ports/stdin", "the library"],
  ["yes-ports/stdin for await", "the library"],
  ["yes-ports/stdin byteLines", "the library"],
]);

/**
 * Picks out the library and its rivals.
 * @param {Entry<Raced>[]} entries Those of one workload.
 * @param {string} usual The method that most programs use.
 */
export function rivalsIn(entries, usual) {
  /** @param {string} method */
  const using = (method) => entries.filter((entry) => entry.case.group === method);
  const others = entries.filter((entry) => !entry.case.runtime);
  return {
    usual: using(usual),
    byHand: using(BY_HAND),
    library: [...LIBRARY.keys()].map(using).find((own) => own.length > 0) ?? [],
    ours: entries.filter((entry) => LIBRARY.has(entry.case.group)),
    others,
    c: others.find((entry) => entry.case.name.startsWith("C ") && entry.rate),
  };
}

/** @param {Entry[]} entries They all use one method. */
function nameOf([entry]) {
  const method = entry?.case.group ?? "";
  return LIBRARY.get(method) ?? (method === BY_HAND ? "joining by hand" : method);
}

/** @type {Wording["show"]} */
const show = (rate, digits) => `${perSecond(rate, digits)} lines a second`;

/**
 * Ranks the runtimes with the usual method, and then sets the library against each of its rivals.
 * @param {{ usual: string, rivals: ReturnType<typeof rivalsIn> }} workload
 * @param {string} title Opens the first sentence. It is empty if a heading has named the workload.
 * @returns {Statement[]}
 */
export function answerOf({ usual, rivals }, title) {
  const { library, byHand, others } = rivals;
  /** @param {Entry[]} method Each runtime's library is compared with this on the same runtime. */
  const against = (method) =>
    marginsOf(library, ({ case: { runtime } }) =>
      method.filter((entry) => entry.case.runtime === runtime),
    );
  /** @param {Claim} claim */
  function sayOnRuntimes(claim) {
    const named = library.filter((entry) =>
      [...claim.subjects, ...claim.rivals].some((one) => one === entry),
    );
    const isEveryRuntime = named.length > 1 && named.length === library.length;
    const context = `On ${isEveryRuntime ? "each runtime" : runtimesOf(named)}`;
    return say([claim], { context, nameOf, show });
  }
  return [
    ...say(standingOf(rivals.usual), {
      context: title ? `${title} with ${usual}` : `With ${usual}`,
      nameOf: runtimesOf,
      field: "runtime",
      show,
    }),
    ...[
      ...against(rivals.usual),
      ...against(byHand),
      ...others.flatMap((other) => marginsOf(library, () => [other])),
    ].flatMap(sayOnRuntimes),
  ];
}
