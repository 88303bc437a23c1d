import { check } from "../check/command.js";
import { suite as backpressure } from "./backpressure/suite.js";
import { suite as ladder } from "./ladder/suite.js";
import { suite as lines } from "./lines/suite.js";
import { suite as race } from "./race/suite.js";
import { suite as reads } from "./reads/suite.js";
import { suite as shootout } from "./shootout/suite.js";
import { suite as sizes } from "./sizes/suite.js";

/** @import { ResultKind, Suite } from "./suite.js" */

/** @type {Record<string, Suite>} */
const BY_NAME = { shootout, race, lines, ladder, backpressure, sizes, reads };

export const SUITES = new Map(Object.entries(BY_NAME));

/** @type {Map<string, ResultKind>} By the `benchmark` of a results file. */
export const RESULT_KINDS = new Map(SUITES);
RESULT_KINDS.set("check", check);
