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
    "run a lesson (by number or name) or your own file on each runtime side by side, and control its reader with keys; with --quick or --duration it runs by itself, and --html saves a replay",
  ),
  script: option(
    "FILE",
    nonEmpty,
    "run `check` on your own program on each runtime, giving it all permissions",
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
