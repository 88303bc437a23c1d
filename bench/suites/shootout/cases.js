// The three shapes of case in a shootout.

import { z } from "zod";
import { amount, caseWith, positive, sampleWith, throughput } from "../../results/schema.js";

/** @import { Case } from "../../measure/case.js" */

const stream = caseWith(
  { reader: z.string(), jobBytes: positive.optional(), checkedBytes: amount.optional() },
  throughput,
);
const startUp = caseWith({}, sampleWith({ firstByteMs: amount }));
const empty = caseWith({}, sampleWith({ seconds: positive }));

/** @typedef {z.infer<typeof stream>} Stream */
/** @typedef {Case<object, z.infer<typeof startUp>["samples"][number]>} StartUp */
/** @typedef {Case<object, z.infer<typeof empty>["samples"][number]>} Empty */
/** @typedef {Stream | StartUp | Empty} Shot */

/** @param {Case} result @returns {result is Stream} */
export const isStream = (result) => "reader" in result.facts;
/** @param {Case} result @returns {result is Empty} It is no contender, and so is in no group. */
export const isEmptyScript = (result) => !isStream(result) && result.group === "";
/** @param {Case} result @returns {result is StartUp} */
export const isStartUp = (result) => !isStream(result) && result.group !== "";

/** @param {Case} result */
export const schemaOf = (result) => (isStream(result) ? stream : result.group ? startUp : empty);
