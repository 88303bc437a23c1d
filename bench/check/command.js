import { between, flag, nonEmpty, option, repeatable, someOf } from "../base/options.js";
import { conclude, present } from "./present.js";
import { checked } from "./schema.js";
import { FINDINGS } from "./verdicts.js";

/** @import { Values } from "../base/options.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Check } from "./schema.js" */

const options = {
  stdin: option(
    "FILE",
    nonEmpty,
    "its input, for every run; piped input is saved and used the same way",
  ),
  expect: option("FILE", nonEmpty, "what it should print"),
  strict: flag("count the warnings as faults"),
  ignore: repeatable("NAME,...", someOf(FINDINGS), `drop a finding: ${FINDINGS.join(", ")}`),
  timeout: option(
    "SECONDS",
    between(1, 600, { whole: false }),
    "a command that runs for longer counts as endless (default: 10)",
  ),
};

/** @typedef {Values<typeof options>} Options */

/** `load` is late, so that drawing a saved check needs no FFI and starts no process. */
export const check = {
  summary: "find the faults in any command's stdout: check -- COMMAND",
  operands: { usage: "-- COMMAND [ARGUMENT]...", least: 1, most: Infinity, missing: "a command" },
  statuses: "0 for no faults; 1 for faults; 2 for bad input; 3 if nothing could be tested",
  options,
  schemaOf: () => checked,
  present,
  load: () => import("./run.js"),
  /** @param {Results<Check>} run */
  statusOf: ({ cases }) => Math.max(...cases.map((result) => conclude(result).status)),
};
