// This file lists everything that code outside this folder may import from `check`.

export { recordReference, TIMEOUT } from "../probe/reference.js";
export { durationOf, isBusy, recent } from "../probe/samples.js";
export { FINDINGS } from "./findings.js";
export { judgeLateReader } from "./judge/delivery.js";
export { compareExactly } from "./judge/output.js";
export { findingsUnderLateReaders } from "./late-readers.js";
export { observe } from "./observe/observe.js";
export { recordLateReader } from "./observe/readers.js";
export { profileOf } from "./profile.js";
export { judge } from "./report/assemble.js";
export {
  conclude,
  describeCheck,
  explain,
  isCheck,
  presentCheck,
  recordsOf,
} from "./report/present.js";
export { announce, checkCommand } from "./run.js";
export { checked } from "./schema.js";

/** @typedef {import("./findings.js").FindingName} FindingName */
/** @typedef {import("./schema.js").Check} Check */
/** @typedef {import("./schema.js").CheckReport} CheckReport */
/** @typedef {ReturnType<typeof import("./report/present.js").explain>} Explained */
