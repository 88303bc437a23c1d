import { flag, nonEmpty, option, pair, repeatable } from "../../base/options.js";
import { baseline, only, quick, rounds, runtime } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */
/** @import { Raced } from "./schema.js" */

const options = {
  add: repeatable("NAME=COMMAND", pair, "add a program: a shell command"),
  script: option("FILE", nonEmpty, "race this file on every runtime, with all permissions"),
  stdin: option("FILE", nonEmpty, "the input of every run"),
  "any-output": flag("do not require the outputs to be the same"),
  quick,
  rounds,
  only,
  runtime,
  baseline,
};

/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Raced>} */
export const suite = {
  summary: "time programs that end, through a real pipe, and compare their output",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("./schema.js"),
};
