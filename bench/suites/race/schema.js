import { z } from "zod";
import { FINDINGS } from "../../check/index.js";
import { amount, caseWith, positive, sampleWith } from "../../results/schema.js";

/** The facts come from the run in which its output was compared. */
const raced = caseWith(
  {
    lines: amount.optional(),
    peakBytes: amount.optional(),
    /** What check's hard readers did to its output. */
    damage: z.array(z.enum(FINDINGS)).optional(),
  },
  sampleWith({ seconds: positive, bytes: amount, writerCpu: amount }),
);

/** @typedef {z.infer<typeof raced>} Raced */

export const schemaOf = () => raced;
