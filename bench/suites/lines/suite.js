import { only, quick, rounds, runtime } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Raced } from "../race/schema.js" */
/** @import { Suite } from "../suite.js" */

const options = { quick, rounds, only, runtime };

/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Raced>} */
export const suite = {
  summary: "race the ways to print a line, and see which stay exact",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("../race/schema.js"),
};
