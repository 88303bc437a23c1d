// The names of what a check can find. They are released, so none may change.

export const FAULTS = /** @type {const} */ ([
  "cut-output",
  "wrong-bytes",
  "crash-on-close",
  "ignores-close",
  "unbounded-memory",
  "busy-wait",
  "hangs",
  "fails-in-pipe",
]);
/** These count under --strict. */
export const WARNINGS = /** @type {const} */ (["fails-when-non-blocking", "out-of-order"]);
/** Often intended. These count only under --fail-on. */
export const NOTES = /** @type {const} */ ([
  "held-output",
  "terminal-codes",
  "ignores-write-error",
  "leaves-non-blocking",
]);
export const FINDINGS = [...FAULTS, ...WARNINGS, ...NOTES];

/** @typedef {(typeof FINDINGS)[number]} FindingName */

/**
 * @typedef {object} Finding
 * @property {FindingName} name
 * @property {string} evidence
 * @property {string | undefined} [language] Of its stack trace.
 * @property {boolean} [onStderr] Only a message there differs.
 * @property {number} [line] Where the order changes.
 */

/**
 * With no finding it has passed, unless it could not be arranged or has nothing to be compared with.
 * @typedef {{ findings: Finding[], notTested?: string, notCompared?: string }} Verdict
 */

/** @param {FindingName} name */
export function levelOf(name) {
  if (NOTES.some((note) => note === name)) return "note";
  return WARNINGS.some((warning) => warning === name) ? "warning" : "fault";
}
