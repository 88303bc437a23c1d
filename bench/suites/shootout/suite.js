import {
  bytesUpTo,
  nonEmpty,
  option,
  pair,
  repeatable,
  someOf,
  words,
} from "../../base/options.js";
import { baseline, line, STREAMING } from "../common-options.js";

/** @import { Values } from "../../base/options.js" */
/** @import { Suite } from "../suite.js" */
/** @import { Shot } from "./schema.js" */

const options = {
  ...STREAMING,
  add: repeatable(
    "NAME=COMMAND",
    pair,
    "add a writer: a shell command, given --line as its last argument",
  ),
  baseline,
  line,
  to: repeatable(
    "NAME,...",
    someOf(/** @type {const} */ (["pipe", "socket", "tcp", "file"])),
    "what stdout is: pipe (the default), socket (Unix), tcp (loopback) or file",
  ),
  bytes: repeatable(
    "SIZE,...",
    (text) => words(text).map(bytesUpTo(64, 1024)),
    "time a whole job of this size, start-up included; 100M is 100 MiB, as for head",
  ),
  dir: option("FOLDER", nonEmpty, "where --to file writes"),
};

/** @typedef {Values<typeof options>} Options */
/** @type {Suite<typeof options, Shot>} */
export const suite = {
  summary: "how fast is each runtime, beside GNU yes? (the default; about 2 minutes)",
  options,
  loadPlanner: () => import("./plan.js"),
  loadPresenter: () => import("./present.js"),
  loadSchema: () => import("./schema.js"),
};
