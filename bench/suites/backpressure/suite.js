import { nonEmpty, option } from "../../base/options.js";
import { duration, only, quick, runtime } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Check } from "../../check/index.js" */
/** @import { Suite } from "../suite.js" */
/** @import { Probed } from "./schema.js" */

const options = {
  quick,
  duration,
  only,
  runtime,
  watch: option(
    "LESSON",
    nonEmpty,
    "show a lesson (by number or name) or your own file live, the runtimes side by side",
  ),
  script: option(
    "FILE",
    nonEmpty,
    "put your own program through `check` on each runtime, with all permissions",
  ),
};

/** @typedef {Values<typeof options>} Options */

/** @type {Suite<typeof options, Probed | Check>} */
export const suite = {
  summary: "find out what each stdout API does when its reader stalls or leaves",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("./schema.js"),
};
