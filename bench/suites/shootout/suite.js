import { z } from "zod";
import { many, pair } from "../../cli/options.js";
import { amount, caseWith, sampleWith, throughput } from "../../results/schema.js";
import { baseline, line, STREAMING } from "../common-options.js";
import { present } from "./present.js";

const options = {
  ...STREAMING,
  add: many(
    "NAME=COMMAND",
    pair,
    "add a writer: a shell command, given --line as its last argument",
  ),
  baseline,
  line,
};

const stream = caseWith({ reader: z.string() }, throughput);
const startUp = caseWith({}, sampleWith({ firstByteMs: amount }));

/** @typedef {import("../../cli/options.js").Values<typeof options>} Options */
/** @typedef {z.infer<typeof stream>} Stream */
/** @typedef {import("../../results/schema.js").Case<object, z.infer<typeof startUp>["samples"][number]>} StartUp */
/** @typedef {Stream | StartUp} Case */

/** @type {import("../suite.js").Suite<typeof options, Case>} */
export const suite = {
  summary: "race every runtime and engine against GNU yes (the default; about 2 minutes)",
  options,
  schemaOf: ({ condition }) => (condition === "start-up" ? startUp : stream),
  loadPlanner: () => import("./plan.js"),
  present,
};
