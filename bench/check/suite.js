import { z } from "zod";
import { between, flag, nonEmpty, option, repeatable, someOf } from "../base/options.js";
import { amount, caseWith, sampleWith } from "../results/schema.js";
import { conclude, present } from "./present.js";
import { FINDINGS } from "./verdicts.js";

/** @import { Values } from "../base/options.js" */
/** @import { Suite } from "../suites/suite.js" */

const options = {
  stdin: option(
    "FILE",
    nonEmpty,
    "its input, for every run; piped input is saved and used the same way",
  ),
  expect: option("FILE", nonEmpty, "what it should print"),
  strict: flag("count the warnings as faults"),
  ignore: repeatable("NAME,...", someOf(FINDINGS), `drop a finding: ${FINDINGS.join(", ")}`),
  timeout: option(
    "SECONDS",
    between(1, 600, { whole: false }),
    "a command that runs for longer counts as endless (default: 10)",
  ),
};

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

/** @typedef {Values<typeof options>} Options */
/** @typedef {z.infer<typeof report>} Report */
/** @typedef {z.infer<typeof checked>} Case */

/** @type {Suite<typeof options, Case>} */
export const suite = {
  summary: "find the faults in any command's stdout: check -- COMMAND",
  operands: { usage: "-- COMMAND [ARGUMENT]...", least: 1, most: Infinity, missing: "a command" },
  statuses: "0 for no faults; 1 for faults; 2 for bad input; 3 if nothing could be tested",
  options,
  schemaOf: () => checked,
  loadPlanner: () => import("./plan.js"),
  present,
  statusOf: ({ cases }) => Math.max(...cases.map((result) => conclude(result).status)),
};
