import { z } from "zod";
import { speedOf } from "../../report/streams.js";
import { caseWith, throughput } from "../../results/schema.js";
import { STREAMING } from "../common-options.js";
import { present } from "./present.js";

const options = STREAMING;
const schema = caseWith({ eatsMemory: z.boolean(), reader: z.string() }, throughput);

/** @typedef {import("../../base/options.js").Values<typeof options>} Options */
/** @typedef {z.infer<typeof schema>} Case */

/** @type {import("../suite.js").Suite<typeof options, Case>} */
export const suite = {
  summary: "run the lessons, from console.log to zero-copy",
  options,
  schemaOf: () => schema,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: ({ samples }) => samples.map(speedOf),
};
