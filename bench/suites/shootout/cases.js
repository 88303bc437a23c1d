// Tells the three shapes of case in a shootout apart.

/** @import { Case } from "../../measure/case.js" */
/** @import { Empty, StartUp, Stream } from "./schema.js" */

/** @param {Case} result @returns {result is Stream} */
export const isStream = (result) => "reader" in result.facts;
/** @param {Case} result @returns {result is Empty} An empty script is no contender, so it has no group. */
export const isEmptyScript = (result) => !isStream(result) && result.group === "";
/** @param {Case} result @returns {result is StartUp} */
export const isStartUp = (result) => !isStream(result) && result.group !== "";
