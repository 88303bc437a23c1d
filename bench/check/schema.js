// The schema of a check in a results file. results/upgrade.js brings older files up to it.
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
  /** The reason why no experiment could be done. */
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
      /** What rightly gets other output than a file does, such as "a pipe". */
      otherOutput: z.array(z.string()),
    })
    .optional(),
  experiments: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      notCompared: z.string().optional(),
      notTested: z.string().optional(),
      findings: z.array(
        z.object({
          name: z.enum(FINDINGS),
          /** This is for people to read. No code depends on its wording. */
          evidence: z.string(),
          /** It is left out if no short line of shell would show the finding. */
          reproduce: z.string().optional(),
          cause: z.string().optional(),
          language: z.string().optional(),
          reader: z.string().optional(),
          cure,
          onStderr: z.boolean().optional(),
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

/** @typedef {z.infer<typeof cure>} SavedCure */
/** @typedef {z.infer<typeof report>} CheckReport */
/** @typedef {z.infer<typeof checked>} Check */

export const schemaOf = () => checked;
