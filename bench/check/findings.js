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
/** A warning counts as a fault under --strict or --fail-on. */
export const WARNINGS = /** @type {const} */ (["fails-when-non-blocking", "out-of-order"]);
/** A note is often intended, so it counts as a fault only under --fail-on. */
export const NOTES = /** @type {const} */ ([
  "held-output",
  "waits-for-input",
  "terminal-codes",
  "ignores-write-error",
  "leaves-non-blocking",
]);
export const FINDINGS = [...FAULTS, ...WARNINGS, ...NOTES];

/** @typedef {(typeof FINDINGS)[number]} FindingName */

/**
 * What the runs show about the cause of a finding. report/advice.js has the words for each.
 * @typedef {"ended-unread" | "gone" | "repeated" | "overwritten" | "reordered" | "split-character"
 *   | "would-block" | "reopened" | "not-a-file" | "needs-terminal" | "held-open" | "input-unread"
 *   | "input-at-once" | "unbuffered-python" | "file-emptied" | "count-ignored" | "unexpected" | "line-separator"} Cause
 */

/**
 * @typedef {object} Finding
 * @property {FindingName} name
 * @property {string} evidence
 * @property {Cause | undefined} [cause] It is left out unless the evidence shows it.
 * @property {string | undefined} [language] The language of the command's stack trace.
 * @property {boolean} [onStderr] True if the damage is on stderr.
 * @property {string} [moved] Some words of the message that changed its place.
 * @property {"exactly" | "by amount" | "by marks"} [compared] How the output was compared, if the
 *   finding rests on a comparison. A control run may overturn such a finding.
 */

/**
 * An experiment has passed if it has no finding and neither reason is given.
 * @typedef {object} Verdict
 * @property {Finding[]} findings
 * @property {string} [notTested] The reason why the experiment could not be done.
 * @property {string | undefined} [notCompared] A difference that could not be called right or wrong.
 */

/** @param {FindingName} name */
export function levelOf(name) {
  if (NOTES.some((note) => note === name)) return "note";
  return WARNINGS.some((warning) => warning === name) ? "warning" : "fault";
}
