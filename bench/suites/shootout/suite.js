import { z } from "zod";
import {
  bytesUpTo,
  nonEmpty,
  option,
  pair,
  repeatable,
  someOf,
  words,
} from "../../base/options.js";
import { amount, caseWith, positive, sampleWith, throughput } from "../../results/schema.js";
import { baseline, line, STREAMING } from "../common-options.js";
import { present } from "./present.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */

const options = {
  ...STREAMING,
  add: repeatable(
    "NAME=COMMAND",
    pair,
    "add a writer: a shell command, given --line as its last argument",
  ),
  baseline,
  line,
  to: repeatable(
    "NAME,...",
    someOf(/** @type {const} */ (["pipe", "socket", "tcp", "file"])),
    "what stdout is: pipe (the default), socket (Unix), tcp (loopback) or file",
  ),
  bytes: repeatable(
    "SIZE,...",
    (text) => words(text).map(bytesUpTo(64, 1024)),
    "time a whole job of this size, start-up included; 100M is 100 MiB, as for head",
  ),
  dir: option("FOLDER", nonEmpty, "where --to file writes"),
};

const stream = caseWith(
  { reader: z.string(), jobBytes: positive.optional(), checkedBytes: amount.optional() },
  throughput,
);
const startUp = caseWith({}, sampleWith({ firstByteMs: amount }));
const empty = caseWith({}, sampleWith({ seconds: positive }));

/** @typedef {Values<typeof options>} Options */
/** @typedef {z.infer<typeof stream>} Stream */
/** @typedef {import("../../results/schema.js").Case<object, z.infer<typeof startUp>["samples"][number]>} StartUp */
/** @typedef {import("../../results/schema.js").Case<object, z.infer<typeof empty>["samples"][number]>} Empty */
/** @typedef {Stream | StartUp | Empty} Case */

/** @type {Suite<typeof options, Case>} */
export const suite = {
  summary: "race every runtime and engine against GNU yes (the default; about 2 minutes)",
  options,
  schemaOf: ({ condition }) =>
    condition === "start-up" ? startUp : condition === "empty script" ? empty : stream,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: ({ samples }) =>
    samples.map((s) =>
      "firstByteMs" in s ? 1 / s.firstByteMs : ("bytes" in s ? s.bytes : 1) / s.seconds,
    ),
};
