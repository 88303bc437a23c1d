import { z } from "zod";
import { caseWith, throughput } from "../../results/schema.js";

const schema = caseWith(
  {
    eatsMemory: z.boolean(),
    reader: z.string(),
    /** A lesson that was stopped had either used too much memory, or fallen silent. */
    stoppedFor: z.enum(["memory", "silence"]).optional(),
  },
  throughput,
);

/** @typedef {z.infer<typeof schema>} Rung */

export const schemaOf = () => schema;
