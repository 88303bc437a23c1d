import {
  AFTER_DASHES,
  between,
  flag,
  nonEmpty,
  option,
  pair,
  repeatable,
} from "../../base/options.js";
import { baseline, only, quick, rounds, runtime } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */
/** @import { Raced } from "./schema.js" */

const options = {
  add: repeatable("NAME=COMMAND", pair, "a shell command, under a name of your own"),
  script: repeatable(
    "FILE",
    nonEmpty,
    "race this file on every runtime, with all permissions; may be repeated",
  ),
  [AFTER_DASHES]: repeatable(
    "ARGUMENT...",
    String,
    "the arguments of every script; these come last",
  ),
  stdin: option("FILE", nonEmpty, "the input of every run"),
  "any-output": flag("do not require the outputs to be the same"),
  "expect-status": option(
    "N",
    between(0, 255, { whole: true }),
    "the exit status that every run must have (default: 0)",
  ),
  quick,
  rounds,
  only,
  runtime,
  baseline: {
    ...baseline,
    help: "the program that the others are compared with (default: the first)",
  },
};

/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Raced>} */
export const suite = {
  summary:
    "time programs that end, through a real pipe, and compare their output: race 'COMMAND' 'COMMAND'",
  operands: { usage: "['COMMAND']... [-- ARGUMENT...]", least: 0, most: Infinity, missing: "" },
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("./schema.js"),
};
