// The names of what a check can find. They are released, so none may change.

export const FAULTS = /** @type {const} */ ([
  "cut-output",
  "wrong-bytes",
  "crash-on-close",
  "ignores-close",
  "unbounded-memory",
  "busy-wait",
]);
export const WARNINGS = /** @type {const} */ (["fails-when-non-blocking", "out-of-order"]);
export const FINDINGS = [...FAULTS, ...WARNINGS];

/** @typedef {(typeof FINDINGS)[number]} FindingName */
