// A reference run is one that nothing holds up. It shows what a command does when no reader is in its way.
import { Session } from "./session.js";

/** @import { Subject } from "./session.js" */

/** @typedef {Pick<Subject, "argv" | "env" | "memoryCap"> & { stdin?: string | undefined }} Command */
/** @typedef {{ seconds: number, toStart?: number, bytes?: number }} Limits The bounds of a reference run. */

/** The seconds that a reference run gets by default. That is long enough for most commands, and short enough to wait once for an endless one. */
export const TIMEOUT = 10;

/** A reference run that prints more than this is stopped, and counts as endless. This bounds the disk. */
export const OUTPUT_CAP = 256 * 2 ** 20;

/**
 * Returns the seconds for which a command is waited for. Hosts' speeds wander and a pipe costs more
 * than a file, and a timer before an exit or a retry's sleep does not scale at all.
 * @param {number} seconds What the reference runs needed.
 */
export const allowanceFor = (seconds) => 1.5 * seconds + 2.5;

/**
 * Records a run that nothing holds up. Its output goes into a file, unless a route is given.
 * @param {Command} command
 * @param {Limits & Partial<Pick<Subject, "destination" | "watched" | "roomy">>} limits
 */
export const recordReference = (
  command,
  { seconds, toStart = 3 * seconds, bytes = OUTPUT_CAP, ...route },
) =>
  Session.record({ ...command, destination: "file", ...route }, async (session) => {
    // A command that has not begun to print is given longer, because it may be reading or fetching.
    await session.read(toStart, () => session.delivered > 0);
    await session.read(
      Math.max(seconds - session.now.time, seconds / 2),
      () => session.delivered > bytes,
    );
    // If the command itself has ended, wait to see whether what it left running lets go of the output.
    if (session.child.ended)
      await session.read(seconds + allowanceFor(0), () => session.delivered > bytes);
  });
