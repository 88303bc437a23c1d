import { STREAMING } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */
/** @import { Rung } from "./schema.js" */

const options = STREAMING;
/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Rung>} */
export const suite = {
  summary: "run the lessons, from console.log to zero-copy",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("./schema.js"),
};
