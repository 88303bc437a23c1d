import { z } from "zod";
import { flag, nonEmpty, option, pair, repeatable } from "../../base/options.js";
import { FINDINGS } from "../../check/verdicts.js";
import { amount, caseWith, positive, sampleWith } from "../../results/schema.js";
import { baseline, only, quick, rounds, runtime } from "../common-options.js";
import { present } from "./present.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */

const options = {
  add: repeatable("NAME=COMMAND", pair, "add a program: a shell command"),
  script: option("FILE", nonEmpty, "race this file on every runtime, with all permissions"),
  stdin: option("FILE", nonEmpty, "the input of every run"),
  "any-output": flag("do not require the outputs to be the same"),
  quick,
  rounds,
  only,
  runtime,
  baseline,
};

/** The facts come from the run in which its output was compared. */
export const raced = caseWith(
  {
    lines: amount.optional(),
    peakBytes: amount.optional(),
    /** What check's hard readers did to its output. */
    damage: z.array(z.enum(FINDINGS)).optional(),
  },
  sampleWith({ seconds: positive, bytes: amount, writerCpu: amount }),
);

/** @typedef {Values<typeof options>} Options */
/** @typedef {z.infer<typeof raced>} Raced */

/** @type {Suite<typeof options, Raced>} */
export const suite = {
  summary: "time programs that end, through a real pipe, and compare their output",
  options,
  schemaOf: () => raced,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: ({ samples }) => samples.map(({ seconds }) => 1 / seconds),
};
