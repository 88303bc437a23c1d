import { only, quick, rounds, runtime } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Raced } from "../race/schema.js" */
/** @import { Suite } from "../suite.js" */

const options = { quick, rounds, only, runtime };

/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Raced>} */
export const suite = {
  summary: "race the ways to print lines, and to filter them",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("../race/schema.js"),
};
