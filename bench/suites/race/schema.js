import { z } from "zod";
import { FINDINGS } from "../../check/index.js";
import { amount, caseWith, positive, sampleWith } from "../../results/schema.js";

/** The facts come from the untimed run in which the program's output was compared. */
const raced = caseWith(
  {
    lines: amount.optional(),
    peakBytes: amount.optional(),
    outputDiffers: z.boolean().optional(),
    /** These are the faults that a slow reader or a non-blocking pipe brought out. */
    damage: z.array(z.enum(FINDINGS)).optional(),
  },
  sampleWith({ seconds: positive, bytes: amount, writerCpu: amount }),
);

/** @typedef {z.infer<typeof raced>} Raced */

export const schemaOf = () => raced;
