// What the judges say they saw, as data. report/words.js has one sentence for each kind.
// Amounts are in bytes and seconds. `usual` is the same figure in the runs that nothing held up,
// and `said` is the line of the command's own stderr that is most likely to name a cause.

/** @typedef {{ status: number | null, signal: string | null }} End */
/** @typedef {{ at: number, expected: Buffer, got: Buffer }} Difference The first byte that differs, and what follows it. */

/**
 * Damage to the output.
 * @typedef {{ kind: "start-only", bytes: number, usual: number, isEndless: boolean }
 *   | { kind: "differs", bytes: number, usual: number | undefined, difference: Difference }
 *   | { kind: "differs-late", bytes: number, usual: number, after: number }
 *   | { kind: "amount", bytes: number, usual: number, lines: number, usualLines: number | undefined, isPlaceUnknown?: boolean }
 *   | { kind: "broken-character" | "zero-byte", at: number }
 *   | { kind: "repeated-line", line: string }
 *   | { kind: "changed-value", value: string, usual: string }
 *   | { kind: "shuffled", line: number }
 *   | { kind: "moved-message", words: string, line: number, usual: number }
 *   | { kind: "moved-line", text: string, isSteady: boolean, line: number, onTerminal: number }
 *   | { kind: "doubled-line", text: string, isSteady: boolean, times: number, onTerminal: number }
 *   | { kind: "lost-at-once" | "lost-at-times" | "file-emptied" | "unsent", bytes: number, whole: number }} OfOutput
 */

/**
 * How the command ended, or failed to.
 * @typedef {{ kind: "ending", end: End, said: string, damage?: Evidence | undefined }
 *   | { kind: "crash", sign: "trace" | "exception" | "abort", end: End | undefined, said: string }
 *   | { kind: "complaints", times: number, end: End, said: string }
 *   | { kind: "needs-terminal", end: End, said: string }
 *   | { kind: "held-open", end: End }
 *   | { kind: "silent" | "crawling", seconds: number, isBusy: boolean, bytes: number, usual: number | undefined }
 *   | { kind: "runs-on", seconds: number, isBusy: boolean, cap: "memory" | "disk" | undefined, usual: number | undefined }
 *   | { kind: "unreported", end: End | undefined }
 *   | { kind: "outlived", seconds: number, end: End | undefined }
 *   | { kind: "waited", seconds: number, end: End }} OfEnding
 */

/**
 * What the command spent, held back or left behind.
 * @typedef {{ kind: "grew", bytes: number, usual: number, seconds: number | undefined }
 *   | { kind: "spun", share: number, seconds: number }
 *   | { kind: "held-lines", passed: number, lines: number }
 *   | { kind: "late-start", seconds: number, onTerminal: number }
 *   | { kind: "held-all" | "escape-codes" | "left-non-blocking" | "filled-disk" }} OfConduct
 */

/** @typedef {OfOutput | OfEnding | OfConduct} Evidence */

/**
 * Why a run that differed was called neither right nor wrong.
 * @typedef {{ kind: "no-mark" | "durations" | "recompressed" | "interleaved", difference: Difference }
 *   | { kind: "not-repeated", evidence: Evidence }
 *   | { kind: "new-message", said: string }
 *   | { kind: "flooded-terminal", bytes: number, usual: number }
 *   | { kind: "slow-on-terminal", seconds: number }
 *   | { kind: "references-lost" | "messages-vary" | "order-varies" | "machine-busy" | "dormant"
 *       | "stays-on-terminal" | "stays-without-input" }} NotCompared
 */

/**
 * Why an experiment, a cure or a whole check could not be done. A `message` is the system's own.
 * @typedef {{ kind: "too-small", bytes: number, isEndless: boolean }
 *   | { kind: "no-terminal" | "unbounded" | "spoilt", message: string }
 *   | { kind: "capped", cap: "memory" | "disk" }
 *   | { kind: "relapsed", end: End | undefined, said: string }
 *   | { kind: "crashes-anyway" | "only-fails", end: End, said: string }
 *   | { kind: "prints-nothing", said: string }
 *   | { kind: "never-prints" | "too-long", seconds: number }
 *   | { kind: "one-line" | "no-full-disk" | "not-run" | "prints-once" | "varies" | "too-much"
 *       | "not-counted" | "may-not-read" }} NotTested
 */

export {};
