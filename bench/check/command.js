import { between, flag, nonEmpty, option, repeatable, someOf } from "../base/options.js";
import { FINDINGS } from "./findings.js";

/** @import { Values } from "../base/options.js" */

const options = {
  stdin: option(
    "FILE",
    nonEmpty,
    "its input, for every run; piped input is saved and used the same way",
  ),
  expect: option("FILE", nonEmpty, "what it should print"),
  strict: flag("count the warnings as faults"),
  ignore: repeatable("NAME,...", someOf(FINDINGS), `drop a finding: ${FINDINGS.join(", ")}`),
  "fail-on": repeatable(
    "NAME,...",
    someOf([...FINDINGS, /** @type {const} */ ("not-tested")]),
    "count a warning or a note as a fault; not-tested gives status 3 if any experiment could not be done",
  ),
  timeout: option(
    "SECONDS",
    between(1, 600, { whole: false }),
    "a command that runs for longer counts as endless (default: 10)",
  ),
};

/** @typedef {Values<typeof options>} Options */

export const check = {
  summary: "find any command's faults in a pipeline: check -- COMMAND",
  operands: { usage: "-- COMMAND [ARGUMENT]...", least: 1, most: Infinity, missing: "a command" },
  statuses: "0 for no faults; 1 for faults; 2 for bad input; 3 if nothing could be tested",
  options,
  loadRunner: () => import("./run.js"),
  loadPresenter: () => import("./report/present.js"),
  loadSchema: () => import("./schema.js"),
};
