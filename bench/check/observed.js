// Everything that was seen of a command. conduct/ fills it in, and judge/ reads nothing else.

/** @import { Output } from "../probe/capture.js" */
/** @import { Recording } from "../probe/session.js" */
/** @import { Kind } from "../process/commands.js" */
/** @import { NotTested } from "./evidence.js" */
/** @import { Experiment } from "./plan.js" */

/**
 * What some kinds of run add to their recording.
 * @typedef {object} Extras
 * @property {number} [answered] The bytes that the command had printed while its stdin was still open.
 * @property {boolean} [tookInput] False if it read none of its input.
 * @property {boolean} [tookAll] True if it had read its input to the end by the timeout.
 * @property {number} [closedAt] When its silent stdin was closed, if it had not ended by then.
 * @property {boolean} [wasAlone] True if this run seemed damaged, but no repeat of its experiment did.
 * @property {string} [pausedFor] The stream whose experiment this run in slow motion is a control for.
 */
/** @typedef {Recording & Extras} Run */

/** @typedef {"pipe" | "socket" | "stderr" | "both" | "input"} Descriptor What a prompt control changes from a file. */
/** @typedef {Descriptor | "file" | "merged"} Source A kind of run that nothing holds up. */

/**
 * What a JavaScript command reported about itself.
 * @typedef {object} Inside
 * @property {Kind[]} kinds The runtimes that took a preload.
 * @property {string[]} handles The signals for which the command has a handler.
 * @property {number} unsent The bytes that Deno's short writes lost.
 * @property {boolean} isDeno True if the command names Deno, whether or not it reported.
 * @property {boolean} [mayNotRead] True if Deno has no permission to read, which a preload in its environment needs.
 */

/**
 * How a module is loaded before a command. Each `file` is a path from the project's root.
 * @typedef {object} Preload
 * @property {{ name: string, flag: string, file: string, isSet: boolean }[]} variables Each gains the flag and the file.
 * @property {{ interpreter: string[], at: number, file: string }} [deno] The words of its #! line, if
 *   it has one, go before the command. `--preload` then goes in at this place.
 */

/** @typedef {{ preload: Preload, file: Recording, runs: Observed["runs"] }} Trial The runs with one cure loaded. */

/**
 * @typedef {object} Observed
 * @property {number} timeout
 * @property {Output | undefined} [expected] What --expect says that stdout must be.
 * @property {number | undefined} [stall] The shortest stall, in seconds.
 * @property {boolean} hasInput
 * @property {boolean} [hasLineSeparators] True if the input holds U+2028 or U+2029. It is looked for only under --expect.
 * @property {boolean} [isUnbufferedPython] True if the command is Python, with PYTHONUNBUFFERED set.
 * @property {Partial<Record<"terminal" | "fullDisk" | "bounds", NotTested>>} lacks What this system cannot give.
 * @property {Recording[]} references The runs into a file.
 * @property {Recording[]} merged The runs into a file under `2>&1`.
 * @property {Experiment[]} plan
 * @property {Record<string, Run>} runs The run of each experiment, by its id.
 * @property {Partial<Record<Descriptor, Run[]>>} prompt The controls with a prompt reader or writer.
 * @property {Partial<Record<Source, Run[]>>} slowMotion The controls that were paused.
 * @property {Run[]} [terminalAgain] The controls on a terminal.
 * @property {Recording} [relapse] A later run into a file, which failed although the first did not.
 * @property {Inside} [inside]
 * @property {Partial<Record<"register" | "finish", Trial>>} [trials]
 */

export {};
