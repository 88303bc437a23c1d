import { Child, withTimeout } from "../../process/child.js";

/** A program has this many seconds to answer. A large uncached batch on a slow disk needs the most. */
const TIMEOUT = 300;

/**
 * Starts a program that answers in lines of JSON.
 * @param {string[]} argv
 */
export function startJsonLines(argv) {
  const child = new Child(argv, { stdin: "pipe", stdout: "pipe" });
  const lines = child.linesOf(1);
  return {
    child,
    /** @returns {Promise<unknown>} */
    async receive() {
      const { value } = await withTimeout(lines.next(), TIMEOUT, `hung for ${TIMEOUT} s`);
      if (value === undefined) {
        await child.exited;
        throw new Error(child.exitDescription);
      }
      const message = JSON.parse(value);
      if (message.error) throw Object.assign(new Error(message.error), { code: message.code });
      return message;
    },
  };
}
