// Tells the kinds of case in a shootout apart.

/** @import { Case } from "../../measure/case.js" */
/** @import { Empty, StartUp, Stream } from "./schema.js" */

/** This is the group of the contenders that call console.log in a loop, and are not ports. */
export const CONSOLE_LOG = "console.log";

/** @param {Case} result @returns {result is Stream} */
export const isStream = (result) => "reader" in result.facts;
/** @param {Case} result @returns {result is Empty} An empty script is no contender, so it has no group. */
export const isEmptyScript = (result) => !isStream(result) && result.group === "";
/** @param {Case} result @returns {result is StartUp} */
export const isStartUp = (result) => !isStream(result) && result.group !== "";

/** @param {Case} result A program that the user named a control is shown, but is no rival. */
export const isControl = ({ name, runtime }) => !runtime && /\bcontrol$/.test(name);

/** These are the readers of a run that names none, with pv and without it. */
const USUAL_READERS = ["pv,pv -C,drain", "built-in,drain"];

/**
 * The drain is left off a default run's scoreboard, because no real program reads as it does.
 * @param {Case[]} cases
 * @returns {string[]} The conditions that are left to --full.
 */
export function conditionsOffBoard(cases) {
  const readers = new Set(cases.filter(isStream).map(({ condition }) => condition));
  return USUAL_READERS.includes([...readers].join()) ? ["drain"] : [];
}
