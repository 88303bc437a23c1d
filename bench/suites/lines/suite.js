import { only, quick, rounds, runtime } from "../common-options.js";
import { raced } from "../race/suite.js";
import { linesPerSecond, present } from "./present.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Raced } from "../race/suite.js" */
/** @import { Suite } from "../suite.js" */

const options = { quick, rounds, only, runtime };

/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Raced>} */
export const suite = {
  summary: "race the ways to print a line, and see which stay exact",
  options,
  schemaOf: () => raced,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: (result) => result.samples.map((sample) => linesPerSecond(sample, result)),
};
