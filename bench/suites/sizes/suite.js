import { line, STREAMING } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */
/** @import { Sized } from "./schema.js" */

const options = { ...STREAMING, line };
/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Sized>} */
export const suite = {
  summary: "sweep the block size on each runtime",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("./schema.js"),
};
