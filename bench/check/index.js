// This file lists everything that code outside this folder may import from `check`.
export { FINDINGS } from "./findings.js";
export { judgeLateReader } from "./judge/delivery.js";
export { compareExactly } from "./judge/output.js";
export { observe } from "./observe/observe.js";
export { recordLateReader, recordReference } from "./observe/readers.js";
export { durationOf, isBusy, profileOf, recent } from "./profile.js";
export { judge } from "./report/assemble.js";
export { conclude, describeCheck, isCheck, recordsOf } from "./report/present.js";
export { announce, TIMEOUT } from "./run.js";
export { checked } from "./schema.js";

/** @typedef {import("./findings.js").FindingName} FindingName */
/** @typedef {import("./schema.js").Check} Check */
/** @typedef {import("./schema.js").CheckReport} CheckReport */
