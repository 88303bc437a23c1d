// The short check that a benchmark gives its own programs, whose output never varies.
import { recordReference, TIMEOUT } from "../probe/reference.js";
import { judgeStdout } from "./judge/delivery.js";
import { recordLateReader } from "./observe/readers.js";
import { profileOf } from "./profile.js";

/** @import { FindingName } from "./findings.js" */

/**
 * Runs a command against a late reader of a pipe, a socket and a non-blocking pipe, all at once.
 * @param {string[]} argv
 * @returns {Promise<FindingName[]>} Each name comes once.
 */
export async function findingsUnderLateReaders(argv) {
  const references = [await recordReference({ argv }, { seconds: TIMEOUT })];
  const verdicts = await Promise.all(
    /** @type {const} */ (["pipe", "socket", "non-blocking pipe"]).map(async (destination) => {
      const run = await recordLateReader({ argv }, profileOf(references), { destination });
      return judgeStdout(run, { references }, { nonBlocking: destination === "non-blocking pipe" });
    }),
  );
  return [...new Set(verdicts.flatMap(({ findings }) => findings.map(({ name }) => name)))];
}
