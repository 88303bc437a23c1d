import { z } from "zod";
import { nonEmpty, option } from "../../base/options.js";
import { checked, isCheck } from "../../check/schema.js";
import { amount, caseWith, sampleWith } from "../../results/schema.js";
import { duration, only, quick, runtime } from "../common-options.js";
import { DESTINATIONS, present } from "./present.js";
import { VERDICTS } from "./verdicts.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Check } from "../../check/schema.js" */
/** @import { Suite } from "../suite.js" */

const options = {
  quick,
  duration,
  only,
  runtime,
  watch: option(
    "LESSON",
    nonEmpty,
    "show a lesson (by number or name) or your own file live, the runtimes side by side",
  ),
  script: option(
    "FILE",
    nonEmpty,
    "put your own program through `check` on each runtime, with all permissions",
  ),
};

const schema = caseWith(
  {
    destination: z.enum(DESTINATIONS),
    experiment: z.enum(["stall", "leave", "exit"]),
    kind: z.enum(["node", "deno", "bun"]),
  },
  sampleWith({
    verdict: z.enum(VERDICTS),
    /** For people to read; no code depends on it. */
    detail: z.string(),
    /** [seconds, bytes offered, bytes delivered, bytes of memory] */
    timeline: z.array(z.tuple([amount, amount, amount, amount])).optional(),
    stalled: z.tuple([amount, amount]).optional(),
  }),
);

/** @typedef {Values<typeof options>} Options */
/** @typedef {z.infer<typeof schema>} Probed */

/** @type {Suite<typeof options, Probed | Check>} */
export const suite = {
  summary: "find out what each stdout API does when its reader stalls or leaves",
  options,
  schemaOf: (result) => (isCheck(result) ? checked : schema),
  loadPlanner: () => import("./plan.js"),
  present,
};
