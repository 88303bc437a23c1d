import { between, bytesUpTo, nonEmpty, option } from "../../base/options.js";
import { only, quick, rounds, runtime } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */
/** @import { Batch, Server } from "./schema.js" */

const options = {
  quick,
  rounds,
  only,
  runtime,
  size: option("BYTES", bytesUpTo(1, 1000), "your own file size, such as 64KiB (default: 3.3kB)"),
  count: option("N", between(1, 1e6, { whole: true }), "your own number of reads (default: 100)"),
  dir: option("FOLDER", nonEmpty, "a folder on the disk to test"),
};

/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Batch | Server>} */
export const suite = {
  summary: "compare blocking and non-blocking file reads",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("./schema.js"),
};
