import { z } from "zod";
import { speedOf } from "../../report/streams.js";
import { caseWith, throughput } from "../../results/schema.js";
import { STREAMING } from "../common-options.js";
import { present } from "./present.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */

const options = STREAMING;
const schema = caseWith({ eatsMemory: z.boolean(), reader: z.string() }, throughput);

/** @typedef {Values<typeof options>} Options */
/** @typedef {z.infer<typeof schema>} Rung */

/** @type {Suite<typeof options, Rung>} */
export const suite = {
  summary: "run the lessons, from console.log to zero-copy",
  options,
  schemaOf: () => schema,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: ({ samples }) => samples.map(speedOf),
};
