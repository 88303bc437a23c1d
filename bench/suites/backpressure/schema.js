// This file describes the cases that `backpressure` saves in a results file.
import { z } from "zod";
import { checked, isCheck } from "../../check/index.js";
import { amount, caseWith, sampleWith } from "../../results/schema.js";
import { DESTINATIONS } from "./present.js";
import { VERDICTS } from "./verdicts.js";

/** @import { Case } from "../../measure/case.js" */

const schema = caseWith(
  {
    destination: z.enum(DESTINATIONS),
    experiment: z.enum(["stall", "leave", "exit"]),
    kind: z.enum(["node", "deno", "bun"]),
  },
  sampleWith({
    verdict: z.enum(VERDICTS),
    /** The detail is text for people to read. No code depends on its wording. */
    detail: z.string(),
    /** Each point holds seconds, bytes offered, bytes delivered and bytes of memory. */
    timeline: z.array(z.tuple([amount, amount, amount, amount])).optional(),
    /** The stall began and ended at these times, in seconds. */
    stalled: z.tuple([amount, amount]).optional(),
  }),
);

/** @typedef {z.infer<typeof schema>} Probed */

/** @param {Case} result */
export const schemaOf = (result) => (isCheck(result) ? checked : schema);
