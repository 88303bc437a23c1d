// A check, as a results file holds it.
import { z } from "zod";
import { amount, caseWith, sampleWith } from "../results/schema.js";
import { FINDINGS } from "./findings.js";

const cure = z.object({
  state: z.enum(["cured", "not cured", "not tried"]),
  /** The command that was tried. */
  line: z.string().optional(),
  why: z.string().optional(),
  costs: z.array(z.enum(["skips-clean-up", "blocks-signals", "may-deadlock"])).optional(),
  finishLine: z.string().optional(),
});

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
      failure: z.string().optional(),
    })
    .optional(),
  experiments: z.array(
    z.object({
      title: z.string(),
      notCompared: z.string().optional(),
      notTested: z.string().optional(),
      findings: z.array(
        z.object({
          name: z.enum(FINDINGS),
          evidence: z.string(),
          reproduce: z.string(),
          language: z.string().optional(),
          registerCures: z.boolean().optional(),
          reader: z.string().optional(),
          cure: cure.optional(),
          onStderr: z.boolean().optional(),
          inFile: z.boolean().optional(),
        }),
      ),
    }),
  ),
});

export const checked = caseWith(
  {
    strict: z.boolean(),
    ignored: z.array(z.enum(FINDINGS)),
    failOn: z.array(z.enum([...FINDINGS, "not-tested"])).optional(),
  },
  sampleWith(report.shape),
);

/** @typedef {z.infer<typeof cure>} Cure */
/** @typedef {z.infer<typeof report>} CheckReport */
/** @typedef {z.infer<typeof checked>} Check */

export const schemaOf = () => checked;
