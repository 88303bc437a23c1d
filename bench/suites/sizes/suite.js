import { z } from "zod";
import { speedOf } from "../../report/streams.js";
import { caseWith, positive, throughput } from "../../results/schema.js";
import { line, STREAMING } from "../common-options.js";
import { present } from "./present.js";

const options = { ...STREAMING, line };
const schema = caseWith(
  { blockBytes: positive, picked: z.boolean(), tuned: z.boolean().optional(), reader: z.string() },
  throughput,
);

/** @typedef {import("../../base/options.js").Values<typeof options>} Options */
/** @typedef {z.infer<typeof schema>} Case */

/** @type {import("../suite.js").Suite<typeof options, Case>} */
export const suite = {
  summary: "sweep the block size on each runtime",
  options,
  schemaOf: () => schema,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: ({ samples }) => samples.map(speedOf),
};
