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
    /** For people to read; no code depends on it. */
    detail: z.string(),
    /** [seconds, bytes offered, bytes delivered, bytes of memory] */
    timeline: z.array(z.tuple([amount, amount, amount, amount])).optional(),
    stalled: z.tuple([amount, amount]).optional(),
  }),
);

/** @typedef {z.infer<typeof schema>} Probed */

/** @param {Case} result */
export const schemaOf = (result) => (isCheck(result) ? checked : schema);
