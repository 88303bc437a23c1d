// This file lists everything that code outside this folder may import from `check`.

export { FINDINGS } from "./findings.js";
export { findingsUnderLateReaders } from "./late-readers.js";
export { isCheck, presentCheck } from "./report/present.js";
export { announce, checkCommand } from "./run.js";
export { checked } from "./schema.js";

/** @typedef {import("./findings.js").FindingName} FindingName */
/** @typedef {import("./schema.js").Check} Check */
/** @typedef {import("./schema.js").CheckReport} CheckReport */
