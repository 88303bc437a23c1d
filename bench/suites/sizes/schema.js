import { z } from "zod";
import { caseWith, positive, throughput } from "../../results/schema.js";

// A saved run may have an extra row, marked `tuned`, in which the port chose its own block size.
const schema = caseWith(
  { blockBytes: positive, picked: z.boolean(), tuned: z.boolean().optional(), reader: z.string() },
  throughput,
);

/** @typedef {z.infer<typeof schema>} Sized */

export const schemaOf = () => schema;
