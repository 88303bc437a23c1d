import { z } from "zod";
import { caseWith, throughput } from "../../results/schema.js";

const schema = caseWith({ eatsMemory: z.boolean(), reader: z.string() }, throughput);

/** @typedef {z.infer<typeof schema>} Rung */

export const schemaOf = () => schema;
