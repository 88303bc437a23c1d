// Describes all that the outputs need from a runtime. node.js and deno.js each supply it.

/** @import { Write } from "../write-all.js" */

/** @typedef {(status: number) => number} ChangeStatus Returns the exit status to use instead. */

/**
 * @typedef {object} Platform
 * @property {(fd: 1 | 2) => Write} writerFor
 * @property {(fd: 1 | 2, text: string, write: Write) => void} writeText Writes all of the text.
 * @property {(fd: 1 | 2) => boolean} isTerminal
 * @property {() => boolean} isMainThread
 * @property {(fd: 1 | 2) => number} batchBytes Returns the size of a batch for what the descriptor is.
 * @property {(onCrash: (error: unknown) => void) => void} watchCrashes Calls back when an error is uncaught,
 *   before the program's own handlers run.
 * @property {(onExit: () => void, change: ChangeStatus) => void} watchExit Calls back when the
 *   program starts to exit, or at once if it has started. It applies `change` to the final status.
 * @property {(status: number) => never} exit Runs the exit listeners, and ends the program.
 * @property {(change: ChangeStatus) => void} changeStatus Applies `change` to the status now.
 */

export {};
