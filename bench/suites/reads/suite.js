import { z } from "zod";
import { between, bytesUpTo, nonEmpty, option } from "../../base/options.js";
import { amount, caseWith, positive, sampleWith } from "../../results/schema.js";
import { only, quick, rounds, runtime } from "../common-options.js";
import { present } from "./present.js";
import { isBatch } from "./summary.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Case } from "../../measure/case.js" */
/** @import { Suite } from "../suite.js" */

const options = {
  quick,
  rounds,
  only,
  runtime,
  size: option("BYTES", bytesUpTo(1, 1000), "your own file size, such as 64KiB (default: 3.3kB)"),
  count: option("N", between(1, 1e6, { whole: true }), "your own number of reads (default: 100)"),
  dir: option("FOLDER", nonEmpty, "a folder on the disk to test"),
};

const batch = caseWith(
  {
    strategy: z.string(),
    blocking: z.boolean(),
    spread: z.boolean(),
    size: positive,
    count: positive,
    cold: z.boolean(),
  },
  sampleWith({
    reads: positive,
    seconds: positive,
    cpuSeconds: amount,
    stallMs: amount,
    diskBytes: amount.nullable(),
  }),
);
const server = caseWith(
  {},
  sampleWith({ order: z.array(z.string()), latencyMs: z.tuple([amount, amount]) }),
);

/** @typedef {Values<typeof options>} Options */
/** @typedef {z.infer<typeof batch>} Batch */
/** @typedef {Case<object, z.infer<typeof server>["samples"][number]>} Server */

/** @type {Suite<typeof options, Batch | Server>} */
export const suite = {
  summary: "compare blocking and non-blocking file reads",
  options,
  schemaOf: (result) => (isBatch(result) ? batch : server),
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: ({ samples }) =>
    samples.map((s) => ("reads" in s ? s.reads / s.seconds : 1 / Math.max(...s.latencyMs))),
};
