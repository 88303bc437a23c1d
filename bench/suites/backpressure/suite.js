import { z } from "zod";
import { nonEmpty, one } from "../../cli/options.js";
import { VERDICTS } from "../../probe/verdicts.js";
import { amount, caseWith, sampleWith } from "../../results/schema.js";
import { duration, only, quick, runtime } from "../common-options.js";
import { present } from "./present.js";

const options = {
  quick,
  duration,
  only,
  runtime,
  watch: one(
    "LESSON",
    nonEmpty,
    "show one lesson live, the runtimes side by side; by number, name or path",
  ),
  script: one(
    "FILE",
    nonEmpty,
    "diagnose your own program; it is run several times, with all permissions",
  ),
};

const schema = caseWith(
  {
    destination: z.enum(["pipe", "terminal", "file"]),
    experiment: z.enum(["stall", "leave", "exit"]),
    kind: z.enum(["node", "deno", "bun"]),
  },
  sampleWith({
    verdict: z.enum(VERDICTS),
    /** For people to read; no code depends on it. */
    detail: z.string(),
    /** The system error that it crashed on. */
    code: z.enum(["EPIPE", "EAGAIN"]).optional(),
    /** [seconds, bytes offered, bytes delivered, bytes of memory] */
    timeline: z.array(z.tuple([amount, amount, amount, amount])).optional(),
    stalled: z.tuple([amount, amount]).optional(),
  }),
);

/** @typedef {import("../../cli/options.js").Values<typeof options>} Options */
/** @typedef {z.infer<typeof schema>} Case */

/** @type {import("../suite.js").Suite<typeof options, Case>} */
export const suite = {
  summary: "find out what each stdout API does when its reader stalls or leaves",
  options,
  schemaOf: () => schema,
  loadPlanner: () => import("./plan.js"),
  present,
};
