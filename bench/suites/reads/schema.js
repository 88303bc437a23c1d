import { z } from "zod";
import { amount, caseWith, positive, sampleWith } from "../../results/schema.js";
import { isBatch } from "./summary.js";

/** @import { Case } from "../../measure/case.js" */

const batch = caseWith(
  {
    strategy: z.string(),
    blocking: z.boolean(),
    spread: z.boolean(),
    size: positive,
    count: positive,
    cold: z.boolean(),
  },
  sampleWith({
    reads: positive,
    seconds: positive,
    cpuSeconds: amount,
    stallMs: amount,
    diskBytes: amount.nullable(),
  }),
);
const server = caseWith(
  {},
  sampleWith({ order: z.array(z.string()), latencyMs: z.tuple([amount, amount]) }),
);

/** @typedef {z.infer<typeof batch>} Batch */
/** @typedef {Case<object, z.infer<typeof server>["samples"][number]>} Server */

/** @param {Case} result */
export const schemaOf = (result) => (isBatch(result) ? batch : server);
