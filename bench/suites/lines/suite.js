import { only, quick, rounds, runtime } from "../common-options.js";
import { raced } from "../race/suite.js";
import { linesPerSecond, present } from "./present.js";

const options = { quick, rounds, only, runtime };

/** @typedef {import("../../base/options.js").Values<typeof options>} Options */

/** @type {import("../suite.js").Suite<typeof options, import("../race/suite.js").Case>} */
export const suite = {
  summary: "race the ways to print a line, and see which stay exact",
  options,
  schemaOf: () => raced,
  loadPlanner: () => import("./plan.js"),
  present,
  ratesOf: (one) => one.samples.map((sample) => linesPerSecond(sample, one)),
};
