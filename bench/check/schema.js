// A check, as a results file holds it.
import { z } from "zod";
import { amount, caseWith, sampleWith } from "../results/schema.js";
import { FINDINGS } from "./findings.js";

const report = z.object({
  /** Why no experiment could be done. */
  notTested: z.string().optional(),
  kind: z.enum(["node", "deno", "bun"]).optional(),
  reference: z
    .object({
      bytes: amount,
      seconds: amount,
      peakBytes: amount,
      varies: z.boolean(),
      end: z.string().optional(),
    })
    .optional(),
  experiments: z.array(
    z.object({
      title: z.string(),
      notTested: z.string().optional(),
      findings: z.array(
        z.object({
          name: z.enum(FINDINGS),
          evidence: z.string(),
          reproduce: z.string(),
          language: z.string().optional(),
          registerCures: z.boolean().optional(),
          inFile: z.boolean().optional(),
        }),
      ),
    }),
  ),
});

export const checked = caseWith(
  { strict: z.boolean(), ignored: z.array(z.enum(FINDINGS)) },
  sampleWith(report.shape),
);

/** @typedef {z.infer<typeof report>} CheckReport */
/** @typedef {z.infer<typeof checked>} Check */

export const schemaOf = () => checked;
