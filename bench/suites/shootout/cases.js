// Tells the three shapes of case in a shootout apart.

/** @import { Case } from "../../measure/case.js" */
/** @import { Empty, Stream } from "./schema.js" */

/** @param {Case} result @returns {result is Stream} */
export const isStream = (result) => "reader" in result.facts;
/** @param {Case} result @returns {result is Empty} It is no contender, and so is in no group. */
export const isEmptyScript = (result) => !isStream(result) && result.group === "";
/** @param {Case} result @returns {result is StartUp} */
export const isStartUp = (result) => !isStream(result) && result.group !== "";
