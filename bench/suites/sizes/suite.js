import { z } from "zod";
import { speedOf } from "../../report/streams.js";
import { caseWith, positive, throughput } from "../../results/schema.js";
import { line, STREAMING } from "../common-options.js";
import { present } from "./present.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */

const options = { ...STREAMING, line };
const schema = caseWith(
  { blockBytes: positive, picked: z.boolean(), tuned: z.boolean().optional(), reader: z.string() },
  throughput,
);

/** @typedef {Values<typeof options>} Options */
/** @typedef {z.infer<typeof schema>} Sized */

/** @type {Suite<typeof options, Sized>} */
export const suite = {
  summary: "sweep the block size on each runtime",
  options,
  schemaOf: () => schema,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: ({ samples }) => samples.map(speedOf),
};
