import { z } from "zod";
import { amount, caseWith, positive, sampleWith, throughput } from "../../results/schema.js";
import { isStream } from "./cases.js";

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

/** @param {Case} result */
export const schemaOf = (result) => (isStream(result) ? stream : result.group ? startUp : empty);
