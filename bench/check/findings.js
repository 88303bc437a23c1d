// What a check can find, and the shape in which judge/ says so. The names are released, so none may change.

/** @import { Kind } from "../process/commands.js" */
/** @import { End, Evidence, NotCompared, NotTested } from "./evidence.js" */
/** @import { Preload, Run } from "./observed.js" */
/** @import { Experiment } from "./plan.js" */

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
 *   | "input-at-once" | "unbuffered-python" | "file-emptied" | "exit-race" | "count-ignored" | "unexpected"
 *   | "line-separator" | "connection-reset" | "overtaken" | "buffer-copied" | "outlives-input"} Cause
 */

/**
 * @typedef {object} Finding
 * @property {FindingName} name
 * @property {Evidence} evidence
 * @property {Cause | undefined} [cause] It is left out unless the evidence shows it.
 * @property {string | undefined} [language] The language of the command's stack trace.
 * @property {boolean | undefined} [onStderr] True if the damage is on stderr.
 * @property {"exactly" | "by amount" | "by marks"} [compared] How the output was compared, if the
 *   finding rests on a comparison. A control run may overturn such a finding.
 */

/**
 * An experiment has passed if it has no finding and neither reason is given.
 * @typedef {object} Verdict
 * @property {Finding[]} findings
 * @property {NotTested} [notTested]
 * @property {NotCompared | undefined} [notCompared]
 */

/**
 * What came of loading `register`. `gave` lists the findings with it, unless the command no longer worked at all.
 * @typedef {{ state: "not tried", why?: NotTested | undefined }
 *   | { state: "not cured", preload: Preload, gave?: FindingName[] }
 *   | { state: "cured", preload: Preload, finish: Preload | undefined, costs: Cost[] }} Cure
 */
/** @typedef {"skips-clean-up" | "blocks-signals" | "may-deadlock"} Cost */

/**
 * All that is concluded about a command that could be tested.
 * @typedef {object} Judgement
 * @property {Kind | undefined} kind Its JavaScript runtime.
 * @property {{ bytes: number, seconds: number, peakBytes: number, isVarying: boolean, end: End | undefined,
 *   said: string, otherOutput: ("pipe" | "input")[] }} reference `otherOutput` lists what rightly gets other output than a file.
 * @property {Finding[] | undefined} inFile The findings in the reference runs, if anything could show one.
 * @property {(Omit<Verdict, "findings"> & { experiment: Experiment, run: Run | undefined, findings: (Finding & { cure: Cure })[] })[]} experiments
 * @property {{ id: "exact-bytes" | "end" | "partial-writes", why: NotTested }[]} blindSpots What no experiment could look at.
 */

/** @param {FindingName} name */
export function levelOf(name) {
  if (NOTES.some((note) => note === name)) return "note";
  return WARNINGS.some((warning) => warning === name) ? "warning" : "fault";
}
