// This file lists everything that code outside this folder may import from `check`.
export { compareExactly } from "./compare-output.js";
export { LEAVES } from "./cures.js";
export { FINDINGS } from "./findings.js";
export { judge } from "./judge.js";
export { judgeLateReader } from "./judge-delivery.js";
export { observe } from "./observe.js";
export { conclude, describeCheck, isCheck, recordsOf } from "./present.js";
export { durationOf, isBusy, profileOf, recent } from "./profile.js";
export { recordLateReader, recordReference } from "./readers.js";
export { announce, TIMEOUT } from "./run.js";
export { checked } from "./schema.js";

/** @typedef {import("./findings.js").FindingName} FindingName */
/** @typedef {import("./schema.js").Check} Check */
/** @typedef {import("./schema.js").CheckReport} CheckReport */
